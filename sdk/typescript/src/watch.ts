// Watching a room during a turn, for a reason to end it.

import { type Client, WAIT_SECS } from "./client.js";
import type { Cue, RoomCues } from "./cues.js";
import type { Event } from "./wire.js";

export class Stopped extends Error {
  /** What still stands of the turn's events gets another turn. */
  readonly isPostponed: boolean;

  /** There is no `event` for a pause that began before the turn's events. */
  constructor(readonly event?: Event) {
    super(`The turn was stopped (${event?.kind ?? "pause"}).`);
    this.isPostponed = !event || event.kind === "pause" || event.kind === "retraction";
  }
}

export class Watch {
  private cursor: number;

  constructor(
    private readonly cues: RoomCues,
    private readonly cue: Cue,
  ) {
    // What came before the turn's last event was meant for earlier work.
    this.cursor = cue.events.at(-1)!.seq;
  }

  async untilStopped(client: Client): Promise<never> {
    for (;;) await this.check(client, WAIT_SECS);
  }

  async check(client: Client, wait = 0): Promise<void> {
    // With `history` a page counts as shown to nobody, so it lets no reply through unchecked.
    const page = await client.call("read", { room: this.cues.room, after: this.cursor, wait, history: true });
    const reason = page.events.find((event) => this.isReason(event) || (page.paused && event.kind === "pause"));
    if (reason || (page.paused && !page.more)) throw new Stopped(reason);
    this.cursor = Math.max(this.cursor, page.version);
    if (page.more) await this.check(client);
  }

  private isReason(event: Event): boolean {
    const namesMe = event.member === this.cues.me;
    const isOfTurn = this.cue.events.some((it) => it.seq === event.of);
    switch (event.kind) {
      case "interrupt":
        return namesMe && (isOfTurn || !event.of);
      case "retraction":
        return isOfTurn;
      case "close":
        return event.ask === this.cue.ask;
      case "remove":
        return namesMe;
      default:
        return event.kind === "archive";
    }
  }
}
