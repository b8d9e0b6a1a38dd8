import { unresolved } from '../lib/api.js';
import { explain, t } from '../lib/i18n.js';
import { html } from '../lib/preact.js';
import { Store, useStore } from '../lib/store.js';

const SHOWN_MS = 5000;

const current = new Store('');
let timer = 0;

/** @param {string} text */
export function toast(text) {
  current.set(text);
  clearTimeout(timer);
  timer = setTimeout(() => current.set(''), SHOWN_MS);
}

unresolved.watch((names) => toast(t('compose.unresolved', { names: names.join(', ') })));

/** A handler for a button that has no place of its own to show a failure. @param {() => Promise<unknown>} work */
export const attempt = (work) => () => work().catch((error) => toast(explain(error)));

/** @param {string} text */
export async function copy(text) {
  try {
    await navigator.clipboard.writeText(text);
    toast(t('copy.done'));
  } catch {
    toast(t('copy.failed'));
  }
}

export function Toast() {
  const text = useStore(current);
  return html`<div class="toast-place" role="status">${text && html`<p class="toast">${text}</p>`}</div>`;
}
