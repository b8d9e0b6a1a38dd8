// All that an open room shows besides its log, kept fresh by its feed.

import { listAsks, movedAsk } from '../asks/model.js';
import { get, path, plaza } from '../lib/api.js';
import { isUnderWay } from '../lib/contact-status.js';
import { useLoad } from '../lib/hooks.js';
import { useLayoutEffect } from '../lib/preact.js';
import { useStore } from '../lib/store.js';
import { adminIn, isAdminOf, loadMembers } from '../state/people.js';
import { findRoom, isContact, refreshRooms, roomByName, rooms } from '../state/rooms.js';
import { lasts, working } from '../state/work.js';

/** @import { Activity, Member } from '../lib/wire.js' */
/** @typedef {ReturnType<typeof useRoom>} OpenRoom */

/** Presence is not pushed. */
const PRESENCE_POLL_MS = 10_000;
const ROOM_CHANGES = [
  'join', 'leave', 'invite', 'decline_invitation', 'remove', 'topic', 'archive', 'pause', 'resume', 'add', 'promote',
];

/** @param {import('../lib/wire.js').LogEvent} event */
export const changesRoom = ({ kind }) => ROOM_CHANGES.includes(kind);

/** @type {Activity} */
const NO_ACTIVITY = { floors: [], typing: [], held: [], leases: [] };

/** @param {import('./feed.js').Feed} feed */
export function useRoom(feed) {
  const { room: name } = feed;
  const members = useLoad(() => loadMembers(name), [feed], { everyMs: PRESENCE_POLL_MS });
  const activity = useLoad(() => /** @type {Promise<Activity>} */ (get(path`/v1/rooms/${name}/activity`)), [feed]);
  const pending = useLoad(() => listAsks({ room: name }), [feed]);
  const atWork = useStore(working);
  useStore(rooms);
  useStore(adminIn);
  const info = roomByName(name);
  /** @type {{value?: import('../plaza/wire.js').Contact, error?: unknown, reload: () => void}} */
  const contact = useLoad(async () => (isContact(info) ? plaza('open', { connection_id: name }) : undefined), [feed]);

  useLayoutEffect(() => {
    if (!findRoom(name)) refreshRooms();
    const stops = [
      feed.activityHints.watch(activity.reload),
      movedAsk.watch(pending.reload),
      feed.batches.watch((batch) => {
        if (!batch.some(changesRoom)) return;
        members.reload();
        contact.reload();
        refreshRooms();
      }),
    ];
    return () => stops.forEach((stop) => stop());
  }, [feed]);

  // If its state cannot be had, the hub will judge what is sent.
  const agreed = !isContact(info) || (contact.value ? isUnderWay(contact.value.status) : Boolean(contact.error));
  /** The page's poll is fresher, but covers only the reader's own rooms. @param {Member} member @returns {Member} */
  function withWork(member) {
    const work = info.standing === 'member' ? atWork.get(member.name) : member.work;
    return { ...member, work: work && lasts(work) ? work : undefined };
  }
  return {
    name,
    feed,
    info,
    contact,
    writable: info.standing === 'member' && !info.archived && agreed,
    admin: isAdminOf(info),
    members: members.value?.members.map(withWork) ?? [],
    moreMembers: Boolean(members.value?.more),
    activity: { ...NO_ACTIVITY, ...activity.value },
    pending: pending.value?.asks ?? [],
  };
}

/** Leaves out what has lapsed, of which the hub says nothing. @param {Activity} activity @param {number} now */
export function inForce({ floors, typing, held, leases }, now) {
  const holds = (/** @type {{until: string}} */ { until }) => Date.parse(until) > now;
  return { floors: floors.filter(holds), typing: typing.filter(holds), held, leases: leases.filter(holds) };
}
