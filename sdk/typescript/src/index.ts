export { Agent, type AgentOptions, run, type RunOptions } from "./agent.js";
export { PlenumError, Refused, Unreachable } from "./errors.js";
export type { Operations } from "./operations.js";
export { type Answer, type Ball, type Committed, type Held, type Reply, SEND_ANYWAY, SEND_AS_IS } from "./outcomes.js";
export type { AskOptions, Room } from "./room.js";
export type { Handler, Turn } from "./turn.js";
export type { Ask, Event } from "./wire.js";
export type * as wire from "./wire.js";
