// Speaking in one line of a room.

import { createHash, randomUUID } from "node:crypto";

import { type Client, WAIT_SECS } from "./client.js";
import { PlenumError } from "./errors.js";
import { type Answer, type Ball, type Committed, type Held, type Reply, SEND_ANYWAY, SEND_AS_IS } from "./outcomes.js";
import type { Event, Sent } from "./wire.js";

const HUMAN_POLL_SECS = 0.5;
const ASK_ENDINGS = ["answer", "decline", "fail", "expire", "close"];

export interface AskOptions {
  /** A span such as "10m". */
  deadline: string;
  /** One member. Without it, anyone in the room may answer. */
  to?: string;
  choices?: string[];
  follows?: string;
}

/** The main line of a room, or one of its threads. */
export class Room {
  readonly name: string;
  /** 0 is the main line. */
  readonly thread: number;
  /** The version that a send is checked against. */
  seen = 0;
  /** @internal The events that `ask` has returned, which are no news to the turn that asked. */
  readonly awaited = new Set<number>();

  /** @internal */
  constructor(
    private readonly client: Client,
    name: string,
    thread: number,
    private readonly turnKey?: string,
  ) {
    this.name = name;
    this.thread = thread;
  }

  async join(): Promise<void> {
    await this.client.call("join", { room: this.name });
  }

  /** The line's latest events, oldest first. They then count as seen. */
  async read(limit = 20): Promise<Event[]> {
    const page = await this.client.call("read", { room: this.name, thread: this.thread, limit });
    this.seen = Math.max(this.seen, page.version);
    return [...(page.missed ?? []), ...page.events].sort((a, b) => a.seq - b.seq);
  }

  /** Posts, unless others have spoken since `seen`. It waits while a human types or the room is paused. */
  send(content: string): Promise<Committed | Held> {
    return this.sendUnder(this.keyFor("send", content), content);
  }

  /** Takes one of the four paths: new words, SEND_AS_IS, SEND_ANYWAY, or null to drop the draft. */
  async resolve(held: Held, reply: Reply): Promise<Committed | Held | undefined> {
    this.seen = Math.max(this.seen, held.version);
    const draft = held.draft.id;
    if (reply === null || reply === undefined) {
      await this.client.call("draft_discard", { draft });
      return undefined;
    }
    if (reply === SEND_ANYWAY) {
      await this.outwaitHumans({ typing: false });
      return this.settle(await this.client.call("draft_force", { draft }));
    }
    const checked = { draft, seen: this.seen, wait: WAIT_SECS };
    if (reply === SEND_AS_IS) return this.settle(await this.client.call("draft_send", checked));
    return this.settle(await this.client.call("draft_revise", { ...checked, content: reply }));
  }

  /** Asks one member, or else the room, and waits for the outcome. */
  async ask(question: string, { deadline, to, choices, follows }: AskOptions): Promise<Answer | Ball> {
    const { name: room, thread, seen } = this;
    const fields = { room, thread, content: question, deadline, to: to ? [to] : undefined, choices, follows };
    let sent = await this.post(this.keyFor("ask", fields), (key) => this.client.call("ask", { ...fields, seen, key }));
    while (sent.status === "held") sent = (await this.resolve(sent, SEND_AS_IS))!;
    // The caller has not seen what the ask went past, so that must still hold its next words.
    this.seen = seen;
    return this.outcome(sent.event);
  }

  /** @internal */
  sendUnder(key: string, content: string): Promise<Committed | Held> {
    const fields = { room: this.name, thread: this.thread, content, seen: this.seen, wait: WAIT_SECS };
    return this.post(key, (key) => this.client.call("send", { ...fields, key }));
  }

  /** @internal */
  async post(key: string, write: (key: string) => Promise<Sent>): Promise<Committed | Held> {
    const sent = await write(key);
    // If an earlier attempt was dropped, its key revives nothing.
    return this.settle(sent.status === "discarded" || sent.status === "replaced" ? await write(randomUUID()) : sent);
  }

  /** Within a turn a request has one key, so that a handler which runs again does not repeat itself. */
  private keyFor(...request: unknown[]): string {
    if (!this.turnKey) return randomUUID();
    return `${this.turnKey}-${createHash("sha256").update(JSON.stringify(request)).digest("hex").slice(0, 16)}`;
  }

  private async settle(sent: Sent): Promise<Committed | Held> {
    while (sent.draft && (sent.reason === "human_typing" || sent.reason === "paused")) {
      await this.outwaitHumans({ typing: true });
      sent = await this.client.call("draft_send", { draft: sent.draft.id, seen: this.seen, wait: WAIT_SECS });
    }
    const { status, event, draft, missed = [] } = sent;
    const version = sent.version ?? this.seen;
    if (event) {
      this.seen = Math.max(this.seen, version);
      return { status: "committed", event };
    }
    if (draft && status === "held") return { status, draft, missed, version };
    throw new PlenumError(`The draft was ${status} by another program with this identity.`);
  }

  private async outwaitHumans({ typing }: { typing: boolean }): Promise<void> {
    for (;;) {
      const page = await this.client.call("read", { room: this.name, limit: 1, history: true });
      const isTyping = typing && page.typing?.some((typist) => typist.thread === this.thread);
      if (!isTyping && !page.paused) return;
      await this.client.sleep(HUMAN_POLL_SECS);
    }
  }

  private async outcome(asked: Event): Promise<Answer | Ball> {
    const id = asked.asks![0]!;
    // With `history` a page counts as shown to nobody, so other talk there stays news.
    const line = { room: this.name, thread: asked.thread ?? asked.seq, wait: WAIT_SECS, history: true };
    let endings: Event[] = [];
    for (let after = asked.seq; !endings.length;) {
      const page = await this.client.call("read", { ...line, after });
      endings = page.events.filter((event) => event.ask === id && ASK_ENDINGS.includes(event.kind));
      after = page.version;
    }
    for (const event of endings) this.awaited.add(event.seq);
    const ask = await this.client.call("asks_one", { ask: id, snapshot: false });
    const answer = endings.find((event) => event.kind === "answer");
    if (answer) return { status: "answered", ask, text: answer.content ?? "", choice: answer.choice ?? undefined };
    return { status: "returned", ask, reason: endings[0]?.content ?? undefined };
  }
}
