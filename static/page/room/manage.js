// What a member, or the admin, can do to a room. Each is a small form in a dialog.

import { inRoom } from '../compose/draft.js';
import { path } from '../lib/api.js';
import { t } from '../lib/i18n.js';
import { html, useState } from '../lib/preact.js';
import { go } from '../lib/router.js';
import { changeRooms, isChannel, isContact } from '../state/rooms.js';
import { myName } from '../state/session.js';
import { Dialog, Field, Form } from '../ui/form.js';
import { Icon } from '../ui/icon.js';
import { Section } from '../ui/parts.js';
import { WhatLeavingEnds } from './leaving.js';

/** @import { OpenRoom } from './use-room.js' */

/**
 * @typedef {object} Change
 * @property {'invitations' | 'topic' | 'rename' | 'admins' | 'removals' | 'archive' | 'leave'} route
 * @property {string} icon
 * @property {(room: OpenRoom) => boolean} offered
 * @property {(room: OpenRoom) => import('../lib/preact.js').Children} [fields]
 * @property {boolean} [danger]
 * @property {import('../lib/i18n.js').Meanings} [meanings]
 */

/** @param {OpenRoom} room */
const forAdmin = (room) => room.admin && !room.info.archived && !isContact(room.info);

/** @param {OpenRoom} room */
const others = (room) => room.members.filter(({ name }) => name !== myName());

/** @param {OpenRoom} room */
const promotable = (room) => room.members.filter(({ admin }) => !admin);

/** @param {{name: string}[]} members */
const oneOf = (members) => html`
  <${Field} as="select" label=${t('name')} name="name">
    ${members.map(({ name }) => html`<option key=${name}>${name}</option>`)}
  <//>
`;

/** @type {Change[]} */
const CHANGES = [
  {
    route: 'invitations',
    icon: 'user-plus',
    offered: (room) => room.writable && (forAdmin(room) || isChannel(room.info) || room.info.kind === 'group'),
    fields: () => html`<${Field} label=${t('name')} name="name" required autocomplete="off" />`,
  },
  {
    route: 'topic',
    icon: 'pencil',
    offered: forAdmin,
    fields: (room) => html`<${Field} label=${t('rooms.topic')} name="topic" defaultValue=${room.info.topic} />`,
  },
  {
    route: 'rename',
    icon: 'hash',
    meanings: { limit_reached: 'rename.tooOften' },
    offered: (room) => forAdmin(room) && isChannel(room.info),
    fields: () => html`
      <${Field} label=${t('rename.to')} hint=${t('name.hint')} name="to" required autocomplete="off" />
    `,
  },
  {
    route: 'admins',
    icon: 'shield-check',
    meanings: { bad_input: 'manage.admins.gone' },
    offered: (room) => forAdmin(room) && !room.info.direct && promotable(room).length > 0,
    fields: (room) => oneOf(promotable(room)),
  },
  {
    route: 'removals',
    icon: 'x',
    offered: (room) => forAdmin(room) && others(room).length > 0,
    danger: true,
    fields: (room) => oneOf(others(room)),
  },
  { route: 'archive', icon: 'archive', offered: forAdmin, danger: true },
  { route: 'leave', icon: 'log-out', offered: (room) => room.info.standing === 'member', danger: true },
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

  const possible = CHANGES.filter(({ offered }) => offered(room));
  return possible.length > 0 && html`
    <${Section} title=${t('manage.title')}>
      ${possible.map((one) => html`
        <button key=${one.route} class="entry" onClick=${() => setChange(one)}>
          <${Icon} name=${one.icon} />${t(`manage.${one.route}`)}
        </button>
      `)}
    <//>
    ${change && html`
      <${Dialog} title=${t(`manage.${change.route}`)} onClose=${close}>
        <${Form}
          action=${t(`manage.${change.route}.submit`)} danger=${change.danger} meanings=${change.meanings}
          draft=${change.danger ? undefined : inRoom(room.name, change.route)} onSubmit=${submit(change)}
        >
          ${change.route === 'leave'
            ? html`<${WhatLeavingEnds} name=${room.name} />`
            : html`<p>${t(`manage.${change.route}.about`)}</p>`}
          ${change.fields?.(room)}
        <//>
      <//>
    `}
  `;
}
