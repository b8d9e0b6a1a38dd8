// What the three parts of /messages share: their tabs, and the stops.

import { get } from '../lib/api.js';
import { useLoad } from '../lib/hooks.js';
import { t } from '../lib/i18n.js';
import { html } from '../lib/preact.js';
import { Tabs } from '../plaza/browse.js';
import { View } from '../shell/view.js';
import { Stops } from './stops.js';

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

/** @param {{tab: string, owned: ReturnType<typeof useOwned>, children: Children}} props */
export function MessagesFrame({ tab, owned: { value, reload }, children }) {
  const links = TABS.map(([href, name]) => [href, t(`messages.${name}`), name === tab]);
  return html`
    <${View} title=${t('messages.title')} icon="messages-square">
      <${Tabs} label=${t('messages.title')} links=${links} />
      ${value && (value.master_stop || value.agents.length > 0) && html`
        <${Stops} stopped=${value.master_stop} agents=${value.agents} onChange=${reload} />
      `}
      ${children}
    <//>
  `;
}
