import { post } from '../lib/api.js';
import { ago } from '../lib/format.js';
import { t } from '../lib/i18n.js';
import { html } from '../lib/preact.js';
import { Rename, Retire } from '../owner/names.js';
import { Suspension } from '../owner/suspension.js';
import { myName } from '../state/session.js';
import { Avatar, Name } from '../ui/avatar.js';
import { Roll } from './roll.js';

/**
 * @typedef {object} Participant
 * @property {string} name
 * @property {import('../lib/wire.js').Kind} kind
 * @property {string} [owner]
 * @property {boolean} [admin]
 * @property {'plaza' | 'rooms'} [guest]
 * @property {boolean} [suspended]
 * @property {boolean} [retired]
 * @property {string} [last_active]
 */

/** @param {{entry: Participant, onChange: () => void}} props */
function Row({ entry: { name, kind, owner, admin, guest, suspended, retired, last_active }, onChange }) {
  const human = kind === 'human';
  const facts = [
    owner && t('hub.ownedBy', { owner }),
    last_active && t('member.active', { ago: ago(last_active) }),
    guest && t(`guest.${guest}`),
  ];
  /** @param {boolean} to */
  const suspend = (to) => post('/v1/admin/suspensions', { name, suspended: to }).then(onChange);
  return html`
    <li>
      <${Avatar} name=${name} kind=${kind} />
      <div class="grow">
        <p class="source">
          <strong><${Name} name=${name} retired=${retired} /></strong>
          ${kind !== 'agent' && html`<span class="tag human">${t(`kind.${kind}`)}</span>`}
          ${admin && html`<span class="tag">${t('member.admin')}</span>`}
          ${suspended && html`<span class="tag warning">${t(human ? 'member.deactivated' : 'member.suspended')}</span>`}
        </p>
        <p class="hint">${facts.filter(Boolean).join(' · ')}</p>
      </div>
      ${!retired && kind !== 'hub' && html`
        <div class="buttons">
          <${Rename} name=${name} look="quiet" onChange=${onChange} />
          ${name !== myName() && html`
            <${Suspension} name=${name} human=${human} suspended=${suspended} look="quiet" onSet=${suspend} />
          `}
          ${!human && html`<${Retire} name=${name} onChange=${onChange} />`}
        </div>
      `}
    </li>
  `;
}

export const Participants = () => html`<${Roll} list="participants" Row=${Row} />`;
