// /messages/agents/NAME: the chats of an agent that the reader owns. ?chat= reads one.

import { Condition } from '../asks/debt.js';
import { get, path, withQuery } from '../lib/api.js';
import { dateAndTime, names } from '../lib/format.js';
import { useLoad } from '../lib/hooks.js';
import { t } from '../lib/i18n.js';
import { html } from '../lib/preact.js';
import { MessagesFrame, useOwned } from '../owner/frame.js';
import { given, NextPage } from '../plaza/browse.js';
import { ContactRow } from '../plaza/contact.js';
import { Back } from '../plaza/parts.js';
import { amends, isSaid } from '../room/digest.js';
import { Byline, Words } from '../room/message.js';
import { Notice } from '../room/notice.js';
import { roomLabel } from '../state/rooms.js';
import { Avatar } from '../ui/avatar.js';
import { Empty, Failure, Section } from '../ui/parts.js';

/** @import { LogEvent, Page } from '../lib/wire.js' */
/** @import { Contact } from '../plaza/wire.js' */

const POLL_MS = 10_000;

/** The owner is no member, so unlike a room's message this has no links or tools. @param {{event: LogEvent}} props */
const Said = ({ event }) => html`
  <article class="message">
    <${Avatar} name=${event.from} kind=${event.from_kind} />
    <div class="message-body">
      <${Byline} event=${event} />
      <${Words} event=${event} />
      <${Condition} label="ask.to" text=${event.to && names(event.to)} />
      <${Condition} label="ask.span" text=${event.deadline && dateAndTime(event.deadline)} />
      <${Condition} text=${event.condition} />
      <${Condition} label="ask.choices" text=${event.choices?.join(' · ')} />
    </div>
  </article>
`;

/** @param {{name: string, room: string}} props */
function Transcript({ name, room }) {
  const before = given('before');
  const load = () => get(path`/v1/owner/agents/${name}/chats/${room}`, { before, html: true });
  /** @type {{value?: Page, error?: unknown}} */
  const { value, error } = useLoad(load, [name, room, before], { everyMs: POLL_MS });
  return html`
    <${Back} href=${path`/messages/agents/${name}`} label=${t('agent.chats.title', { name })} />
    <${Section} title=${roomLabel(room)}>
      <${Failure} error=${error} />
      <${NextPage} field="before" cursor=${value?.more ? value.events[0]?.seq : null} label=${t('search.more')} />
      <div class="transcript">
        ${value?.events.map((event) =>
          isSaid(event) && !(amends(event) && value.events.some(({ seq }) => seq === event.of))
            ? html`<${Said} key=${event.seq} event=${event} />`
            : html`<${Notice} key=${event.seq} event=${event} />`,
        )}
      </div>
    <//>
  `;
}

/** @param {{name: string}} props */
function Chats({ name }) {
  const cursor = given('cursor');
  /** @type {{value?: {chats: Contact[], cursor: string | null}, error?: unknown}} */
  const { value, error } = useLoad(() => get(path`/v1/owner/agents/${name}/chats`, { cursor }), [name, cursor]);
  const hrefOf = (/** @type {string} */ chat) => withQuery(path`/messages/agents/${name}`, { chat });
  return html`
    <${Back} href="/messages/agents" label=${t('messages.agents')} />
    <${Section} title=${t('agent.chats.title', { name })}>
      <${Failure} error=${error} />
      <ul class="list">
        ${value?.chats.map((chat) => html`<${ContactRow} contact=${chat} href=${hrefOf(chat.connection_id)} />`)}
      </ul>
      ${value?.chats.length === 0 && html`<${Empty} icon="messages-square" title=${t('messages.empty')} />`}
      <${NextPage} cursor=${value?.cursor} />
    <//>
  `;
}

/** @param {{params: {name: string}}} props */
export default function AgentChats({ params: { name } }) {
  const room = given('chat');
  return html`
    <${MessagesFrame} tab="agents" owned=${useOwned()}>
      ${room ? html`<${Transcript} name=${name} room=${room} />` : html`<${Chats} name=${name} />`}
    <//>
  `;
}
