// The reader's place in a list, kept with its entry in the history, so that Back returns to it.

import { useLayoutEffect, useMemo, useRef, useState } from './preact.js';
import { address } from './router.js';
import { useStore } from './store.js';

const MOST_VISITS = 100;

/** @type {Map<string | undefined, Record<string, any>>} */
const visits = new Map();

function thisVisit() {
  const id = history.state?.visit;
  const visit = visits.get(id) ?? {};
  visits.delete(id);
  visits.set(id, visit);
  if (visits.size > MOST_VISITS) visits.delete(visits.keys().next().value);
  return visit;
}

/**
 * As `useState`, for how far a list is unfolded.
 * @template T
 * @param {string} name
 * @param {T} initial
 * @returns {[T, (value: T) => void]}
 */
export function useKeptState(name, initial) {
  const visit = useMemo(thisVisit, []);
  const [value, setValue] = useState(visit[name] ?? initial);
  return [value, (next) => setValue((visit[name] = next))];
}

/** A ref for a box that scrolls. Its content comes late, so the place is restored until the reader scrolls. */
export function useKeptScroll() {
  const ref = useRef(/** @type {HTMLElement | null} */ (null));
  const here = useStore(address);
  useLayoutEffect(() => {
    const [box, visit] = [ref.current, thisVisit()];
    if (!box?.firstElementChild) return undefined;
    let restoredTop = NaN;
    const growth = new ResizeObserver(() => {
      box.scrollTop = visit.scrollTop;
      restoredTop = box.scrollTop;
    });
    if (visit.scrollTop !== undefined) growth.observe(box.firstElementChild);
    box.onscroll = () => box.scrollTop === restoredTop || growth.disconnect();
    const unwatch = address.watch(() => (visit.scrollTop = box.scrollTop));
    return () => {
      growth.disconnect();
      unwatch();
    };
  }, [here]);
  return ref;
}

/** Whether the last step led here from the list at `pathname`, however that was narrowed. @param {string} pathname */
export function cameFrom(pathname) {
  const from = new URL(history.state?.from ?? '/', location.href);
  const isSibling = [...from.searchParams.keys()].some((name) => address.value.searchParams.has(name));
  return from.pathname === pathname && !isSibling;
}
