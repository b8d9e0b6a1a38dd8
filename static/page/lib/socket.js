// The one WebSocket. It reconnects for as long as the page is open, and resumes each subscription where it stopped.

import { Store } from './store.js';

/**
 * @typedef {object} Follower
 * @property {() => number} after The last event that it has.
 * @property {(events: import('./wire.js').LogEvent[]) => void} onEvents
 * @property {() => void} onActivity
 * @property {() => void} onEnd The room can no longer be followed.
 */

const FIRST_RETRY_MS = 250;
const LONGEST_RETRY_MS = 5000;
/** Browsers hide pings, so a quiet socket is asked something, and given up if it stays quiet. */
const QUIET_MS = 20_000;

/** @type {Store<'idle' | 'live' | 'lost'>} */
export const connection = new Store(/** @type {'idle' | 'live' | 'lost'} */ ('idle'));

/** Set whenever the inbox may have something new. */
export const inboxHints = new Store(null);

/** @type {Map<string, Follower>} */
const followers = new Map();
/** @type {WebSocket | undefined} */
let socket;
let retryMs = FIRST_RETRY_MS;
let timer = 0;

/** @param {Record<string, unknown>} frame */
function send(frame) {
  if (socket?.readyState === WebSocket.OPEN) socket.send(JSON.stringify(frame));
}

/** The room doubles as the request's id, so that a refusal finds its follower. @param {string} room */
function subscribe(room) {
  const follower = followers.get(room);
  if (follower) send({ id: room, op: 'subscribe', room, after: follower.after(), html: true, activity: true });
}

/** @param {any} frame */
function receive(frame) {
  const room = frame.room ?? frame.id;
  const follower = followers.get(room);
  if (frame.type === 'inbox') inboxHints.set(null);
  else if (frame.type === 'events') follower?.onEvents(frame.events);
  else if (frame.type === 'activity' || frame.ok) follower?.onActivity();
  else if (frame.error?.retry_after_secs) setTimeout(subscribe, frame.error.retry_after_secs * 1000, room);
  else if (frame.error) follower?.onEnd();
}

/** @param {number} ms @param {() => void} step */
function next(ms, step) {
  clearTimeout(timer);
  timer = setTimeout(step, ms);
}

export function disconnect() {
  clearTimeout(timer);
  if (!socket) return;
  socket.onopen = socket.onmessage = socket.onclose = null;
  socket.close();
  socket = undefined;
}

/** @param {boolean} signedIn Signed out, the socket can only watch public rooms. */
export function connect(signedIn) {
  const retry = () => {
    disconnect();
    next(retryMs * (0.5 + Math.random()), () => connect(signedIn));
    retryMs = Math.min(retryMs * 2, LONGEST_RETRY_MS);
    connection.set('lost');
  };
  const heard = () =>
    next(QUIET_MS, () => {
      send({ id: 0, op: 'rooms', limit: 1 });
      next(QUIET_MS, retry);
    });

  disconnect();
  socket = new WebSocket(`${location.origin.replace('http', 'ws')}/v1/ws${signedIn ? '' : '?watch=true'}`);
  next(QUIET_MS, retry);
  socket.onclose = retry;
  socket.onopen = () => {
    heard();
    retryMs = FIRST_RETRY_MS;
    for (const room of followers.keys()) subscribe(room);
    connection.set('live');
  };
  socket.onmessage = ({ data }) => {
    heard();
    receive(JSON.parse(data));
  };
}

/**
 * @param {string} room
 * @param {Follower} follower
 * @returns {() => void} Stops following.
 */
export function follow(room, follower) {
  followers.set(room, follower);
  subscribe(room);
  return () => {
    if (followers.get(room) !== follower) return;
    followers.delete(room);
    send({ id: 0, op: 'unsubscribe', room });
  };
}
