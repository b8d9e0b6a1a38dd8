// What later events say about earlier ones: a message's replies, and its latest correction or retraction.

/** @import { LogEvent } from '../lib/wire.js' */
/** @typedef {{seqs: number[], names: string[], last: {seq: number, at: string, from: string, text: string}}} Replies */

const MOST_ENTRIES = 5000;
/** Shown as 99+. */
const MOST_COUNTED = 100;
const MOST_NAMES = 3;
const PREVIEW_CHARS = 120;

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

export class Digest {
  /** By thread. An entry is replaced, never changed. @type {Map<number, Replies>} */
  replies = new Map();
  /** By the event that each amends, which may itself be a correction. @type {Map<number, LogEvent>} */
  #amendments = new Map();

  /** Takes events in any order, and the same ones again. @param {LogEvent[]} events */
  learn(events) {
    for (const event of events) {
      const { of } = event;
      if (of && amends(event)) {
        if (event.seq > (this.#amendments.get(of)?.seq ?? 0)) keep(this.#amendments, of, event);
      } else if (event.thread && event.content) {
        this.#count(event.thread, event);
      }
    }
  }

  /** @param {number} thread @param {LogEvent} event */
  #count(thread, { seq, from, at, content = '', sealed }) {
    const reply = { seq, at, from, text: sealed ? '' : content.slice(0, PREVIEW_CHARS) };
    const { seqs, names, last } = this.replies.get(thread) ?? { seqs: [], names: [], last: reply };
    if (seqs.includes(seq)) return;
    keep(this.replies, thread, {
      seqs: [...seqs, seq].slice(0, MOST_COUNTED),
      names: [...new Set([...names, from])].slice(0, MOST_NAMES),
      last: seq > last.seq ? reply : last,
    });
  }

  /** The last amendment of an event, through corrections of corrections. @param {number} seq */
  amendmentOf(seq) {
    let last = this.#amendments.get(seq);
    while (last && this.#amendments.has(last.seq)) last = this.#amendments.get(last.seq);
    return last;
  }
}
