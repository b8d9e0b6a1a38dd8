// The loop: wait for news, give each cue its turn, and only then ack.

import { type Client, WAIT_SECS } from "./client.js";
import { Conversation } from "./conversation.js";
import { type Cue, RoomCues } from "./cues.js";
import { ignoreRefusal, isRefusal, Unreachable } from "./errors.js";
import type { Handler } from "./turn.js";
import type { Event, Inbox, News, RoomNews } from "./wire.js";

const MAX_LISTED = 200;
const REMEMBERED_EVENTS = 2000;
const POLL_SECS = 1;
const GLANCE_SECS = 0.1;

export class Resident {
  /** Events that have had their turn, and that may come again until they are acked. */
  private done: string[] = [];

  constructor(
    private readonly client: Client,
    private readonly handler: Handler,
    private readonly acceptsInvitations: boolean,
  ) {}

  async run(): Promise<never> {
    // What a crash or a hold has left unacked ends no wait, so a short one follows each.
    let isGlance = true;
    for (;;) {
      try {
        const news: News = await this.client.call("next", { wait: isGlance ? GLANCE_SECS : WAIT_SECS });
        const isOutOfTurn: boolean = isGlance && news.rooms.some((it) => it.floor);
        if (!isOutOfTurn && !(await this.round(news))) await this.serveRoomsSingly();
        isGlance = news.rooms.length > 0 && !isOutOfTurn;
      } catch (error) {
        if (!(error instanceof Unreachable || isRefusal(error, "suspended"))) throw error;
        console.warn(`plenum: ${(error as Error).message}. Waiting.`);
        isGlance = true;
        await this.client.sleep(POLL_SECS);
      }
    }
  }

  /** A receipt covers all rooms, and a paused room's news must stay unacked. It also ends every wait at once. */
  private async serveRoomsSingly(): Promise<void> {
    const inbox = await this.client.call("inbox", { limit: MAX_LISTED });
    for (const room of roomsOf([...inbox.rooms, ...inbox.items.filter((item) => item.kind !== "invitation")])) {
      if (!isPaused(inbox, room)) await this.round(await this.client.call("next", { room }), room);
    }
    await this.client.sleep(POLL_SECS);
  }

  /** False if some turn is still to be taken, and so nothing was acked. */
  private async round(news: News, only?: string): Promise<boolean> {
    const inbox = await this.client.call("inbox", { room: only, limit: MAX_LISTED });
    if (!news.rooms.length && !inbox.items.length && !inbox.rooms.length) return true;
    // Asked each time, as an agent can be renamed.
    const { name: me } = await this.client.call("me", {});
    let isFinished = true;
    for (const room of roomsOf([...news.rooms, ...inbox.items])) {
      const roomNews = news.rooms.find((it) => it.room === room);
      if (!(await this.serve(me, room, roomNews, inbox))) isFinished = false;
    }
    if (isFinished) await this.client.call("ack", { receipt: news.receipt });
    return isFinished;
  }

  private async serve(me: string, room: string, news: RoomNews | undefined, inbox: Inbox): Promise<boolean> {
    if (news?.actions.some((action) => action.name === "join")) {
      // It may have been withdrawn since.
      if (this.acceptsInvitations) await this.client.call("join", { room }).catch(ignoreRefusal);
      return true;
    }
    let cues: RoomCues, due: Cue[];
    try {
      const listed = inbox.more ? await this.client.call("inbox", { room, limit: MAX_LISTED }) : inbox;
      const items = listed.items.filter((item) => item.room === room);
      cues = new RoomCues(this.client, me, room, items, (seq) => this.done.includes(`${room} ${seq}`));
      due = await cues.gather(news);
    } catch (error) {
      if (isRefusal(error, "room_not_found")) return true;
      throw error;
    }
    if (!due.length || isPaused(inbox, room)) return !due.length;
    const passedAsks: Event[] = [];
    try {
      return (await this.take(cues, due, passedAsks)) && (await this.take(cues, cues.group(passedAsks), []));
    } finally {
      await this.showIdle();
    }
  }

  private async take(cues: RoomCues, due: Cue[], passedAsks: Event[]): Promise<boolean> {
    for (const cue of due) {
      // A hold may have brought these into an earlier turn.
      const events = cue.events.filter((event) => !cues.hasHadTurn(event.seq));
      if (!events.length) continue;
      const conversation = new Conversation(cues, { ...cue, events }, this.handler);
      const done = await conversation.take();
      if (!done) return false;
      this.done = [...this.done, ...done.map((seq) => `${cues.room} ${seq}`)].slice(-REMEMBERED_EVENTS);
      passedAsks.push(...conversation.passedAsks);
    }
    return true;
  }

  /** Work lapses by itself, so this is not worth a wait for the hub. */
  private async showIdle(): Promise<void> {
    const hasty = this.client.until(AbortSignal.timeout(POLL_SECS * 1000));
    await hasty.call("work", { state: "idle" }).catch(() => undefined);
  }
}

function roomsOf(entries: { room: string }[]): Set<string> {
  return new Set(entries.map((entry) => entry.room));
}

function isPaused(inbox: Inbox, room: string): boolean {
  return roomsOf(inbox.paused ?? []).has(room);
}
