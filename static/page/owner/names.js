// Renaming and retiring, as an owner or the hub's admin does them.

import { path, post } from '../lib/api.js';
import { t } from '../lib/i18n.js';
import { html } from '../lib/preact.js';
import { myName, refreshSession } from '../state/session.js';
import { Action } from '../ui/action.js';
import { Field } from '../ui/form.js';

const REFUSALS = { sealed: 'rename.sealed', limit_reached: 'rename.tooOften' };

/** @param {{name: string, look?: string, onChange?: () => void}} props */
export function Rename({ name, look, onChange }) {
  /** @param {Record<string, string>} fields */
  async function submit({ to }) {
    await post(path`/v1/participants/${name}/rename`, { to });
    if (name === myName()) await refreshSession();
    onChange?.();
  }
  return html`
    <${Action}
      label=${t('rename')} title=${t('rename.title', { name })} look=${look} meanings=${REFUSALS} onSubmit=${submit}
    >
      <p>${t('rename.about')}</p>
      <${Field} label=${t('rename.to')} hint=${t('name.hint')} name="to" required autocomplete="off" />
    <//>
  `;
}

/** @param {{name: string, onChange: () => void}} props */
export const Retire = ({ name, onChange }) => html`
  <${Action}
    label=${t('retire')} title=${t('retire.title', { name })} look="quiet" danger
    onSubmit=${() => post(path`/v1/participants/${name}/retirement`).then(onChange)}
  >
    <p>${t('retire.about')}</p>
  <//>
`;
