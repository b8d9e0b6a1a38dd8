// The live end of one room's log.

import { movedAsk } from '../asks/model.js';
import { paced } from '../lib/pace.js';
import { follow } from '../lib/socket.js';
import { Store } from '../lib/store.js';
import { Digest } from './digest.js';

/** @import { LogEvent } from '../lib/wire.js' */

const REWRITES = ['redaction', 'restore', 'rename'];
const MOST_RECENT = 500;
/** However fast events come, the page is drawn at most this often. */
const BATCH_MS = 100;

export class Feed {
  /** The newest events, with no gap up to `head`. @type {LogEvent[]} */
  #recent = [];
  /** @type {LogEvent[]} */
  #arrived = [];
  /** Of all events that came live, or that a line has read. */
  digest = new Digest();
  /** Set to each batch of new events. */
  batches = new Store(/** @type {LogEvent[]} */ ([]));
  /** Set whenever the floor, typing, held drafts or leases may have changed. */
  activityHints = new Store(null);

  /** @param {string} room @param {number} head */
  constructor(room, head) {
    this.room = room;
    this.head = head;
  }

  /** @param {() => void} onEnd The feed is of no more use. @returns {() => void} Stops it. */
  open(onEnd) {
    const after = () => this.#arrived.at(-1)?.seq ?? this.head;
    const publish = paced(BATCH_MS, () => this.#publish());
    return follow(this.room, {
      after,
      onEvents: (events) => {
        // Nothing that is on show can be trusted after these, so the room is read anew.
        if (events.some(({ seq, kind }) => REWRITES.includes(kind) && seq > after())) {
          onEnd();
          return;
        }
        // Frames of an earlier subscription to this room may still be on their way.
        for (const event of events) if (event.seq === after() + 1) this.#arrived.push(event);
        publish();
      },
      onActivity: () => this.activityHints.set(null),
      onEnd,
    });
  }

  #publish() {
    const batch = this.#arrived.splice(0);
    if (!batch.length) return;
    this.head += batch.length;
    this.#recent = [...this.#recent, ...batch].slice(-MOST_RECENT);
    this.digest.learn(batch);
    this.batches.set(batch);
    for (const event of batch) for (const id of event.asks ?? (event.ask ? [event.ask] : [])) movedAsk.set(id);
  }

  /** All events after `seq`, or nothing if the feed no longer has them all. @param {number} seq */
  since(seq) {
    return this.head - seq > this.#recent.length ? undefined : this.#recent.filter((event) => event.seq > seq);
  }
}
