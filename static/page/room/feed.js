// The live end of one room's log.

import { movedAsk, threadOf } from '../asks/model.js';
import { readOne } from '../lib/api.js';
import { paced } from '../lib/pace.js';
import { follow } from '../lib/socket.js';
import { Store } from '../lib/store.js';
import { amends, Digest } from './digest.js';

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
    this.openedAt = head;
  }

  /** @param {() => void} onEnd The feed is of no more use. @returns {() => void} Stops it. */
  open(onEnd) {
    const after = () => this.#arrived.at(-1)?.seq ?? this.head;
    const publish = paced(BATCH_MS, () => this.#publish(onEnd));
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

  /** @param {() => void} onEnd */
  #publish(onEnd) {
    const batch = this.#arrived.splice(0);
    if (!batch.length) return;
    this.head += batch.length;
    this.#recent = [...this.#recent, ...batch].slice(-MOST_RECENT);
    this.digest.learn(batch);
    this.batches.set(batch);
    for (const event of batch) for (const id of event.asks ?? (event.ask ? [event.ask] : [])) movedAsk.set(id);
    this.#trace(batch.filter(amends)).catch(onEnd);
  }

  /**
   * What an amendment names may be a correction that was never loaded, of a message that is on show.
   * @param {LogEvent[]} amendments
   */
  async #trace(amendments) {
    const { room, digest } = this;
    for (const { seq, thread } of amendments) {
      if (thread) movedAsk.set(threadOf({ room, thread }));
      while (!digest.knows(digest.originalOf(seq))) {
        const earlier = await readOne(room, digest.originalOf(seq));
        if (!earlier) break;
        digest.learn([earlier], this.head);
        this.batches.set([]);
      }
    }
  }

  /** All events after `seq`, or nothing if the feed no longer has them all. @param {number} seq */
  since(seq) {
    return this.head - seq > this.#recent.length ? undefined : this.#recent.filter((event) => event.seq > seq);
  }
}
