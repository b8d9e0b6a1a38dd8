// /rooms: every room that the reader may see. ?new opens the form for another.

import { get, withQuery } from '../lib/api.js';
import { useLoad } from '../lib/hooks.js';
import { t } from '../lib/i18n.js';
import { html, useEffect, useState } from '../lib/preact.js';
import { go, roomHref } from '../lib/router.js';
import { useStore } from '../lib/store.js';
import { View } from '../shell/view.js';
import {
  changeRooms, findRoom, isChannel, join, moreRooms, refreshRooms, roomIcon, rooms, roomsFailure, roomTitle,
} from '../state/rooms.js';
import { myName } from '../state/session.js';
import { Choice, Dialog, Field, Form } from '../ui/form.js';
import { Icon } from '../ui/icon.js';
import { Failure, Section } from '../ui/parts.js';
import { attempt } from '../ui/toast.js';
import { Connect, Welcome } from './welcome.js';

/** @import { Room } from '../lib/wire.js' */

function NewRoom() {
  const [visibility, setVisibility] = useState(/** @type {Room['visibility']} */ ('public'));
  /** @type {import('../ui/form.js').Submit} */
  const create = async (fields, { key }) =>
    go(roomHref((await changeRooms('/v1/rooms', { ...fields, key })).name), { replace: true });
  return html`
    <${Dialog} title=${t('rooms.create')} onClose=${() => location.search && go('/rooms', { replace: true })}>
      <${Form} action=${t('rooms.create.submit')} draft="room" onSubmit=${create}>
        <${Field} label=${t('name')} hint=${t('name.hint')} name="name" required autocomplete="off" />
        <${Field} label=${t('rooms.topic')} name="topic" autocomplete="off" />
        <${Choice}
          label=${t('rooms.visibility')} name="visibility" value=${visibility} onChange=${setVisibility}
          options=${[['public', t('rooms.public')], ['private', t('rooms.private')]]}
        />
        <p class="hint">${t(`rooms.${visibility}.about`)}</p>
      <//>
    <//>
  `;
}

/** @param {{room: Room}} props */
const RoomRow = ({ room }) => html`
  <li>
    <span class="tile"><${Icon} name=${roomIcon(room)} /></span>
    <a class="grow" href=${roomHref(room.name)}>
      <strong>${roomTitle(room)}</strong>
      ${isChannel(room) && room.topic && html`<p class="excerpt muted">${room.topic}</p>`}
    </a>
    ${room.standing === 'member'
      ? html`<span class="tag">${t('rooms.joined')}</span>`
      : myName() && !room.archived && html`
          <button class="button" onClick=${attempt(() => join(room.name))}>${t('room.join')}</button>
        `}
  </li>
`;

/** @param {{title: string, list: Room[]}} props */
const Rooms = ({ title, list }) => html`
  <${Section} title=${title} count=${list.length}>
    <ul class="list">${list.map((room) => html`<${RoomRow} key=${room.name} room=${room} />`)}</ul>
  <//>
`;

/** A hub with very many rooms lists them a page at a time. @param {{after?: string}} props */
function Paged({ after }) {
  /** @type {{value?: {rooms: Room[], more: boolean}, error?: unknown}} */
  const { value, error } = useLoad(() => get('/v1/rooms', { after }), [after]);
  if (!value) return html`<${Failure} error=${error} />`;
  return html`
    <${Rooms} title=${t('rooms.active')} list=${value.rooms.map((room) => findRoom(room.name) ?? room)} />
    ${value.more && html`
      <a class="button" href=${withQuery('/rooms', { after: value.rooms.at(-1)?.name })}>${t('rooms.more')}</a>
    `}
  `;
}

/** @param {{address: URL}} props */
export default function Directory({ address }) {
  const all = useStore(rooms);
  const paged = useStore(moreRooms);
  useEffect(() => void refreshRooms(), []);
  const tools = myName() && html`<a class="button" href="/rooms?new"><${Icon} name="plus" />${t('rooms.create')}</a>`;
  return html`
    <${View} title=${t('rooms.title')} icon="layout-grid" tools=${tools}>
      <${Failure} error=${useStore(roomsFailure)} />
      ${all?.length === 0 && html`<${Welcome} />`}
      ${paged && html`<${Paged} after=${address.searchParams.get('after') ?? undefined} />`}
      ${!paged && all && all.length > 0 && html`
        <${Rooms} title=${t('rooms.active')} list=${all.filter((room) => !room.archived)} />
        <${Rooms} title=${t('rooms.archived')} list=${all.filter((room) => room.archived)} />
        <${Section} title=${t('connect.title')}><${Connect} /><//>
      `}
      ${myName() && address.searchParams.has('new') && html`<${NewRoom} />`}
    <//>
  `;
}
