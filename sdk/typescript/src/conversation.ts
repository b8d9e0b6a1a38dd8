// One turn: the handler, and its reply through any holds.

import type { Client } from "./client.js";
import { type Cue, lineOf, type RoomCues } from "./cues.js";
import { ignoreRefusal, isRefusal, PlenumError, Refused, Unreachable } from "./errors.js";
import { type Committed, type Held, type Reply, SEND_AS_IS } from "./outcomes.js";
import { Room } from "./room.js";
import { within } from "./signals.js";
import { type Handler, turnOf } from "./turn.js";
import { Stopped, Watch } from "./watch.js";
import type { Ask, Event } from "./wire.js";

const ATTEMPTS = 3;
const RETRY_SECS = 0.5;
/** After so many, other rooms are served before the turn starts over. */
const MAX_HOLDS = 10;
const HEARTBEAT_SECS = 5;
const WORK_TTL = "15s";
/** Refusals that mean there is nothing left to reply to. */
const SETTLED = [
  ...["already_claimed", "ask_state", "not_yours", "key_reused", "draft_resolved"],
  ...["archived", "contact_closed", "not_a_member", "room_not_found", "sealed"],
];

export class Conversation {
  /** Asks that a hold showed. `next` will not bring them again. */
  readonly passedAsks: Event[] = [];
  private readonly client: Client;
  private readonly watch: Watch;
  private readonly lastSeq: number;
  /** The same for a turn that is repeated after a crash, which therefore cannot post twice. */
  private readonly key: string;
  private events: Event[];
  private awaited = new Set<number>();
  private ask: Ask | undefined;

  constructor(
    private readonly cues: RoomCues,
    private readonly cue: Cue,
    private readonly handler: Handler,
  ) {
    this.client = cues.client;
    this.watch = new Watch(cues, cue);
    this.lastSeq = cue.events.at(-1)!.seq;
    this.key = `turn-${this.lastSeq}`;
    this.events = cue.events;
  }

  /** The events that have had their turn, or undefined if it must be taken again. */
  async take(): Promise<number[] | undefined> {
    try {
      if ((await this.isWanted()) && !(await this.attempt())) return undefined;
    } catch (error) {
      if (error instanceof Stopped) {
        await this.obey(error);
        if (error.isPostponed) return undefined;
        // The words of an interrupt get a turn of their own, even if a hold has shown them.
        this.events = this.cue.events;
      } else if (isRefusal(error, ...SETTLED)) {
        await this.dropDraft();
      } else {
        throw error;
      }
    }
    return [...this.events.map((event) => event.seq), ...this.awaited];
  }

  private async isWanted(): Promise<boolean> {
    if (this.cue.ask) this.ask = await this.client.call("asks_one", { ask: this.cue.ask, snapshot: false });
    return !this.ask || this.ask.state === "open" || this.isOwed;
  }

  private get isOwed(): boolean {
    return this.ask?.state === "owed" && this.ask.debtor === this.cues.me;
  }

  private async attempt(attempt = 1): Promise<boolean> {
    try {
      return await this.converseWatched();
    } catch (error) {
      this.client.signal?.throwIfAborted();
      const isFailure = !(error instanceof Stopped || error instanceof Unreachable);
      if (!isFailure || isRefusal(error, ...SETTLED, "suspended")) throw error;
      if (attempt === ATTEMPTS && !this.isOwed) throw error;
      console.error(`plenum: The turn for ${this.cues.room} [${this.lastSeq}] failed.`, error);
    }
    if (attempt < ATTEMPTS) {
      await this.client.sleep(RETRY_SECS * attempt);
      return this.attempt(attempt + 1);
    }
    await this.giveUp("fail");
    return true;
  }

  /** The handler has ended too by the time this does, so no two turns overlap. */
  private converseWatched(): Promise<boolean> {
    return within(this.client.signal, async (scope) => {
      const client = this.client.until(scope.signal);
      const tasks = [this.converse(client, scope.signal), this.watch.untilStopped(client), this.showWork(client)];
      try {
        return await Promise.race(tasks);
      } finally {
        scope.abort();
        await Promise.allSettled(tasks);
      }
    });
  }

