// Asking first. Whatever cannot be undone goes through `Action`.

import { withQuery } from '../lib/api.js';
import { html, useState } from '../lib/preact.js';
import { address, go } from '../lib/router.js';
import { myName } from '../state/session.js';
import { Dialog, Form } from './form.js';
import { Icon, IconButton } from './icon.js';

/**
 * @typedef {object} ActionProps
 * @property {string} label
 * @property {string} [title] Of the dialog.
 * @property {string} [action] Its button.
 * @property {string} [icon]
 * @property {boolean} [compact] The button shows only its icon.
 * @property {string} [look]
 * @property {string} [draft] Names what is typed in it, where its title does not tell it from others.
 * @property {boolean} [danger]
 * @property {import('../lib/i18n.js').Meanings} [meanings]
 * @property {import('./form.js').Submit} onSubmit
 * @property {import('../lib/preact.js').Children} children
 */

export const signInHref = () => withQuery('/sign-in', { next: address.value.pathname + address.value.search });

/** A button that opens a form in a dialog, or first signs the reader in. @param {ActionProps} props */
export function Action({ label, title = label, action = label, icon, compact, look = '', onSubmit, ...form }) {
  const [open, setOpen] = useState(false);
  const close = () => setOpen(false);
  const press = () => (myName() ? setOpen(true) : go(signInHref()));
  /** @type {typeof onSubmit} */
  const submit = (...written) => onSubmit(...written).then(close);
  return html`
    ${compact
      ? html`<${IconButton} icon=${icon} label=${title} onClick=${press} />`
      : html`
          <button type="button" class="button ${look}" onClick=${press}>
            ${icon && html`<${Icon} name=${icon} />`}${label}
          </button>
        `}
    ${open && html`
      <${Dialog} title=${title} onClose=${close}>
        <${Form} action=${action} draft=${title} onSubmit=${submit} ...${form} />
      <//>
    `}
  `;
}
