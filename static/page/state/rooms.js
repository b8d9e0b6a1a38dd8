// The rooms that the reader may see.

import { get, ignoreProblem, path, post } from '../lib/api.js';
import { nameInWords } from '../lib/format.js';
import { isKey, t } from '../lib/i18n.js';
import { paced, poll } from '../lib/pace.js';
import { connection } from '../lib/socket.js';
import { noteFailure, Store } from '../lib/store.js';
import { mayRead, myName, session } from './session.js';

/** @import { Room } from '../lib/wire.js' */

const PAGE = 500;
/** Nothing announces a new public room, so the list is polled: often, while it is short. */
const POLL_MS = 15_000;
const SHORT_POLL_MS = 2000;
const SHORT_LIST = 100;
/** @type {Record<string, string>} */
const ICONS = { group: 'users', inquiry: 'store', post: 'newspaper' };

/** The first page of all rooms, and of the reader's own. Absent until loaded. */
export const rooms = new Store(/** @type {Room[] | undefined} */ (undefined));

/** The hub has rooms beyond the first page. */
export const moreRooms = new Store(false);

/** Why the last load failed, if it did. */
export const roomsFailure = new Store(/** @type {unknown} */ (undefined));

let loads = 0;
let shownLoad = 0;

async function load() {
  if (!mayRead()) return;
  const turn = ++loads;
  const all = await get('/v1/rooms', { limit: PAGE });
  const mine = all.more && myName() ? (await get('/v1/rooms', { limit: PAGE, mine: true })).rooms : [];
  const byName = new Map([...all.rooms, ...mine].map((room) => [room.name, room]));
  if (turn < shownLoad) return;
  shownLoad = turn;
  moreRooms.set(all.more);
  if (JSON.stringify([...byName.values()]) !== JSON.stringify(rooms.value)) rooms.set([...byName.values()]);
}

export const refreshRooms = paced(500, () => noteFailure(roomsFailure, load()));

export function startRooms() {
  session.watch(() => {
    shownLoad = ++loads;
    rooms.set(undefined);
    refreshRooms();
  });
  connection.watch((state) => state === 'live' && refreshRooms());
  poll(POLL_MS, refreshRooms);
  poll(SHORT_POLL_MS, () => connection.value === 'live' && (rooms.value ?? []).length < SHORT_LIST && refreshRooms());
}

/** @param {string} name */
export const findRoom = (name) => rooms.value?.find((room) => room.name === name);

/** A room that is not in the list is known by its name alone. @param {string} name @returns {Room} */
export function roomByName(name) {
  const kind = name.match(/^(\w+):/)?.[1] ?? (name.includes('+') ? 'direct' : undefined);
  return findRoom(name) ?? { name, kind, visibility: kind ? 'private' : 'public' };
}

/** One can speak in it only while the other agrees to. @param {Room} room */
export const isContact = ({ kind }) => kind === 'chat' || kind === 'inquiry';

/** @param {Room} room */
export const isChannel = (room) => !room.kind && !room.direct;

/** What to call a room: a channel's name, a conversation's title, or who else is in it. @param {Room} room */
export function roomTitle(room) {
  if (isChannel(room)) return room.name;
  const others = room.name.replace(/^\w+:/, '').split(/[+:]/).filter((name) => name !== myName());
  const untitled = `untitled.${room.kind}`;
  if (!isKey(untitled)) return room.topic ?? others.map(nameInWords).join(', ');
  if (!room.topic) return t(untitled);
  // A seller has many inquiries of one title, so each leads with its buyer.
  const buyer = room.kind === 'inquiry' ? room.name.split(':')[2] : undefined;
  return buyer && buyer !== myName() ? `${buyer} · ${room.topic}` : room.topic;
}

/** @param {Room} room */
export function roomIcon(room) {
  if (room.archived) return 'archive';
  if (!isChannel(room)) return ICONS[room.kind ?? ''] ?? 'message-square';
  return room.visibility === 'private' ? 'lock' : 'hash';
}

/** @param {string} name */
export function roomLabel(name) {
  const room = roomByName(name);
  return isChannel(room) ? `#${name}` : roomTitle(room);
}

/**
 * Makes a change that the list of rooms will show by the time it returns.
 * @param {string} url
 * @param {Record<string, unknown>} [fields]
 */
export async function changeRooms(url, fields) {
  const reply = await post(url, fields);
  await load().catch(ignoreProblem);
  return reply;
}

/** @param {string} room */
export const join = (room) => changeRooms(path`/v1/rooms/${room}/join`);

/** @param {string} room */
export const leave = (room) => changeRooms(path`/v1/rooms/${room}/leave`);
