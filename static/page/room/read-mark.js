// Tells the hub what the reader has had in view.

import { ignoreProblem } from '../lib/api.js';
import { paced } from '../lib/pace.js';
import { acknowledge, readMarkIn, waiting } from '../state/inbox.js';
import { findRoom } from '../state/rooms.js';

/** @import { Scroll } from './scroll.js' */

const GAP_MS = 1000;

/** @param {HTMLElement} row */
const seqOf = (row) => Number(row.dataset.seq);

/** A room has one mark, for all that came before it. So it follows only a reader who began at the first unread row. */
export class ReadMark {
  /** A link, or time spent elsewhere, has left unread rows above the view. */
  hasSkipped = true;
  #sent = 0;
  /** @type {number[]} */
  #inView = [];

  /** @param {import('./line.js').Line} line @param {number} through How far the room is read. */
  constructor(line, through) {
    this.line = line;
    this.through = through;
  }

  /** @param {Scroll} scroll @param {boolean} [byLink] A link has just moved it. */
  observe(scroll, byLink) {
    const { line } = this;
    const isWatched = !document.hidden && getComputedStyle(scroll.box).visibility !== 'hidden';
    if (byLink || !isWatched) this.hasSkipped = true;
    if (!isWatched || !line.loaded) return;

    const visible = scroll.visibleRows();
    this.#inView = visible.filter((row) => !row.matches('.echo')).map(seqOf);
    // Only the main line vouches for all that came before.
    if (!line.thread && visible.length) {
      this.through = Math.max(this.through, readMarkIn(waiting.value?.unread, line.feed.room) ?? 0);
      this.hasSkipped &&= this.#hasUnreadAbove(scroll, seqOf(visible[0]));
      const reached = line.following ? line.last : seqOf(visible[visible.length - 1]);
      if (!this.hasSkipped) this.through = Math.max(this.through, reached);
    }
    this.#tell();
  }

  /** @param {Scroll} scroll @param {number} top */
  #hasUnreadAbove(scroll, top) {
    const isSkipped = (/** @type {HTMLElement} */ row) =>
      seqOf(row) > this.through && seqOf(row) < top && !row.matches('.notice:not(.echo)');
    return (this.line.hasEarlier && this.line.first > this.through + 1) || scroll.rows().some(isSkipped);
  }

  passAll() {
    this.through = this.line.feed.head;
    this.#tell();
  }

  #tell = paced(GAP_MS, async () => {
    const { feed: { room }, thread } = this.line;
    if (findRoom(room)?.standing !== 'member') return;
    const items = waiting.value?.items.filter((item) => item.room === room && this.#inView.includes(item.seq)) ?? [];
    const mark = !thread && this.through > this.#sent ? this.through : undefined;
    if (!mark && !items.length) return;
    await acknowledge(items, mark ? { [room]: mark } : undefined).then(
      () => (this.#sent = mark ?? this.#sent),
      ignoreProblem,
    );
  });
}
