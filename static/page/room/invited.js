// Who is invited to a room, and has not yet decided.

import { get, path, post } from '../lib/api.js';
import { useLoad } from '../lib/hooks.js';
import { t } from '../lib/i18n.js';
import { html, useLayoutEffect } from '../lib/preact.js';
import { isContact } from '../state/rooms.js';
import { Action } from '../ui/action.js';
import { Avatar, Name } from '../ui/avatar.js';
import { Section } from '../ui/parts.js';
import { changesRoom } from './use-room.js';

/** @param {{room: import('./use-room.js').OpenRoom}} props */
export function Invited({ room }) {
  const url = path`/v1/rooms/${room.name}`;
  /** @type {{value?: {members: import('../lib/wire.js').Member[], more: boolean}, reload: () => void}} */
  const { value, reload } = useLoad(() => get(`${url}/members`, { invited: true }), [url]);
  useLayoutEffect(() => room.feed.batches.watch((batch) => batch.some(changesRoom) && reload()), [reload]);
  return value && html`
    <${Section} title=${t('room.invitees')} count=${value.more ? `${value.members.length}+` : value.members.length}>
      <ul>
        ${value.members.map(({ name, kind }) => html`
          <li key=${name} class="member">
            <${Avatar} name=${name} kind=${kind} />
            <div><p><strong class="clip"><${Name} name=${name} /></strong></p></div>
            ${room.admin && !isContact(room.info) && html`
              <${Action}
                compact icon="x" label=${t('revoke')} title=${t('room.uninvite', { name })} danger
                onSubmit=${() => post(`${url}/removals`, { name })}
              />
            `}
          </li>
        `)}
      </ul>
    <//>
  `;
}
