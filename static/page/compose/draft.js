// Unsent text, kept in this browser so that it survives a reload.

import { newKey } from '../lib/api.js';
import { useMemo } from '../lib/preact.js';
import { recall, remember } from '../lib/storage.js';
import { Store, useStore } from '../lib/store.js';
import { findRoom } from '../state/rooms.js';
import { myName } from '../state/session.js';

/**
 * @typedef {object} Draft
 * @property {string} text
 * @property {import('../lib/wire.js').Attachment[]} files
 * @property {string} key The retry key. It lasts until the next edit, so sending again after a failure posts once.
 * @property {number} [seen] For notes: the version that it is a change of.
 */

/** @param {string} room @param {string} place Which box in the room it is. @param {string} [initial] */
export function useDraft(room, place, initial = '') {
  // The id outlasts a rename.
  const name = useMemo(() => `draft:${myName()}:${findRoom(room)?.id ?? room}:${place}`, [room, place]);
  const store = useMemo(
    () => new Store(recall(name, /** @type {Draft} */ ({ text: initial, files: [], key: newKey() }))),
    [name],
  );

  return {
    ...useStore(store),
    /** @param {(draft: Draft) => Partial<Draft>} change */
    edit(change) {
      const draft = { ...store.value, ...change(store.value), key: newKey() };
      remember(name, draft.text || draft.files.length ? draft : undefined);
      store.set(draft);
    },
  };
}
