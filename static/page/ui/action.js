// Asking first. Whatever cannot be undone goes through `Action`.

import { newKey, withQuery } from '../lib/api.js';
import { html, useMemo, useState } from '../lib/preact.js';
import { address, go } from '../lib/router.js';
import { myName } from '../state/session.js';
import { Dialog, Form, ignoreRepeat } from './form.js';
import { Icon } from './icon.js';

/**
 * @typedef {object} ActionProps
 * @property {string} label
 * @property {string} [title] Of the dialog.
 * @property {string} [action] Its button.
 * @property {string} [icon]
 * @property {string} [look]
 * @property {boolean} [danger]
 * @property {import('../lib/i18n.js').Meanings} [meanings]
 * @property {(fields: Record<string, string>, key: string) => Promise<unknown>} onSubmit `key` makes a retry safe.
 * @property {import('../lib/preact.js').Children} children
 */

export const signInHref = () => withQuery('/sign-in', { next: address.value.pathname + address.value.search });

/** A button that opens a form in a dialog, or first signs the reader in. @param {ActionProps} props */
export function Action({ label, title = label, action = label, icon, look = '', onSubmit, ...form }) {
  const [open, setOpen] = useState(false);
  const key = useMemo(newKey, [open]);
  const close = () => setOpen(false);
  /** @param {Record<string, string>} fields */
  const submit = (fields) => onSubmit(fields, key).then(close);
  return html`
    <button
      type="button" class="button ${look}" onClickCapture=${ignoreRepeat}
      onClick=${() => (myName() ? setOpen(true) : go(signInHref()))}
    >
      ${icon && html`<${Icon} name=${icon} />`}${label}
    </button>
    ${open && html`
      <${Dialog} title=${title} onClose=${close}><${Form} action=${action} onSubmit=${submit} ...${form} /><//>
    `}
  `;
}
