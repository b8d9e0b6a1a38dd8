// The hub serves each event as it stands. This keeps what is on show up to date: replies, corrections and retractions.

/** @import { LogEvent } from '../lib/wire.js' */
/** @typedef {{seq: number, at: string, from: string, text: string, retracted?: boolean}} Reply */
/** @typedef {{seqs: number[], names: string[], last: Reply}} Replies */

const MOST_ENTRIES = 5000;
/** Shown as 99+. */
const MOST_COUNTED = 100;
const MOST_NAMES = 3;
const PREVIEW_CHARS = 120;
/** Their `content` is a room's notes, or a lease's resource. */
const NOT_SPEECH = ['notes', 'release'];

/**
 * @template T
 * @param {Map<number, T>} map
 * @param {number} seq
 * @param {T} value
 */
function keep(map, seq, value) {
  map.delete(seq);
  map.set(seq, value);
  if (map.size > MOST_ENTRIES) map.delete(map.keys().next().value ?? seq);
}

/** @param {LogEvent} event */
export const amends = ({ kind }) => kind === 'correction' || kind === 'retraction';

/** @param {LogEvent} event @param {LogEvent} [amendment] @returns {LogEvent} */
export function asAmended(event, amendment) {
  if (!amendment) return event;
  const { content, html, mentions } = amendment;
  return amendment.kind === 'retraction' || amendment.retracted
    ? { ...event, content, html, mentions, attachments: undefined, corrected: false, retracted: true }
    : { ...event, content, html, mentions, for: amendment.for, corrected: true, retracted: false };
}

/** It has words, or had until they were retracted. @param {LogEvent} event */
export const isSaid = (event) =>
  !NOT_SPEECH.includes(event.kind) && Boolean(event.content || event.sealed || (event.retracted && !event.of));

export class Digest {
  /** By thread. An entry is replaced, never changed. @type {Map<number, Replies>} */
  replies = new Map();
  /** What each event amends, which may itself be a correction, or 0. @type {Map<number, number>} */
  #amended = new Map();
  /** The latest, by the earliest event of its chain that is known. @type {Map<number, LogEvent>} */
  #amendments = new Map();
  /** The hub's count of replies, and the log's head then. @type {Map<number, {count: number, head: number}>} */
  #counts = new Map();

  /** Takes events in any order, and the same ones again. @param {LogEvent[]} events @param {number} [head] */
  learn(events, head = 0) {
    const reached = Math.max(head, events.at(-1)?.seq ?? 0);
    for (const event of events) {
      keep(this.#amended, event.seq, (amends(event) && event.of) || 0);
      if (event.replies) keep(this.#counts, event.seq, { count: event.replies, head: reached });
      if (amends(event)) this.#amend(event);
      else if (event.thread && isSaid(event)) this.#count(event.thread, event);
    }
  }

  /** @param {LogEvent} event */
  #amend(event) {
    const original = this.originalOf(event.seq);
    const known = [original, event.seq].flatMap((seq) => this.#amendments.get(seq) ?? []);
    keep(this.#amendments, original, [...known, event].reduce((one, other) => (other.seq > one.seq ? other : one)));
  }

  /** Follows corrections of corrections back, as far as they are known. @param {number} seq */
  originalOf(seq) {
    let original = seq;
    for (let earlier = this.#amended.get(seq); earlier; earlier = this.#amended.get(earlier)) original = earlier;
    return original;
  }

  /** @param {number} seq */
  knows(seq) {
    return this.#amended.has(seq);
  }

  /** @param {number} thread @param {LogEvent} event */
  #count(thread, { seq, from, at, content = '', sealed, retracted }) {
    const reply = { seq, at, from, retracted, text: sealed ? '' : content.slice(0, PREVIEW_CHARS) };
    const { seqs, names, last } = this.replies.get(thread) ?? { seqs: [], names: [], last: reply };
    if (seqs.includes(seq)) return;
    keep(this.replies, thread, {
      seqs: [...seqs, seq].sort((one, other) => one - other).slice(-MOST_COUNTED),
      names: [...new Set([...names, from])].slice(0, MOST_NAMES),
      last: seq > last.seq ? reply : last,
    });
  }

  /** @param {number} thread */
  countOf(thread) {
    const { count, head } = this.#counts.get(thread) ?? { count: 0, head: 0 };
    return count + (this.replies.get(thread)?.seqs.filter((seq) => seq > head).length ?? 0);
  }

  /** The last amendment of an event's text, if that came after it. @param {number} seq */
  amendmentOf(seq) {
    const last = this.#amendments.get(this.originalOf(seq));
    return last && last.seq > seq ? last : undefined;
  }

  /** The last reply in a thread, as it now stands. @param {Replies} replies */
  gistOf({ last }) {
    const amendment = this.amendmentOf(last.seq);
    if (!amendment) return { text: last.text || last.from, retracted: last.retracted };
    return { text: amendment.content, retracted: !isSaid(amendment) };
  }
}
