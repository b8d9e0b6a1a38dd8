import { newKey, path, withQuery } from './api.js';
import { Store } from './store.js';

/** Where the page is. Every visit is a new object, even to the same address. */
export const address = new Store(new URL(location.href));

/** @param {string} href @param {{replace?: boolean}} [options] */
export function go(href, { replace = false } = {}) {
  const same = new URL(href, location.href).href === location.href;
  if (replace || same) history.replaceState(history.state, '', href);
  else history.pushState({ visit: newKey(), from: location.pathname + location.search }, '', href);
  address.set(new URL(location.href));
}

/**
 * The address of a room, a thread in it, or one message. A post has a view of its own, with no threads.
 * `seq` is for a message whose line is not known.
 * @param {string} room
 * @param {{thread?: number, at?: number, seq?: number, notes?: true}} [place]
 */
export const roomHref = (room, { thread, at, seq, notes } = {}) =>
  room.startsWith('post:')
    ? withQuery(path`/community/${room}`, { at: at ?? seq ?? thread })
    : withQuery(path`/rooms/${room}`, { thread: thread || undefined, at, seq, notes });

/** @param {string} room @param {{seq: number, thread?: number}} event */
export const messageHref = (room, { seq, thread }) => roomHref(room, { thread, at: seq });

/** Follows the page's own links without a reload. A link with `target` or `download` is left to the browser. */
export function startRouter() {
  addEventListener('popstate', () => address.set(new URL(location.href)));
  addEventListener('click', (event) => {
    const link = event.target instanceof Element ? event.target.closest('a') : null;
    const modified = event.metaKey || event.ctrlKey || event.shiftKey || event.altKey;
    if (!link || modified || event.defaultPrevented) return;
    if (link.origin !== location.origin || link.target || link.hasAttribute('download')) return;
    event.preventDefault();
    go(link.href);
  });
}