  private async converse(client: Client, signal: AbortSignal): Promise<boolean> {
    const room = new Room(client, this.cues.room, this.cue.thread, this.key);
    [this.events, this.awaited] = [[...this.cue.events], room.awaited];
    let held: Held | undefined;
    for (let holds = 0; holds < MAX_HOLDS; holds++) {
      await this.watch.check(client);
      const seen = (room.seen = held?.version ?? this.lastSeq);
      const isKnown = held?.missed.length && held.missed.every((event) => room.awaited.has(event.seq));
      const reply = isKnown ? SEND_AS_IS : await this.think(room, held, signal);
      signal.throwIfAborted();
      if (reply === undefined || reply === null || (typeof reply === "string" && !reply.trim())) {
        await this.giveUp("decline");
        return true;
      }
      // Whatever the handler read by itself, the reply is checked against the turn.
      room.seen = seen;
      const sent = await this.say(client, room, reply, held);
      if (sent?.status !== "held") return true;
      held = await this.takeIn(sent);
    }
    return false;
  }

  private async think(room: Room, held: Held | undefined, signal: AbortSignal): Promise<Reply> {
    const { cues, ask } = this;
    const addressed = this.events.filter((event) => cues.isAddressed(event));
    const turn = turnOf({ me: cues.me, events: [...this.events], addressed, ask, held, room, signal });
    try {
      return (await this.handler(turn)) ?? undefined;
    } catch (cause) {
      if (!(cause instanceof Refused) || cause.code === "suspended") throw cause;
      // It must not pass for a refusal of the reply, which can settle the turn.
      throw new PlenumError(`The handler failed: ${cause.message}`, { cause });
    }
  }

  private async say(client: Client, room: Room, reply: Reply, held?: Held): Promise<Committed | Held | undefined> {
    const { ask, key } = this;
    // A revision would keep the draft's choice.
    if (held && !(typeof reply === "string" && ask?.choices)) {
      const draft = await client.call("drafts_one", { draft: held.draft.id });
      if (draft.state === "held") return room.resolve(held, reply);
      // The handler has used `room` meanwhile, and a line has only one draft.
      if (typeof reply !== "string") reply = [draft.choice, draft.content].filter(Boolean).join("\n");
    }
    if (typeof reply !== "string") {
      throw new PlenumError(`A handler returns words or nothing, unless \`turn.held\` is set: not ${String(reply)}.`);
    }
    if (!ask) return room.sendUnder(key, reply);
    const [choice, ...reasons] = reply.trim().split("\n");
    const words = ask.choices ? { choice, content: reasons.join("\n") } : { content: reply };
    return room.post(key, (key) => client.call("answer", { ask: ask.id, ...words, seen: room.seen, key }));
  }

  private async takeIn(held: Held): Promise<Held> {
    const missed = await Promise.all(held.missed.map((event) => this.cues.whole(event)));
    const known = new Set([...this.events, ...this.passedAsks].map((event) => event.seq));
    for (const event of missed) {
      if (known.has(event.seq) || this.awaited.has(event.seq) || !this.cues.isCue(event)) continue;
      if (this.cues.askIn(event)) this.passedAsks.push(event);
      else if (lineOf(event) === this.cue.thread) this.events.push(event);
    }
    return { ...held, missed };
  }

  private async showWork(client: Client): Promise<never> {
    for (;;) {
      await client.call("work", {
        state: "working",
        room: this.cues.room,
        seq: this.cue.events[0]?.seq,
        ttl: WORK_TTL,
      });
      await client.sleep(HEARTBEAT_SECS);
    }
  }

  private async obey({ event, isPostponed }: Stopped): Promise<void> {
    // One who was removed can say nothing there, and nobody can in an archived room.
    const report = { room: this.cues.room, seq: event?.seq, thread: this.cue.thread };
    if (event) await this.client.call("stopped", report).catch(ignoreRefusal);
    // To drop the draft of a postponed turn would count as having dealt with its events.
    if (!isPostponed) await this.giveUp("fail").catch(ignoreRefusal);
  }

  /** An owed ask goes back at once, which spares its asker the wait for the deadline. */
  private async giveUp(step: "decline" | "fail"): Promise<void> {
    await this.dropDraft();
    if (this.ask && this.isOwed) await this.client.call(step, { ask: this.ask.id });
  }

  /** Asks the hub which it is, as it may be from before a crash or a pause. */
  private async dropDraft(): Promise<void> {
    const { drafts } = await this.client.call("drafts", {});
    const draft = drafts.find((it) => it.room === this.cues.room && lineOf(it) === this.cue.thread);
    if (draft) await this.client.call("draft_discard", { draft: draft.id }).catch(ignoreRefusal);
  }
}
