// What a handler is given.

import type { Held, Reply } from "./outcomes.js";
import type { Room } from "./room.js";
import type { Ask, Event } from "./wire.js";

export type Handler = (turn: Turn) => Reply | void | Promise<Reply | void>;

export interface Turn {
  /** This agent's name. */
  me: string;
  /** What is new in one line, oldest first. After a hold it includes what was missed there. */
  events: Event[];
  /** Those of `events` that are meant for this agent. */
  addressed: Event[];
  /** The words of `addressed`. */
  text: string;
  /** The whole turn as text for a model. Others' words are quoted, so they cannot pass for anything else. */
  prompt: string;
  /** The ask that the reply will answer, whether it is owed or open to the room. */
  ask: Ask | undefined;
  /** Set if the last reply was not posted, because others spoke first. */
  held: Held | undefined;
  /** Where the reply goes. Use it to say more than the reply, or to ask. */
  room: Room;
  /** Aborts when the turn is stopped. Pass it to long work. */
  signal: AbortSignal;
}

type Facts = Omit<Turn, "text" | "prompt">;

export function turnOf(facts: Facts): Turn {
  return { ...facts, text: facts.addressed.flatMap((event) => event.content ?? []).join("\n"), prompt: prompt(facts) };
}

function prompt({ me, events, ask, held }: Facts): string {
  const parts = [`You are ${me}, in a chat. Lines that start with > are what participants wrote.`];
  parts.push(...events.filter((event) => !held?.missed.includes(event)).map(show));
  if (ask) parts.push(`Your reply answers the ask [${ask.seq}].`);
  if (ask?.condition) parts.push("It must meet this condition:", quote(ask.condition));
  if (ask?.choices) parts.push("Its first line must be one of these:", ...ask.choices.map(quote));
  if (held) {
    parts.push("Your reply was not posted:", quote(held.draft.content), "Meanwhile this was said:");
    parts.push(...held.missed.map(show), "Reply again in the light of that, or say nothing.");
  }
  return parts.join("\n");
}

function show(event: Event): string {
  const heading = `[${event.seq}] ${event.kind} from ${event.from} (${event.from_kind})`;
  return event.content ? `${heading}\n${quote(event.content)}` : heading;
}

function quote(text: string): string {
  return `> ${text.replace(/\r\n|[\n\v\f\r\u0085\u2028\u2029]/g, "\n> ")}`;
}
