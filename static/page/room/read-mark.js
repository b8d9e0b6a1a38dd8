// Tells the hub what the reader has had in view.

import { ignoreProblem } from '../lib/api.js';
import { paced } from '../lib/pace.js';
import { acknowledge, waiting } from '../state/inbox.js';
import { findRoom } from '../state/rooms.js';

/** @import { Scroll } from './scroll.js' */

const GAP_MS = 1000;

/**
 * Moves the read mark to the last row in view, and acks the inbox items whose rows are in view.
 * @param {() => Scroll | undefined} current
 */
export function readMarker(current) {
  let marked = 0;
  return paced(GAP_MS, async () => {
    const scroll = current();
    if (!scroll?.line.loaded || document.hidden || getComputedStyle(scroll.box).visibility === 'hidden') return;
    const { feed: { room }, thread, following, last } = scroll.line;
    if (findRoom(room)?.standing !== 'member') return;

    const inView = scroll.visibleRows().map((row) => Number(row.dataset.seq));
    const items = waiting.value?.items.filter((item) => item.room === room && inView.includes(item.seq)) ?? [];
    // A room has one mark, and only the main line vouches for all that came before.
    const mark = thread ? 0 : following ? last : (inView.at(-1) ?? 0);
    if (mark <= marked && !items.length) return;
    await acknowledge(items, mark > marked ? { [room]: mark } : undefined).then(
      () => (marked = Math.max(marked, mark)),
      ignoreProblem,
    );
  });
}
