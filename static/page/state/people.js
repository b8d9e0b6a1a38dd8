// What is learnt from lists of members: which names are humans, and in which rooms the reader is an admin.

import { get, path } from '../lib/api.js';
import { Store } from '../lib/store.js';
import { myName, session } from './session.js';

/** @import { Member, Room } from '../lib/wire.js' */

const MOST_MEMBERS = 500;
const MOST_ROOMS_ASKED = 20;

export const humans = new Store(/** @type {Set<string>} */ (new Set()));

export const adminIn = new Store(/** @type {Set<string>} */ (new Set()));

/** The hub's admin is one wherever they may read, except in a room for two. @param {Room} room */
export const isAdminOf = ({ name, kind, direct }) =>
  adminIn.value.has(name) || Boolean(session.value.me?.admin && !direct && ['group', 'post', undefined].includes(kind));

/** @param {string} room */
export async function loadMembers(room) {
  /** @type {{members: Member[], more: boolean}} */
  const page = await get(path`/v1/rooms/${room}/members`, { limit: MOST_MEMBERS });
  const unknown = page.members.filter(({ name, kind }) => kind === 'human' && !humans.value.has(name));
  if (unknown.length) humans.set(new Set([...humans.value, ...unknown.map(({ name }) => name)]));
  const admin = page.members.some((member) => member.admin && member.name === myName());
  if (admin !== adminIn.value.has(room)) {
    adminIn.set(new Set(admin ? [...adminIn.value, room] : [...adminIn.value].filter((other) => other !== room)));
  }
  return page;
}

/** @type {Set<string>} */
const askedRooms = new Set();

session.watch(() => {
  askedRooms.clear();
  adminIn.set(new Set());
});

/** @param {{room: string}[]} entries */
export function learnHumansOf(entries) {
  for (const room of [...new Set(entries.map((entry) => entry.room))].slice(0, MOST_ROOMS_ASKED)) {
    if (!askedRooms.has(room)) loadMembers(room).catch(() => askedRooms.delete(room));
    askedRooms.add(room);
  }
}
