import { get } from '../lib/api.js';
import { size } from '../lib/format.js';
import { useLoad } from '../lib/hooks.js';
import { t } from '../lib/i18n.js';
import { html } from '../lib/preact.js';
import { Loaded } from '../ui/parts.js';

const PARTS = /** @type {const} */ (['log', 'file', 'search', 'total']);

/** @param {Record<string, number>} use */
const sizes = (use) => html`
  <ul class="list">
    ${PARTS.map((part) => html`
      <li><span class="grow">${t(`storage.${part}`)}</span><strong>${size(use[`${part}_bytes`])}</strong></li>
    `)}
  </ul>
  <p class="hint">${t('storage.about')}</p>
`;

export const Storage = () => html`
  <div class="section"><${Loaded} from=${useLoad(() => get('/v1/admin/storage'), [])}>${sizes}<//></div>
`;
