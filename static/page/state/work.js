// Who is working or blocked, of the reader's agents and those in their rooms. It is not pushed.

import { get } from '../lib/api.js';
import { now } from '../lib/clock.js';
import { paced, poll } from '../lib/pace.js';
import { connection } from '../lib/socket.js';
import { noteFailure, Store } from '../lib/store.js';
import { myName, session } from './session.js';

/** @import { Work } from '../lib/wire.js' */

const POLL_MS = 2000;
const LAPSE_CHECK_MS = 1000;

/** By the agent's name. */
export const working = new Store(/** @type {Map<string, Work>} */ (new Map()));

/** Why the last poll failed, if it did. */
export const workFailure = new Store(/** @type {unknown} */ (undefined));

/** @param {Work} work */
export const lasts = (work) => Date.parse(work.until) > now();

/** @param {[string, Work][]} entries */
function show(entries) {
  const lasting = entries.filter(([, work]) => lasts(work));
  if (JSON.stringify(lasting) !== JSON.stringify([...working.value])) working.set(new Map(lasting));
}

async function load() {
  const me = myName();
  if (!me || connection.value !== 'live') return;
  /** @type {{agents: {name: string, work: Work}[]}} */
  const { agents } = await get('/v1/work');
  if (me === myName()) show(agents.map(({ name, work }) => [name, work]));
}

const refresh = paced(POLL_MS / 4, () => noteFailure(workFailure, load()));

export function startWork() {
  session.watch(() => show([]));
  connection.watch((state) => state === 'live' && refresh());
  poll(POLL_MS, refresh);
  poll(LAPSE_CHECK_MS, () => show([...working.value]));
}
