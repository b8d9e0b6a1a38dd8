// What waits on the signed-in reader, and what they have not read.

import { movedAsk, threadOf } from '../asks/model.js';
import { get, post } from '../lib/api.js';
import { paced, poll } from '../lib/pace.js';
import { connection, inboxHints } from '../lib/socket.js';
import { noteFailure, Store } from '../lib/store.js';
import { findRoom, refreshRooms } from './rooms.js';
import { myName, session } from './session.js';

/** @import { Ask, Inbox, Item } from '../lib/wire.js' */
/** @typedef {{asks: Ask[], total: number}} AskList The newest of them, first. */

/**
 * @typedef {object} Waiting
 * @property {AskList} owed By me.
 * @property {AskList} missed Expired on me, and neither answered late nor dismissed.
 * @property {AskList} returned Mine, with the ball back.
 * @property {AskList} awaited Mine, with the ball elsewhere.
 * @property {{id: string, title: string}[]} hidden My posts and listings that the admin has hidden.
 * @property {Inbox['pending']} invitations
 * @property {Item[]} items What is not acked.
 * @property {Item[]} news The items that no other list stands for.
 * @property {Inbox['rooms']} unread
 */

const LIMIT = 200;
const REFRESH_GAP_MS = 500;
const POLL_MS = 20_000;
const SHOWN_ELSEWHERE = ['ask', 'ball', 'invitation'];

/** Absent while signed out, and until loaded. */
export const waiting = new Store(/** @type {Waiting | undefined} */ (undefined));

/** Why the last load failed, if it did. */
export const waitingFailure = new Store(/** @type {unknown} */ (undefined));

/** @param {Record<string, unknown>} [query] @returns {Promise<Inbox>} */
const look = (query) => get('/v1/inbox', { limit: LIMIT, ...query });

/** A full page has the oldest items and the most urgent decisions. Neither may hide what has just come. */
async function loadInbox() {
  const { items, rooms, pending, totals } = await look();
  const newest = totals.items > LIMIT ? (await look({ offset: Math.max(LIMIT, totals.items - LIMIT) })).items : [];
  const undecided = totals.pending > LIMIT ? (await look({ kind: 'invitation' })).pending : pending;
  return {
    items: [...items, ...newest],
    unread: rooms,
    invitations: undecided.filter(({ kind }) => kind === 'invitation'),
  };
}

async function load() {
  const me = myName();
  if (!me) return;
  const [inbox, lists] = await Promise.all([loadInbox(), get('/v1/waiting', { limit: LIMIT })]);
  if (me !== myName()) return;
  const known = waiting.value?.items;
  waiting.set({ ...lists, ...inbox, news: inbox.items.filter(({ kind }) => !SHOWN_ELSEWHERE.includes(kind)) });
  for (const { id, room, thread } of inbox.items) {
    if (thread && known?.every((item) => item.id !== id)) movedAsk.set(threadOf({ room, thread }));
  }
  if (inbox.unread.some(({ room }) => findRoom(room)?.standing !== 'member')) refreshRooms();
}

export const refreshInbox = paced(REFRESH_GAP_MS, () => noteFailure(waitingFailure, load()));

export function startInbox() {
  session.watch(() => {
    waiting.set(undefined);
    refreshInbox();
  });
  connection.watch((state) => state === 'live' && refreshInbox());
  inboxHints.watch(refreshInbox);
  movedAsk.watch(refreshInbox);
  poll(POLL_MS, refreshInbox);
}

/** @param {Waiting | undefined} lists */
export function countWaiting(lists) {
  if (!lists) return 0;
  const { owed, missed, returned, hidden, invitations, news } = lists;
  return owed.total + missed.total + returned.total + hidden.length + invitations.length + news.length;
}

/** @param {Item[]} items @param {Record<string, number>} [rooms] Read marks to move. */
export async function acknowledge(items, rooms) {
  await post('/v1/inbox/ack', { items: items.map(({ id }) => id), rooms });
  refreshInbox();
}

/**
 * The seq after which a room is unread, if any of it is.
 * @param {Inbox['rooms'] | undefined} unread
 * @param {string} room
 */
export function readMarkIn(unread, room) {
  const action = unread?.find((one) => one.room === room)?.actions.find(({ name }) => name === 'read');
  return action && Number(new URL(action.path, location.href).searchParams.get('after'));
}

/** The same, asked of the hub now. @param {string} room */
export const readMark = async (room) => readMarkIn((await look({ room, limit: 1 })).rooms, room);
