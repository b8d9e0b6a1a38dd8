// What one box holds, until it is sent.

import { newKey } from '../lib/api.js';
import { changedDraft, keepDraft, keptDraft } from '../lib/drafts.js';
import { useLayoutEffect, useMemo, useState } from '../lib/preact.js';
import { findRoom } from '../state/rooms.js';
import { draftKey } from '../state/session.js';

/**
 * @typedef {object} Words
 * @property {string} text
 * @property {import('../lib/wire.js').Attachment[]} files
 * @property {string} key The retry key. It lasts until the next edit, so sending again after a failure posts once.
 */

/** @typedef {Words & {outbox: Words[], seen?: number}} Draft `seen` is for notes: the version that it changes. */

/** Names a draft in a room, by the id that outlasts a rename. @param {string} room @param {string | number} place */
export const inRoom = (room, place) => `${findRoom(room)?.id ?? room}:${place}`;

/** @param {string} name */
export const hasDraft = (name) => keptDraft(draftKey(name)) !== undefined;

/** An upload or a send may end after its box has gone, so each edit starts from what is kept. @param {string} name */
export function useDraft(name, initial = '') {
  const place = draftKey(name);
  const [, redraw] = useState({});
  useLayoutEffect(() => changedDraft.watch((changed) => changed === place && redraw({})), [place]);
  const key = useMemo(newKey, [place, hasDraft(name)]);
  /** @returns {Draft} */
  const current = () => ({ text: initial, files: [], outbox: [], key, ...keptDraft(place) });

  return {
    ...current(),
    current,
    forget: () => keepDraft(place, undefined),
    /** @param {(draft: Draft) => Partial<Draft>} change */
    edit(change) {
      const draft = { ...current(), key: newKey(), ...change(current()) };
      const isBlank = draft.text === initial && !draft.files.length && !draft.outbox.length && draft.seen === undefined;
      keepDraft(place, isBlank ? undefined : draft);
    },
  };
}
