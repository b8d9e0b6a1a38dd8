// What the three parts of /messages share: their tabs, and the master stop.

import { get, post } from '../lib/api.js';
import { useLoad } from '../lib/hooks.js';
import { t } from '../lib/i18n.js';
import { classes, html } from '../lib/preact.js';
import { Tabs } from '../plaza/browse.js';
import { View } from '../shell/view.js';
import { Icon } from '../ui/icon.js';
import { attempt } from '../ui/toast.js';

/** @import { Children } from '../lib/preact.js' */
/** @import { OwnedAgent } from '../plaza/wire.js' */

const POLL_MS = 10_000;
const TABS = /** @type {const} */ ([
  ['/messages', 'chats'],
  ['/messages/agents', 'agents'],
  ['/messages/record', 'record'],
]);

export const useOwned = () =>
  useLoad(() => /** @type {Promise<{master_stop: boolean, agents: OwnedAgent[]}>} */ (get('/v1/owner/agents')), [], {
    everyMs: POLL_MS,
  });

/**
 * It takes one press and no dialog: it is for a hurry, and can be undone.
 * @param {{stopped: boolean, onChange: () => void}} props
 */
function MasterStop({ stopped, onChange }) {
  const toggle = attempt(() => post('/v1/owner/stop', { stopped: !stopped }).then(onChange));
  return html`
    <section class=${classes('master-stop', stopped && 'stopped')} aria-label=${t('stop.title')}>
      <${Icon} name="octagon-pause" />
      <div class="grow" role="status">
        <h2>${t(stopped ? 'stop.on' : 'stop.title')}</h2>
        <p>${t(stopped ? 'stop.on.about' : 'stop.about')} ${t('stop.limit')}</p>
      </div>
      <button class=${classes('button', !stopped && 'danger')} onClick=${toggle}>
        ${t(stopped ? 'stop.lift' : 'stop.submit')}
      </button>
    </section>
  `;
}

/** @param {{tab: string, owned: ReturnType<typeof useOwned>, children: Children}} props */
export function MessagesFrame({ tab, owned: { value, reload }, children }) {
  const links = TABS.map(([href, name]) => [href, t(`messages.${name}`), name === tab]);
  return html`
    <${View} title=${t('messages.title')} icon="messages-square">
      <${Tabs} label=${t('messages.title')} links=${links} />
      ${value && (value.master_stop || value.agents.length > 0) && html`
        <${MasterStop} stopped=${value.master_stop} onChange=${reload} />
      `}
      ${children}
    <//>
  `;
}
