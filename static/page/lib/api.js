// The hub's operations over HTTP. The session's cookie authenticates them.

import { setHubTime } from './clock.js';
import { Store } from './store.js';

const TIMEOUT_MS = 30_000;

/** The mentions that last notified nobody, from whichever form they were sent. */
export const unresolved = new Store(/** @type {string[]} */ ([]));

/** A refusal by the hub, or `unreachable` if it never answered. */
export class Problem extends Error {
  /**
   * @param {{code: string, detail?: string, status?: number, retry_after_secs?: number}} document
   * @param {Record<string, unknown>} [sent] The fields of the request.
   */
  constructor({ code, detail, status = 0, retry_after_secs = 1 }, sent = {}) {
    super(detail ?? code);
    this.sent = sent;
    this.code = code;
    this.status = status;
    this.retryAfterSecs = retry_after_secs;
  }

  /** The same request may succeed later. A 500 is a fault, which may have changed something. */
  get passing() {
    return [0, 429, 502, 503, 504].includes(this.status);
  }
}

/** For a `catch` where the next refresh will try again. Faults in the page are not hidden. @param {unknown} error */
export function ignoreProblem(error) {
  if (!(error instanceof Problem)) throw error;
}

/**
 * A template tag that keeps each value within its path segment.
 * @param {TemplateStringsArray} parts
 * @param {...(string | number)} values
 */
export const path = (parts, ...values) => String.raw(parts, ...values.map(encodeURIComponent));

/**
 * @param {string} base
 * @param {Record<string, unknown>} fields Absent and empty ones are left out.
 */
export function withQuery(base, fields) {
  const given = Object.entries(fields).filter(([, value]) => (value ?? '') !== '');
  return given.length ? `${base}?${new URLSearchParams(given.map(([name, value]) => [name, String(value)]))}` : base;
}

/**
 * @param {string} url
 * @param {RequestInit} init
 * @param {Record<string, unknown>} [sent]
 * @returns {Promise<any>}
 */
async function call(url, init, sent) {
  let response, text;
  try {
    response = await fetch(url, { signal: AbortSignal.timeout(TIMEOUT_MS), cache: 'no-store', ...init });
    text = await response.text();
  } catch {
    throw new Problem({ code: 'unreachable' });
  }
  setHubTime(response.headers.get('Date'));
  const reply = response.headers.get('Content-Type')?.includes('json') ? JSON.parse(text) : {};
  const names = (reply.data ?? reply).unresolved;
  if (names) unresolved.set(names);
  if (response.ok) return reply;
  // The plaza's endpoint words the same refusals in its own way.
  const { error } = reply;
  const refusal = error?.code ? { ...error, code: error.code.toLowerCase(), detail: error.message } : reply;
  const retry_after_secs = Number(response.headers.get('Retry-After')) || undefined;
  throw new Problem({ code: 'unreachable', status: response.status, retry_after_secs, ...refusal }, sent);
}

/** @param {string} url @param {Record<string, unknown>} [query] */
export const get = (url, query = {}) => call(withQuery(url, query), {});

/** @param {string} url @param {Record<string, unknown>} [body] */
export const post = (url, body = {}) =>
  call(url, { method: 'POST', headers: { 'Content-Type': 'application/json' }, body: JSON.stringify(body) }, body);

/** One of the plaza's operations. @param {string} operation @param {Record<string, unknown>} [fields] */
export const plaza = async (operation, fields) => (await post('/api/agent-connect', { operation, ...fields })).data;

/** @param {string} url */
export const remove = (url) => call(url, { method: 'DELETE' });

/**
 * @param {string} room
 * @param {{after?: number, before?: number, thread?: number, limit?: number, history?: boolean}} range
 * @returns {Promise<import('./wire.js').Page>}
 */
export const read = (room, range) => get(path`/v1/rooms/${room}/events`, { ...range, html: true });

/** One event as it now stands, if there is one. @param {string} room @param {number} seq */
export const readOne = async (room, seq) =>
  (await read(room, { before: seq + 1, limit: 1 })).events.find((event) => event.seq === seq);

/**
 * @param {string} room
 * @param {File} file
 * @returns {Promise<import('./wire.js').Attachment>}
 */
export const upload = (room, file) =>
  call(withQuery(path`/v1/rooms/${room}/attachments`, { name: file.name }), {
    method: 'POST',
    body: file,
    signal: null,
  });

/** Makes a retry safe. `randomUUID` is missing on plain HTTP. */
export const newKey = () => crypto.getRandomValues(new Uint32Array(4)).join('-');
