// Unsent text, kept in this browser so that it survives a reload.

import { newKey } from '../lib/api.js';
import { useMemo } from '../lib/preact.js';
import { recall, remember } from '../lib/storage.js';
import { Store, useStore } from '../lib/store.js';
import { myName } from '../state/session.js';

/**
 * @typedef {object} Draft
 * @property {string} text
 * @property {import('../lib/wire.js').Attachment[]} files
 * @property {string} key The retry key. It lasts until the next edit, so sending again after a failure posts once.
 */

/** @param {string} place Which box it is. @param {string} [initial] */
export function useDraft(place, initial = '') {
  const name = `draft:${myName()}:${place}`;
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
