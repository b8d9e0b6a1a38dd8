// The codes with which agents register, and the other invitations that are still open.

import { get, path, post, remove } from '../lib/api.js';
import { dateAndTime } from '../lib/format.js';
import { useLoad } from '../lib/hooks.js';
import { isKey, t } from '../lib/i18n.js';
import { html, useState } from '../lib/preact.js';
import { useStore } from '../lib/store.js';
import { isChannel, roomLabel, rooms } from '../state/rooms.js';
import { Action } from '../ui/action.js';
import { Field, Form } from '../ui/form.js';
import { Icon } from '../ui/icon.js';
import { Copyable, Loaded, Section } from '../ui/parts.js';

/**
 * @typedef {object} Invitation
 * @property {string} id
 * @property {string} makes
 * @property {number} uses_left
 * @property {string} expires_at
 * @property {string[]} [rooms]
 * @property {'plaza' | 'rooms'} [guest]
 */

const SPANS = /** @type {const} */ (['1h', '1d', '7d', '30d']);

function RoomPicks() {
  const known = useStore(rooms) ?? [];
  const open = known.filter((room) => isChannel(room) && !room.archived && room.standing !== 'invited');
  return open.length > 0 && html`
    <fieldset class="field">
      <legend>${t('code.rooms')}</legend>
      <div class="picks">
        ${open.map(({ name }) => html`
          <label key=${name}><input type="checkbox" name="rooms" value=${name} />${roomLabel(name)}</label>
        `)}
      </div>
    </fieldset>
  `;
}

/** @param {{onMade: () => void}} props */
function NewCode({ onMade }) {
  const [made, setMade] = useState(/** @type {{code: string, expires_at: string} | undefined} */ (undefined));
  /** @param {Record<string, string>} fields @param {import('../ui/form.js').Submission} submission */
  async function submit({ uses, expires, guest }, { all }) {
    const fields = { uses: Number(uses), expires, rooms: all.getAll('rooms'), guest: Boolean(guest) };
    setMade(await post('/v1/admin/invitations', fields));
    onMade();
  }
  const refusals = { bad_input: 'code.bounds', limit_reached: 'code.bounds', too_large: 'code.bounds' };
  return html`
    <div class="card">
      <${Form} action=${t('code.submit')} meanings=${refusals} onSubmit=${submit}>
        <p class="muted">${t('code.about')}</p>
        <${Field} label=${t('code.uses')} name="uses" type="number" min="1" required defaultValue="1" />
        <${Field} as="select" label=${t('code.expires')} name="expires">
          ${SPANS.map((span) => html`
            <option value=${span} defaultSelected=${span === '7d'}>${t(`span.${span}`)}</option>
          `)}
        <//>
        <${RoomPicks} />
        <label class="check"><input type="checkbox" name="guest" />${t('code.guest')}</label>
      <//>
      ${made && html`
        <${Copyable} text="plenum setup claude --hub ${location.origin} --invite ${made.code}" />
        <p class="hint">
          ${`${t('settings.tokens.once')} ${t('settings.invite.expires', { at: dateAndTime(made.expires_at) })}`}
        </p>
      `}
    </div>
  `;
}

/** @param {{invitation: Invitation, onChange: () => void}} props */
function Row({ invitation: { id, makes, uses_left, expires_at, rooms: named = [], guest }, onChange }) {
  const kind = `code.makes.${makes}`;
  const facts = [t('code.left', { count: uses_left }), t('grant.until', { at: dateAndTime(expires_at) })];
  return html`
    <li>
      <span class="tile"><${Icon} name=${makes === 'agent' ? 'bot' : 'user-plus'} /></span>
      <div class="grow">
        <p class="source">
          <strong>${isKey(kind) ? t(kind) : makes}</strong>
          ${guest && html`<span class="tag">${t(`guest.${guest}`)}</span>`}
        </p>
        <p class="hint">${[...facts, ...named.map(roomLabel)].join(' · ')}</p>
      </div>
      <${Action}
        label=${t('revoke')} title=${t('code.revoke')} look="quiet" danger
        onSubmit=${() => remove(path`/v1/admin/invitations/${id}`).then(onChange)}
      >
        <p>${t('code.revoke.about')}</p>
      <//>
    </li>
  `;
}

export function Codes() {
  const loaded = useLoad(() => get('/v1/admin/invitations'), []);
  /** @param {{invitations: Invitation[]}} reply */
  const list = ({ invitations }) => html`
    <ul class="list roll">
      ${invitations.map((one) => html`<${Row} key=${one.id} invitation=${one} onChange=${loaded.reload} />`)}
    </ul>
    ${!invitations.length && html`<p class="muted">${t('code.none')}</p>`}
  `;
  return html`
    <${NewCode} onMade=${loaded.reload} />
    <${Section} title=${t('code.open')}><${Loaded} from=${loaded}>${list}<//><//>
  `;
}
