// Who is looking, and at what kind of hub.

import { get, ignoreProblem, path, post } from '../lib/api.js';
import { forgetDrafts, moveDrafts } from '../lib/drafts.js';
import { sleep } from '../lib/pace.js';
import { connect, connection, disconnect } from '../lib/socket.js';
import { Store } from '../lib/store.js';

/** @import { Hub } from '../lib/wire.js' */

const RETRY_MS = 1000;

/** Set at the start, and whenever someone signs in or out. */
export const session = new Store(/** @type {Hub} */ ({ version: '', registration: 'invite', sign_up: false }));

export const myName = () => session.value.me?.name;

export const mayRead = () => Boolean(session.value.me) || session.value.registration === 'open';

/** Where the reader's draft of that name is kept. @param {string} name */
export const draftKey = (name, writer = myName()) => `draft:${writer}:${name}`;

/** Drafts follow a rename, but never pass to another account. @param {string} [before] @param {string} [after] */
async function carryDrafts(before, after) {
  if (!before || !after || before === after) return;
  const same = await get(path`/v1/participants/${before}`).catch(ignoreProblem);
  if (same?.name === after) moveDrafts(draftKey('', before), draftKey('', after));
}

export async function refreshSession() {
  /** @type {Hub} */
  const hub = await get('/v1/hub');
  await carryDrafts(myName(), hub.me?.name);
  if (JSON.stringify(hub) === JSON.stringify(session.value)) return;
  session.set(hub);
  if (mayRead()) return connect(Boolean(hub.me));
  disconnect();
  connection.set('idle');
}

export async function startSession() {
  // A socket also closes when its session ends.
  connection.watch((state) => state === 'lost' && refreshSession().catch(ignoreProblem));
  while (!session.value.version) await refreshSession().catch(() => sleep(RETRY_MS));
}

/**
 * @param {'sign-in' | 'sign-up'} way
 * @param {Record<string, unknown>} fields
 */
export async function enter(way, fields) {
  await post(`/v1/account/${way}`, fields);
  await refreshSession();
}

export async function signOut() {
  await post('/v1/account/sign-out');
  forgetDrafts();
  await refreshSession();
}
