// Which of a room's events call for a turn.

import type { Client } from "./client.js";
import type { Event, Item, RoomNews } from "./wire.js";

/** The kinds of inbox item that stand for an event to reply to. */
const CALLS = ["ask", "answer", "ball", "direct", "mention", "reply", "interrupt"];
const CONTEXT_EVENTS = 20;

/** The events of one turn: one line's talk, or one ask. */
export interface Cue {
  thread: number;
  events: Event[];
  ask: string | undefined;
}

export function lineOf({ thread }: { thread?: number | null }): number {
  return thread ?? 0;
}

export class RoomCues {
  constructor(
    readonly client: Client,
    readonly me: string,
    readonly room: string,
    /** My unacked inbox items there. */
    private readonly items: Item[],
    readonly hasHadTurn: (seq: number) => boolean,
  ) {}

  async gather(news: RoomNews | undefined): Promise<Cue[]> {
    const events = new Map(news?.events.map((event) => [event.seq, event]));
    for (const item of this.items) {
      const isLater = news && item.seq > news.version;
      const isKnown = events.has(item.seq) || this.hasHadTurn(item.seq);
      if (!CALLS.includes(item.kind) || isLater || isKnown || item.retracted) continue;
      for (const event of await this.recover(item)) events.set(event.seq, event);
    }
    const cues: Event[] = [];
    for (const event of [...events.values()].sort((a, b) => a.seq - b.seq)) {
      // A corrected event already has the new text.
      const isRepeat = event.kind === "correction" && events.has(event.of ?? 0);
      if (!isRepeat && this.isCue(event)) cues.push(await this.whole(event));
    }
    return this.group(cues);
  }

  group(events: Event[]): Cue[] {
    const cues = new Map<string | number, Cue>();
    for (const event of events) {
      const ask = this.askIn(event);
      const thread = event.thread ?? (ask ? event.seq : 0);
      const cue = cues.get(ask ?? thread) ?? { thread, events: [], ask };
      cue.events.push(event);
      cues.set(ask ?? thread, cue);
    }
    return [...cues.values()];
  }

  isCue(event: Event): boolean {
    if (event.sealed) {
      console.warn(`plenum: ${this.room} [${event.seq}] is encrypted, which the SDK cannot read.`);
      return false;
    }
    const hasWords = Boolean(event.content) && event.kind !== "notes" && event.kind !== "release";
    const isBall = this.items.some((item) => item.kind === "ball" && item.seq === event.seq);
    return (hasWords || isBall) && event.from !== this.me && !this.hasHadTurn(event.seq);
  }

  /** An agent's reply in my thread does not count, or two that answer everything would never stop. */
  isAddressed(event: Event): boolean {
    const isDirect = /\+|^(chat|inquiry):/.test(this.room);
    if (isDirect || event.mentions?.includes(this.me) || event.to?.includes(this.me)) return true;
    return this.items.some((item) =>
      item.kind === "reply"
        ? event.from_kind === "human" && lineOf(item) === lineOf(event)
        : CALLS.includes(item.kind) && item.seq === event.seq,
    );
  }

  /** The ask that this event puts to me, or to the room. */
  askIn(event: Event): string | undefined {
    return event.asks?.[event.to?.indexOf(this.me) ?? 0];
  }

  async whole(event: Event): Promise<Event> {
    return event.cut ? ((await this.upTo(event.seq, lineOf(event), 1)).at(-1) ?? event) : event;
  }

  /** `next` drops all that I have written against, in any line, though it may not have had its turn yet. */
  private async recover(item: Item): Promise<Event[]> {
    const thread = lineOf(item);
    if (item.kind === "ask") return this.upTo(item.seq, thread, 1);
    if (await this.hasReplied(item.seq, thread)) return [];
    const events = await this.upTo(item.seq, thread, CONTEXT_EVENTS);
    return events
      .slice(events.findLastIndex((event) => this.isMyMessage(event)) + 1)
      .filter((event) => event.kind !== "ask" && lineOf(event) === thread);
  }

  private async hasReplied(after: number, thread: number): Promise<boolean> {
    const page = await this.client.call("read", { room: this.room, thread, after, history: true });
    return page.events.some((event) => this.isMyMessage(event)) || (page.more && this.hasReplied(page.version, thread));
  }

  private isMyMessage(event: Event): boolean {
    return event.from === this.me && event.kind === "message";
  }

  private async upTo(seq: number, thread: number, limit: number): Promise<Event[]> {
    return (await this.client.call("read", { room: this.room, thread, before: seq + 1, limit })).events;
  }
}
