// What waits on the signed-in reader, and what they have not read.

import { isReturned, isRunning, listAsks, movedAsk } from '../asks/model.js';
import { get, ignoreProblem, post } from '../lib/api.js';
import { paced, poll } from '../lib/pace.js';
import { connection, inboxHints } from '../lib/socket.js';
import { recall, remember } from '../lib/storage.js';
import { Store } from '../lib/store.js';
import { findRoom, refreshRooms } from './rooms.js';
import { myName, session } from './session.js';

/** @import { Ask, Inbox, Item } from '../lib/wire.js' */

/**
 * @typedef {object} Waiting
 * @property {Ask[]} owed By me, the nearest deadline first.
 * @property {Ask[]} missed Expired on me, and not yet answered late.
 * @property {Ask[]} returned Mine, with the ball back.
 * @property {Ask[]} awaited Mine, with the ball elsewhere.
 * @property {Inbox['pending']} invitations
 * @property {Item[]} items All that is not acked.
 * @property {Item[]} news The items that no other list stands for.
 * @property {Inbox['rooms']} unread
 */

const LIMIT = 200;
const REFRESH_GAP_MS = 500;
const POLL_MS = 20_000;
const SHOWN_ELSEWHERE = ['ask', 'ball', 'invitation'];

/** Absent while signed out, and until loaded. */
export const waiting = new Store(/** @type {Waiting | undefined} */ (undefined));

/** @returns {string[]} */
const dismissed = () => recall(`dismissed:${myName()}`, []);

async function load() {
  const me = myName();
  if (!me) return;
  const [inbox, debts, credits] = await Promise.all([
    /** @type {Promise<Inbox>} */ (get('/v1/inbox', { limit: LIMIT })),
    listAsks({ debtor: me }),
    listAsks({ creditor: me }),
  ]);
  if (me !== myName()) return;
  waiting.set({
    owed: debts.asks.filter(isRunning),
    missed: debts.asks.filter((ask) => ask.state === 'expired' && !dismissed().includes(ask.id)),
    returned: credits.asks.filter(isReturned),
    awaited: credits.asks.filter(isRunning),
    invitations: inbox.pending.filter(({ kind }) => kind === 'invitation'),
    items: inbox.items,
    news: inbox.items.filter(({ kind }) => !SHOWN_ELSEWHERE.includes(kind)),
    unread: inbox.rooms,
  });
  if (inbox.rooms.some(({ room }) => findRoom(room)?.standing !== 'member')) refreshRooms();
}

export const refreshInbox = paced(REFRESH_GAP_MS, () => load().catch(ignoreProblem));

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
export const countWaiting = (lists) =>
  lists ? [lists.owed, lists.missed, lists.returned, lists.invitations, lists.news].flat().length : 0;

/** @param {Item[]} items @param {Record<string, number>} [rooms] Read marks to move. */
export async function acknowledge(items, rooms) {
  await post('/v1/inbox/ack', { items: items.map(({ id }) => id), rooms });
  refreshInbox();
}

/** Only its asker can close an expired ask, so the debtor hides it in this browser. @param {Ask} ask */
export function dismiss(ask) {
  remember(`dismissed:${myName()}`, [ask.id, ...dismissed()].slice(0, LIMIT));
  refreshInbox();
}

/** The seq after which a room is unread, if any of it is. @param {string} room */
export async function readMark(room) {
  /** @type {Inbox} */
  const inbox = await get('/v1/inbox', { room, limit: 1 });
  const action = inbox.rooms[0]?.actions.find(({ name }) => name === 'read');
  return action && Number(new URL(action.path, location.href).searchParams.get('after'));
}
