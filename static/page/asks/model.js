// What the page knows of asks: their states, and the steps open to a reader.

import { get, path, post } from '../lib/api.js';
import { Store } from '../lib/store.js';

/** @import { Ask } from '../lib/wire.js' */
/** @typedef {'answer' | 'claim' | 'decline' | 'fail' | 'again' | 'close' | 'join'} Step */

const MOST_LISTED = 500;

/** The condition by which an agent's request for permission is known, as in `src/cli/approval`. */
export const PERMISSION = 'Only your own answer, in time, allows it.';

/** Set to an ask's id whenever it may have changed, or to `threadOf` it when the words in its thread may have. */
export const movedAsk = new Store('');

/** @param {{room: string, thread: number}} place */
export const threadOf = ({ room, thread }) => `${room} ${thread}`;

/** @param {Ask} one @param {Ask} other */
export const byDeadline = (one, other) => one.deadline.localeCompare(other.deadline);

/** The deadline has yet to settle it. @param {Ask} ask */
export const isRunning = ({ state }) => state === 'open' || state === 'owed';

/** The ball is back with the asker. @param {Ask} ask */
export const isReturned = ({ state }) => state === 'declined' || state === 'failed' || state === 'expired';

/** A request for permission that its agent will not take an answer to any more. @param {Ask} ask */
export const isPastAllowing = ({ condition, state, corrected }) =>
  condition === PERMISSION && (state === 'expired' || (state === 'owed' && Boolean(corrected)));

/**
 * Pending asks, the nearest deadline first.
 * @param {{room?: string}} filter
 * @returns {Promise<{asks: Ask[], more: boolean}>}
 */
export async function listAsks(filter) {
  /** @type {{asks: Ask[], more: boolean}} */
  const { asks, more } = await get('/v1/asks', { ...filter, limit: MOST_LISTED });
  return { asks: asks.sort(byDeadline), more };
}

/**
 * The steps that a member may take, the likeliest first.
 * @param {Ask} ask
 * @param {string | undefined} me
 * @param {boolean} [admin] The room's admin may close anyone's.
 * @returns {Step[]}
 */
export function stepsFor(ask, me, admin) {
  if (ask.state === 'closed' || ask.state === 'answered') return [];
  if (ask.creditor === me) return isReturned(ask) ? ['again', 'close'] : ['close'];
  return admin ? [...stepsOnAnothers(ask, me), 'close'] : stepsOnAnothers(ask, me);
}

/** @param {Ask} ask @param {string | undefined} me @returns {Step[]} */
function stepsOnAnothers(ask, me) {
  if (ask.state === 'open') return ['claim', 'answer'];
  if (ask.condition === PERMISSION) {
    if (ask.state !== 'owed' || ask.debtor !== me) return [];
    return isPastAllowing(ask) ? ['decline'] : ['answer', 'decline'];
  }
  if (ask.state === 'owed' && ask.debtor === me) return ['answer', 'decline', 'fail'];
  if (ask.state === 'expired' && (ask.debtor ?? me) === me) return ['answer'];
  return isReturned(ask) ? ['again'] : [];
}

/** @param {Ask} ask @param {Step} step @param {Record<string, unknown>} fields */
export const takeStep = (ask, step, fields) =>
  post(path`/v1/asks/${ask.id}/${step}`, fields).finally(() => movedAsk.set(ask.id));

/** Each holder's asks, whoever holds the most first. @param {Ask[]} asks */
export function byHolder(asks) {
  /** @type {Map<string, Ask[]>} */
  const held = new Map();
  for (const ask of asks) if (ask.ball) held.set(ask.ball, [...(held.get(ask.ball) ?? []), ask]);
  return new Map([...held].sort(([, one], [, other]) => other.length - one.length));
}
