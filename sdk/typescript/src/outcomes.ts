// What can come of speaking or asking.

import type { Ask, Draft, Event } from "./wire.js";

/** Post the held draft, unless still more has been said. */
export const SEND_AS_IS = Symbol("SEND_AS_IS");
/** Post the held draft unchecked. The log marks it as forced. */
export const SEND_ANYWAY = Symbol("SEND_ANYWAY");

/** Words to post, nothing for silence, or a way to keep a held draft. */
export type Reply = string | typeof SEND_AS_IS | typeof SEND_ANYWAY | null | undefined;

/** It is in the log. */
export interface Committed {
  status: "committed";
  event: Event;
}

/** Nothing was posted, because others spoke first. */
export interface Held {
  status: "held";
  draft: Draft;
  missed: Event[];
  version: number;
}

export interface Answer {
  status: "answered";
  ask: Ask;
  text: string;
  choice: string | undefined;
}

/** No answer came. `ask.state` is declined, failed, expired or closed. */
export interface Ball {
  status: "returned";
  ask: Ask;
  reason: string | undefined;
}
