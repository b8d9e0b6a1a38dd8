// What a member, or the admin, can do to a room. Each is a small form in a dialog.

import { path } from '../lib/api.js';
import { t } from '../lib/i18n.js';
import { html, useState } from '../lib/preact.js';
import { go } from '../lib/router.js';
import { changeRooms, isChannel, isContact } from '../state/rooms.js';
import { myName } from '../state/session.js';
import { Dialog, Field, Form } from '../ui/form.js';
import { Icon } from '../ui/icon.js';
import { Section } from '../ui/parts.js';

/** @import { OpenRoom } from './use-room.js' */

/**
 * @typedef {object} Change
 * @property {'invitations' | 'topic' | 'removals' | 'archive' | 'leave'} route
 * @property {string} icon
 * @property {(room: OpenRoom) => boolean} offered
 * @property {(room: OpenRoom) => import('../lib/preact.js').Children} [fields]
 * @property {boolean} [danger]
 */

/** @param {OpenRoom} room */
const forAdmin = (room) => room.writable && room.admin && !isContact(room.info);

/** @type {Change[]} */
const CHANGES = [
  {
    route: 'invitations',
    icon: 'user-plus',
    offered: (room) => forAdmin(room) || (room.writable && (isChannel(room.info) || room.info.kind === 'group')),
    fields: () => html`<${Field} label=${t('name')} name="name" required autocomplete="off" />`,
  },
  {
    route: 'topic',
    icon: 'pencil',
    offered: forAdmin,
    fields: (room) => html`<${Field} label=${t('rooms.topic')} name="topic" defaultValue=${room.info.topic} />`,
  },
  {
    route: 'removals',
    icon: 'x',
    offered: (room) => forAdmin(room) && room.members.length > 1,
    danger: true,
    fields: (room) => html`
      <${Field} as="select" label=${t('name')} name="name">
        ${room.members.map(({ name }) => name !== myName() && html`<option key=${name}>${name}</option>`)}
      <//>
    `,
  },
  { route: 'archive', icon: 'archive', offered: forAdmin, danger: true },
  { route: 'leave', icon: 'log-out', offered: () => true, danger: true },
];

/** @param {{room: OpenRoom}} props */
export function Manage({ room }) {
  const [change, setChange] = useState(/** @type {Change | undefined} */ (undefined));
  const close = () => setChange(undefined);

  /** @param {Change} chosen */
  const submit = ({ route }) => async (/** @type {Record<string, string>} */ fields) => {
    await changeRooms(path`/v1/rooms/${room.name}/${route}`, fields);
    close();
    if (route === 'leave') go('/rooms');
  };

  return html`
    <${Section} title=${t('manage.title')}>
      ${CHANGES.filter(({ offered }) => offered(room)).map((one) => html`
        <button key=${one.route} class="entry" onClick=${() => setChange(one)}>
          <${Icon} name=${one.icon} />${t(`manage.${one.route}`)}
        </button>
      `)}
    <//>
    ${change && html`
      <${Dialog} title=${t(`manage.${change.route}`)} onClose=${close}>
        <${Form} action=${t(`manage.${change.route}.submit`)} danger=${change.danger} onSubmit=${submit(change)}>
          <p>${t(`manage.${change.route}.about`)}</p>
          ${change.fields?.(room)}
        <//>
      <//>
    `}
  `;
}
