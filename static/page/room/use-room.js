// All that an open room shows besides its log, kept fresh by its feed.

import { listAsks, movedAsk } from '../asks/model.js';
import { get, path } from '../lib/api.js';
import { useLoad } from '../lib/hooks.js';
import { useLayoutEffect } from '../lib/preact.js';
import { useStore } from '../lib/store.js';
import { loadMembers } from '../state/people.js';
import { findRoom, refreshRooms, rooms } from '../state/rooms.js';
import { myName } from '../state/session.js';

/** @import { Activity, Room } from '../lib/wire.js' */
/** @typedef {ReturnType<typeof useRoom>} OpenRoom */

/** Presence is not pushed. */
const PRESENCE_POLL_MS = 10_000;
const ROOM_CHANGES = ['join', 'leave', 'remove', 'topic', 'archive'];

/** @type {Activity} */
const NO_ACTIVITY = { floors: [], typing: [], held: [], leases: [] };

/** @param {import('./feed.js').Feed} feed */
export function useRoom(feed) {
  const { room: name } = feed;
  const members = useLoad(() => loadMembers(name), [feed], { everyMs: PRESENCE_POLL_MS });
  const activity = useLoad(() => /** @type {Promise<Activity>} */ (get(path`/v1/rooms/${name}/activity`)), [feed]);
  const pending = useLoad(() => listAsks({ room: name }), [feed]);
  useStore(rooms);

  useLayoutEffect(() => {
    if (!findRoom(name)) refreshRooms();
    const stops = [
      feed.activityHints.watch(activity.reload),
      movedAsk.watch(pending.reload),
      feed.batches.watch((batch) => {
        if (!batch.some(({ kind }) => ROOM_CHANGES.includes(kind))) return;
        members.reload();
        refreshRooms();
      }),
    ];
    return () => stops.forEach((stop) => stop());
  }, [feed]);

  /** @type {Room} */
  const info = findRoom(name) ?? { name, visibility: 'public' };
  return {
    name,
    feed,
    info,
    writable: info.standing === 'member' && !info.archived,
    admin: Boolean(members.value?.members.some((member) => member.admin && member.name === myName())),
    members: members.value?.members ?? [],
    moreMembers: Boolean(members.value?.more),
    activity: { ...NO_ACTIVITY, ...activity.value },
    pending: pending.value?.asks ?? [],
  };
}

/** Leaves out what has lapsed, of which the hub says nothing. @param {Activity} activity @param {number} now */
export function inForce({ floors, typing, held, leases }, now) {
  const lasts = (/** @type {{until: string}} */ { until }) => Date.parse(until) > now;
  return { floors: floors.filter(lasts), typing: typing.filter(lasts), held, leases: leases.filter(lasts) };
}
