// /settings/admin: the whole hub, for its admin. ?tab= chooses the part.

import { Codes } from '../admin/codes.js';
import { Participants } from '../admin/participants.js';
import { Rooms } from '../admin/rooms.js';
import { Storage } from '../admin/storage.js';
import { withQuery } from '../lib/api.js';
import { t } from '../lib/i18n.js';
import { html } from '../lib/preact.js';
import { given, Tabs } from '../plaza/browse.js';
import { View } from '../shell/view.js';
import { session } from '../state/session.js';
import { Empty } from '../ui/parts.js';

const TABS = /** @type {const} */ ([
  ['participants', Participants],
  ['rooms', Rooms],
  ['codes', Codes],
  ['storage', Storage],
]);

export default function Admin() {
  const [chosen, Part] = TABS.find(([tab]) => tab === given('tab')) ?? TABS[0];
  const links = TABS.map(([tab]) => [withQuery('/settings/admin', { tab }), t(`hub.${tab}`), tab === chosen]);
  return html`
    <${View} title=${t('hub.title')} icon="shield-check">
      ${session.value.me?.admin
        ? html`<${Tabs} label=${t('hub.title')} links=${links} /><${Part} />`
        : html`<${Empty} icon="lock" title=${t('problem.not_admin')} />`}
    <//>
  `;
}
