// How the page calls from another tab: a count in its title, and desktop notifications for those who want them.

import { capped } from '../lib/format.js';
import { go, messageHref } from '../lib/router.js';
import { recall, remember } from '../lib/storage.js';
import { Store } from '../lib/store.js';
import { plain } from '../lib/text.js';
import { countWaiting, waiting } from './inbox.js';
import { roomLabel } from './rooms.js';

/** @import { Item } from '../lib/wire.js' */

const MOST_AT_ONCE = 3;

export const viewTitle = new Store('');

const permitted = () => 'Notification' in window && Notification.permission === 'granted';

export const notifying = new Store(recall('notify', false) && permitted());

/** @param {boolean} wanted @returns {Promise<boolean>} Whether the browser agreed. */
export async function chooseNotifying(wanted) {
  if (wanted && 'Notification' in window) await Notification.requestPermission();
  notifying.set(wanted && permitted());
  remember('notify', notifying.value);
  return notifying.value === wanted;
}

/** `(● 2 · 14)` is two things that wait on the reader, and fourteen unread messages. */
function showTitle() {
  const forMe = countWaiting(waiting.value);
  const unread = waiting.value?.unread.reduce((sum, room) => sum + room.unread, 0);
  const counts = [forMe && `● ${capped(forMe)}`, unread && capped(unread)].filter(Boolean).join(' · ');
  document.title = `${counts && `(${counts}) `}${viewTitle.value && `${viewTitle.value} – `}Plenum`;
}

/** @param {Item} item */
function notify(item) {
  try {
    const title = `${item.from} · ${roomLabel(item.room)}`;
    const shown = new Notification(title, { body: plain(item.preview), tag: item.id });
    shown.onclick = () => {
      focus();
      go(item.kind === 'invitation' ? '/waiting' : messageHref(item.room, item));
    };
  } catch {
    // Android grants the permission, but lets only a service worker use it.
    notifying.set(false);
  }
}

export function startAttention() {
  /** @type {Item[] | undefined} */
  let known;
  viewTitle.watch(showTitle);
  waiting.watch(showTitle);
  waiting.watch((lists) => {
    const fresh = lists?.items.filter((item) => known?.every(({ id }) => id !== item.id)) ?? [];
    known = lists?.items;
    if (notifying.value && !document.hasFocus()) fresh.slice(-MOST_AT_ONCE).forEach(notify);
  });
}
