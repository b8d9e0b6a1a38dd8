// Unsent text. A tab keeps what was typed in it, so that no other can overwrite that. The last draft of each box is
// also left for the tabs that have none, such as the next one to be opened.

import { recall, remember, rememberedKeys, watchOtherTabs } from './storage.js';
import { Store } from './store.js';

const SIGNED_OUT = 'signed-out';

/** @type {Map<string, unknown>} */
const own = new Map(recall('drafts', [], 'sessionStorage'));

/** Set to the key of each draft that changes. */
export const changedDraft = new Store('');

/** @param {string} key @returns {any} */
export const keptDraft = (key) => own.get(key) ?? recall(key, undefined);

/** @param {string} key @param {unknown} draft `undefined` forgets it. */
export function keepDraft(key, draft) {
  if (draft === undefined) own.delete(key);
  else own.set(key, draft);
  remember('drafts', [...own], 'sessionStorage');
  remember(key, draft);
  changedDraft.set(key);
}

/** @param {string} start */
export const draftsStarting = (start) =>
  [...new Set([...own.keys(), ...rememberedKeys()])].filter((key) => key.startsWith(start));

/** @param {string} start @param {string} newStart */
export function moveDrafts(start, newStart) {
  for (const key of draftsStarting(start)) {
    keepDraft(newStart + key.slice(start.length), keptDraft(key));
    keepDraft(key, undefined);
  }
}

const forgetAll = () => draftsStarting('draft:').forEach((key) => keepDraft(key, undefined));

/** In every tab. */
export function forgetDrafts() {
  forgetAll();
  remember(SIGNED_OUT, Date.now());
}

watchOtherTabs((key) => (key === SIGNED_OUT ? forgetAll() : changedDraft.set(key)));
addEventListener('pagehide', () => own.forEach((draft, key) => remember(key, draft)));
