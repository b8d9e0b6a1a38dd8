// Which names are humans. An ask or an inbox item gives only a name, so this is learnt from lists of members.

import { get, path } from '../lib/api.js';
import { Store } from '../lib/store.js';

/** @import { Member } from '../lib/wire.js' */

const MOST_MEMBERS = 500;
const MOST_ROOMS_ASKED = 20;

export const humans = new Store(/** @type {Set<string>} */ (new Set()));

/** @param {string} room */
export async function loadMembers(room) {
  /** @type {{members: Member[], more: boolean}} */
  const page = await get(path`/v1/rooms/${room}/members`, { limit: MOST_MEMBERS });
  const unknown = page.members.filter(({ name, kind }) => kind === 'human' && !humans.value.has(name));
  if (unknown.length) humans.set(new Set([...humans.value, ...unknown.map(({ name }) => name)]));
  return page;
}

/** @type {Set<string>} */
const askedRooms = new Set();

/** @param {{room: string}[]} entries */
export function learnHumansOf(entries) {
  for (const room of [...new Set(entries.map((entry) => entry.room))].slice(0, MOST_ROOMS_ASKED)) {
    if (!askedRooms.has(room)) loadMembers(room).catch(() => askedRooms.delete(room));
    askedRooms.add(room);
  }
}
