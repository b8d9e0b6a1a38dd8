// Keeping an ask on show true, and in its place while the reader writes on it.

import { get, path } from '../lib/api.js';
import { useLoad } from '../lib/hooks.js';
import { useLayoutEffect, useRef } from '../lib/preact.js';
import { Store, useStore } from '../lib/store.js';
import { movedAsk, threadOf } from './model.js';

/** @import { Ask } from '../lib/wire.js' */

/** Outside an open room, not every change of an ask is pushed. */
const WRITING_POLL_MS = 2000;

/** The asks whose box or form is open, as they now stand. */
const writtenOn = new Store(/** @type {Map<string, Ask>} */ (new Map()));

/**
 * An ask whole, with its snapshot.
 * @param {string} id
 * @param {{listed?: Ask, everyMs?: number}} [options] It is loaded again when its entry in a list changes.
 */
export function useAsk(id, { listed, everyMs } = {}) {
  const loaded = useLoad(() => /** @type {Promise<Ask>} */ (get(path`/v1/asks/${id}`)), [id], { everyMs });
  useLayoutEffect(() => void (loaded.value && loaded.reload()), [JSON.stringify(listed)]);
  useLayoutEffect(
    () => movedAsk.watch((moved) => [id, loaded.value && threadOf(loaded.value)].includes(moved) && loaded.reload()),
    [loaded],
  );
  return loaded;
}

/** The same, for a box or a form, whose ask then stays in its list. @param {Ask} listed */
export function useWritingOn(listed) {
  const loaded = useAsk(listed.id, { everyMs: WRITING_POLL_MS });
  useLayoutEffect(() => {
    writtenOn.set(new Map(writtenOn.value).set(listed.id, loaded.value ?? listed));
  }, [loaded.value]);
  useLayoutEffect(() => () => writtenOn.set(new Map([...writtenOn.value].filter(([id]) => id !== listed.id))), []);
  return loaded;
}

/** One that is being written on neither leaves its list nor moves to another. @param {Ask[]} asks */
export function useStaying(asks) {
  const held = useStore(writtenOn);
  const before = useRef(asks.map(({ id }) => id));
  const shown = asks.filter(({ id }) => !held.has(id) || before.current.includes(id));
  for (const [id, ask] of held) {
    const place = before.current.indexOf(id);
    if (place >= 0 && !shown.some((other) => other.id === id)) shown.splice(place, 0, ask);
  }
  before.current = shown.map(({ id }) => id);
  return shown;
}
