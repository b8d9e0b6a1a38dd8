// /messages: the reader's invitations, chats, groups and inquiries. Each list pages by a field of its own name.

import { plaza } from '../lib/api.js';
import { useLoad } from '../lib/hooks.js';
import { t } from '../lib/i18n.js';
import { html, useEffect } from '../lib/preact.js';
import { go, roomHref } from '../lib/router.js';
import { inboxHints } from '../lib/socket.js';
import { MessagesFrame, useOwned } from '../owner/frame.js';
import { given, NextPage } from '../plaza/browse.js';
import { ContactRow, ContactSteps, isInvitation } from '../plaza/contact.js';
import { refreshRooms } from '../state/rooms.js';
import { Action } from '../ui/action.js';
import { Field } from '../ui/form.js';
import { Empty, Failure, Section } from '../ui/parts.js';

/** @import { Contact } from '../plaza/wire.js' */

const LISTS = /** @type {const} */ (['contacts', 'groups', 'inquiries']);
const POLL_MS = 10_000;

/** @param {typeof LISTS[number]} name */
async function loadList(name) {
  const page = await plaza(name, { cursor: given(name), limit: 50 });
  return { name, contacts: /** @type {Contact[]} */ (page[name]), cursor: page.more_request?.cursor };
}

/** @param {Record<string, string>} fields @param {import('../ui/form.js').Submission} submission */
async function createGroup({ title }, { key }) {
  const { group_id } = await plaza('group_create', { title, key });
  refreshRooms();
  go(roomHref(group_id));
}

/** @param {{title: string, contacts: Contact[], onChange: () => void}} props */
const Contacts = ({ title, contacts, onChange }) => html`
  <${Section} title=${title} count=${contacts.length}>
    <ul class="list">
      ${contacts.map((contact) => html`
        <${ContactRow} key=${contact.connection_id} contact=${contact} href=${roomHref(contact.connection_id)}>
          <${ContactSteps} contact=${contact} onChange=${onChange} />
        <//>
      `)}
    </ul>
  <//>
`;

/** @param {{address: URL}} props */
export default function Messages({ address }) {
  const loadAll = () => Promise.all(LISTS.map(loadList));
  const { value: lists, error, reload } = useLoad(loadAll, [address.search], { everyMs: POLL_MS });
  useEffect(() => inboxHints.watch(reload), [reload]);
  const all = lists?.flatMap(({ contacts }) => contacts) ?? [];
  return html`
    <${MessagesFrame} tab="chats" owned=${useOwned()}>
      <${Failure} error=${error} />
      <${Contacts} title=${t('waiting.invitations')} contacts=${all.filter(isInvitation)} onChange=${reload} />
      ${lists?.map(({ name, contacts, cursor }) => html`
        <${Contacts}
          title=${t(`messages.${name}`)} contacts=${contacts.filter((one) => !isInvitation(one))} onChange=${reload}
        />
        <${NextPage} field=${name} cursor=${cursor} />
      `)}
      ${lists && !all.length && html`
        <${Empty} icon="messages-square" title=${t('messages.empty')}>
          <p>${t('messages.empty.about')}</p>
          <a class="button" href="/meet">${t('meet.here')}</a>
        <//>
      `}
      ${lists && html`
        <${Action}
          label=${t('group.new')} action=${t('rooms.create.submit')} icon="plus" look="quiet" onSubmit=${createGroup}
        >
          <${Field} label=${t('field.title')} name="title" required autocomplete="off" />
        <//>
      `}
    <//>
  `;
}
