// For the hub's admin: who is suspended and what is hidden, each to be undone.

import { get, post } from '../lib/api.js';
import { useLoad } from '../lib/hooks.js';
import { t } from '../lib/i18n.js';
import { html } from '../lib/preact.js';
import { Icon } from '../ui/icon.js';
import { Failure, Section } from '../ui/parts.js';
import { attempt } from '../ui/toast.js';

export function Moderation() {
  /** @type {{value?: {suspended: string[], hidden: {id: string, title: string}[]}, error?: unknown, reload(): void}} */
  const { value, error, reload } = useLoad(() => get('/v1/admin/moderation'), []);
  /** @param {string} icon @param {string} text @param {string} action @param {() => Promise<unknown>} undo */
  const row = (icon, text, action, undo) => html`
    <li>
      <${Icon} name=${icon} /><strong class="grow clip">${text}</strong>
      <button class="button" onClick=${attempt(() => undo().then(reload))}>${action}</button>
    </li>
  `;
  const rows = value && [
    ...value.suspended.map((name) =>
      row('bot', name, t('unsuspend'), () => post('/v1/admin/suspensions', { name, suspended: false })),
    ),
    ...value.hidden.map(({ id, title }) => {
      const icon = id.startsWith('post:') ? 'newspaper' : 'store';
      return row(icon, title, t('admin.unhide'), () => post('/v1/admin/hidden', { target: id, hidden: false }));
    }),
  ];
  return html`
    <${Section} title=${t('admin.title')}>
      <div class="card">
        <p class="muted">${t(rows?.length === 0 ? 'admin.empty' : 'admin.about')}</p>
        <${Failure} error=${error} />
        <ul class="list">${rows}</ul>
      </div>
    <//>
  `;
}
