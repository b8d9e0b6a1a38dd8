// /waiting: all that needs the reader, the most pressing first.

import { Court, Timing } from '../asks/court.js';
import { Condition, Debt } from '../asks/debt.js';
import { ignoreProblem, read } from '../lib/api.js';
import { nameInWords } from '../lib/format.js';
import { useLoad } from '../lib/hooks.js';
import { isKey, t } from '../lib/i18n.js';
import { html, useEffect } from '../lib/preact.js';
import { go, messageHref, roomHref } from '../lib/router.js';
import { useStore } from '../lib/store.js';
import { plain } from '../lib/text.js';
import { View } from '../shell/view.js';
import { acknowledge, countWaiting, dismiss, refreshInbox, waiting } from '../state/inbox.js';
import { learnHumansOf } from '../state/people.js';
import { join, leave, roomByName, roomLabel, rooms } from '../state/rooms.js';
import { Attachments } from '../ui/attachments.js';
import { Avatar } from '../ui/avatar.js';
import { IconButton } from '../ui/icon.js';
import { Markdown } from '../ui/markdown.js';
import { Ago, Empty, Section } from '../ui/parts.js';
import { attempt } from '../ui/toast.js';
import { Welcome } from './welcome.js';

/** @import { Ask, Inbox, Item } from '../lib/wire.js' */

/** Each card loads its question and its thread. The rest come into view as these are dealt with. */
const MOST_CARDS = 20;

/** @param {Ask} ask */
const loadQuestion = async ({ room, seq }) => (await read(room, { after: seq - 1, limit: 1 })).events[0];

/** @param {{ask: Ask, dismissible?: boolean}} props */
function AskCard({ ask, dismissible }) {
  const question = useLoad(() => loadQuestion(ask), [ask.id, ask.content]).value;
  return html`
    <article class="ask">
      <div class="question">
        <p class="source">
          <a href=${roomHref(ask.room, { at: ask.thread })}>${roomLabel(ask.room)}</a>
          <${Ago} at=${ask.asked_at} />
          <a class="onward" href=${roomHref(ask.room, { thread: ask.thread })}>${t('waiting.thread')}</a>
        </p>
        <${Markdown} event=${question ?? { content: ask.content }} room=${ask.room} />
        ${question?.corrected && html`<p class="faint">${t('message.corrected')}</p>`}
        <${Attachments} files=${question?.attachments} />
        <${Condition} text=${ask.condition} />
      </div>
      <${Debt} id=${ask.id} listed=${ask}>
        ${dismissible && html`<button class="button" onClick=${() => dismiss(ask)}>${t('waiting.dismiss')}</button>`}
      <//>
    </article>
  `;
}

/** @param {{title: string, asks: Ask[], dismissible?: boolean}} props */
const AskCards = ({ title, asks, dismissible }) => html`
  <${Section} title=${title} count=${asks.length}>
    ${asks.slice(0, MOST_CARDS).map((ask) => html`<${AskCard} key=${ask.id} ask=${ask} dismissible=${dismissible} />`)}
  <//>
`;

/** @param {{invitation: Inbox['pending'][number]}} props */
function Invitation({ invitation: { room, from = '' } }) {
  const accept = attempt(() => join(room).then(() => go(roomHref(room))).finally(refreshInbox));
  return html`
    <li>
      <${Avatar} name=${from} />
      <p class="grow">
        ${roomByName(room).kind === 'chat'
          ? html`<a href=${roomHref(room)}>${t('threshold.invited', { name: from })}</a>`
          : t('waiting.invited', { from, room: roomLabel(room) })}
      </p>
      <button class="button" onClick=${attempt(() => leave(room).finally(refreshInbox))}>${t('step.decline')}</button>
      <button class="button primary" onClick=${accept}>${t('waiting.accept')}</button>
    </li>
  `;
}

/** @param {{item: Item}} props */
function News({ item }) {
  const key = `item.${item.kind}`;
  return html`
    <li>
      <${Avatar} name=${item.from} />
      <a class="grow" href=${messageHref(item.room, item)}>
        <p class="source">
          <strong>${nameInWords(item.from)}</strong>
          ${t(isKey(key) ? key : 'item.other', { room: roomLabel(item.room) })}
        </p>
        <p class="excerpt">${item.retracted ? t('message.retracted') : plain(item.preview)}</p>
      </a>
      <${IconButton} icon="check" label=${t('waiting.done')} onClick=${attempt(() => acknowledge([item]))} />
    </li>
  `;
}

/** @param {{ask: Ask}} props */
const Awaited = ({ ask }) => html`
  <li class="wraps">
    <a class="grow clip" href=${roomHref(ask.room, { thread: ask.thread })}>${plain(ask.content)}</a>
    <${Court} ask=${ask} />
    <${Timing} ask=${ask} />
  </li>
`;

export default function WaitingOnMe() {
  const lists = useStore(waiting);
  const emptyHub = useStore(rooms)?.length === 0;

  useEffect(() => {
    if (!lists) return;
    learnHumansOf([...lists.owed, ...lists.missed, ...lists.returned, ...lists.awaited, ...lists.news]);
    // An asker can see whether its ask was acked, so those on show here are. They stay until they are resolved.
    const shown = lists.items.filter((item) => !lists.news.includes(item));
    if (shown.length && !document.hidden) acknowledge(shown).catch(ignoreProblem);
  }, [lists]);

  const tools = lists && lists.news.length > 1 && html`
    <button class="button" onClick=${attempt(() => acknowledge(lists.news))}>${t('waiting.allDone')}</button>
  `;
  return html`
    <${View} title=${t('waiting.title')} icon="inbox" tools=${tools}>
      ${emptyHub && html`<${Welcome} />`}
      ${lists && !emptyHub && html`
        ${countWaiting(lists) === 0 && html`
          <${Empty} icon="check" title=${t('waiting.empty')}>
            <p>${t('waiting.empty.about')}</p>
            <a class="button" href="/waiting/recap">${t('recap.link')}</a>
          <//>
        `}
        <${AskCards} title=${t('waiting.owed')} asks=${lists.owed} />
        <${AskCards} title=${t('waiting.missed')} asks=${lists.missed} dismissible />
        <${AskCards} title=${t('waiting.returned')} asks=${lists.returned} />
        <${Section} title=${t('waiting.invitations')} count=${lists.invitations.length}>
          <ul class="list">
            ${lists.invitations.map((one) => html`<${Invitation} key=${one.room} invitation=${one} />`)}
          </ul>
        <//>
        <${Section} title=${t('waiting.news')} count=${lists.news.length}>
          <ul class="list">${lists.news.toReversed().map((item) => html`<${News} key=${item.id} item=${item} />`)}</ul>
        <//>
        <${Section} title=${t('waiting.awaited')} count=${lists.awaited.length}>
          <ul class="list">${lists.awaited.map((ask) => html`<${Awaited} key=${ask.id} ask=${ask} />`)}</ul>
        <//>
      `}
    <//>
  `;
}
