import { unresolved } from '../lib/api.js';
import { explain } from '../lib/explain.js';
import { t } from '../lib/i18n.js';
import { html } from '../lib/preact.js';
import { Store, useStore } from '../lib/store.js';

const SHOWN_MS = 5000;
const UNDOABLE_MS = 10_000;

const current = new Store(/** @type {{text: string, undo?: () => Promise<unknown>} | undefined} */ (undefined));
let timer = 0;

/** @param {string} text @param {() => Promise<unknown>} [undo] */
export function toast(text, undo) {
  current.set({ text, undo });
  clearTimeout(timer);
  timer = setTimeout(() => current.set(undefined), undo ? UNDOABLE_MS : SHOWN_MS);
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
  const { text, undo } = useStore(current) ?? {};
  const takeBack = attempt(async () => undo?.().then(() => current.set(undefined)));
  return html`
    <div class="toast-place" role="status">
      ${text && html`<p class="toast">${text}${undo && html`<button onClick=${takeBack}>${t('undo')}</button>`}</p>`}
    </div>
  `;
}
