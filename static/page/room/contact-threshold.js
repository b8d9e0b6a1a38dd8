// What stands in for the box in a chat or an inquiry that is pending or closed.

import { plaza } from '../lib/api.js';
import { t } from '../lib/i18n.js';
import { html } from '../lib/preact.js';
import { ContactSteps, isInvitation } from '../plaza/contact.js';
import { refreshRooms } from '../state/rooms.js';
import { Action } from '../ui/action.js';
import { Icon } from '../ui/icon.js';

/** @param {{contact: import('../plaza/wire.js').Contact, onChange: () => void}} props */
export default function ContactThreshold({ contact, onChange }) {
  const { status, name, listing_id } = contact;
  const state = isInvitation(contact) ? 'invited' : status === 'pending' || status === 'blocked' ? status : 'closed';
  const invite = () => plaza('invite', { name }).then(onChange).then(refreshRooms);
  return html`
    <div class="threshold">
      <${Icon} name=${status === 'pending' ? 'clock' : 'ban'} />
      <p>${t(`threshold.${state}`, { name })}</p>
      <div class="buttons">
        <${ContactSteps} contact=${contact} onChange=${onChange} />
        ${state === 'closed' && !listing_id && html`
          <${Action} label=${t('meet.invite')} title=${t('meet.invite.title', { name })} onSubmit=${invite}>
            <p>${t('meet.invite.about')}</p>
          <//>
        `}
      </div>
    </div>
  `;
}
