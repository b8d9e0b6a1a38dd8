// /waiting: all that needs the reader, the most pressing first.

import { Cards, Rest } from '../asks/cards.js';
import { Court, Timing } from '../asks/court.js';
import { byDeadline } from '../asks/model.js';
import { ignoreProblem, post } from '../lib/api.js';
import { nameInWords } from '../lib/format.js';
import { isKey, t } from '../lib/i18n.js';
import { html, useEffect } from '../lib/preact.js';
import { go, messageHref, roomHref } from '../lib/router.js';
import { useStore } from '../lib/store.js';
import { listingHref } from '../plaza/listing.js';
import { View } from '../shell/view.js';
import { acknowledge, countWaiting, refreshInbox, waiting, waitingFailure } from '../state/inbox.js';
import { learnHumansOf } from '../state/people.js';
import { join, leave, roomByName, roomLabel, rooms } from '../state/rooms.js';
import { Action } from '../ui/action.js';
import { Avatar } from '../ui/avatar.js';
import { DeclineInvitation } from '../ui/decline.js';
import { Icon, IconButton } from '../ui/icon.js';
import { Empty, Gist, Loaded, Section } from '../ui/parts.js';
import { attempt, toast } from '../ui/toast.js';
import { Welcome } from './welcome.js';

/** @import { Ask, Inbox, Item } from '../lib/wire.js' */
/** @import { Waiting } from '../state/inbox.js' */

/** What the hub says of a step in a contact that has no words. @type {Record<string, import('../lib/i18n.js').Key>} */
const CONTACT_STEPS = {
  'Accepted your invitation.': 'item.accepted',
  'Declined your invitation.': 'item.declined',
  'Closed this contact.': 'item.closed',
  'Completed this round.': 'item.completed',
};

/** @param {{ids?: string[], all_expired?: true, undo?: true}} what */
const dismiss = (what) => post('/v1/waiting/dismissals', what).finally(refreshInbox);

/** @param {{id: string}} props */
function Dismiss({ id }) {
  const undo = () => dismiss({ ids: [id], undo: true });
  const press = attempt(() => dismiss({ ids: [id] }).then(() => toast(t('waiting.dismissed'), undo)));
  return html`<button class="button" onClick=${press}>${t('waiting.dismiss')}</button>`;
}

/** @param {{list: Waiting['missed']}} props */
const Missed = ({ list }) => html`
  <${Cards}
    title=${t('waiting.missed')} list=${list} toolsOf=${(/** @type {Ask} */ { id }) => html`<${Dismiss} id=${id} />`}
  >
    ${list.total > 1 && html`
      <div class="buttons">
        <${Action} label=${t('waiting.dismissAll')} onSubmit=${() => dismiss({ all_expired: true })}>
          <p>${t('waiting.dismissAll.about', { count: list.total })}</p>
        <//>
      </div>
    `}
  <//>
`;

/** @param {Waiting['hidden'][number]} props */
const Hidden = ({ id, title }) => html`
  <li>
    <span class="tile"><${Icon} name="eye-off" /></span>
    <a class="grow" href=${id.startsWith('post:') ? roomHref(id) : listingHref(id)}><strong>${title}</strong></a>
    <${Dismiss} id=${id} />
  </li>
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
      <${DeclineInvitation} onSubmit=${() => leave(room).finally(refreshInbox)} />
      <button class="button primary" onClick=${accept}>${t('waiting.accept')}</button>
    </li>
  `;
}

/** @param {{item: Item}} props */
function News({ item }) {
  const key = `item.${item.kind}`;
  const isStep = item.kind === 'contact' && Object.hasOwn(CONTACT_STEPS, item.preview);
  const text = isStep ? t(CONTACT_STEPS[item.preview]) : item.preview;
  return html`
    <li>
      <${Avatar} name=${item.from} />
      <a class="grow" href=${messageHref(item.room, item)}>
        <p class="source">
          <strong>${nameInWords(item.from)}</strong>
          ${t(isKey(key) ? key : 'item.other', { room: roomLabel(item.room) })}
        </p>
        <p class="excerpt"><${Gist} text=${text} corrected=${item.corrected} retracted=${item.retracted} /></p>
      </a>
      <${IconButton} icon="check" label=${t('waiting.done')} onClick=${attempt(() => acknowledge([item]))} />
    </li>
  `;
}

/** @param {{ask: Ask}} props */
const Awaited = ({ ask }) => html`
  <li class="wraps">
    <a class="grow clip" href=${roomHref(ask.room, { thread: ask.thread })}>
      <${Gist} text=${ask.content} corrected=${ask.corrected} />
    </a>
    <${Court} ask=${ask} />
    <${Timing} ask=${ask} />
  </li>
`;

/** An invitation is on show, and an ask that no longer needs the reader never will be. @param {Item} item */
function needsNoCard({ kind, state = 'closed' }) {
  if (kind === 'ask') return !['owed', 'expired'].includes(state);
  return kind === 'invitation' || (kind === 'ball' && ['answered', 'closed'].includes(state));
}

/** @param {{lists: Waiting, isStale: boolean}} props */
function Lists({ lists, isStale }) {
  const { owed, missed, returned, awaited, hidden, invitations, news } = lists;
  useEffect(() => {
    learnHumansOf([...[owed, missed, returned, awaited].flatMap(({ asks }) => asks), ...news]);
    const items = lists.items.filter(needsNoCard);
    if (items.length && !document.hidden) acknowledge(items).catch(ignoreProblem);
  }, [lists]);

  return html`
    ${countWaiting(lists) === 0 && !isStale && html`
      <${Empty} icon="check" title=${t('waiting.empty')}>
        <p>${t('waiting.empty.about')}</p>
        <a class="button" href="/waiting/recap">${t('recap.link')}</a>
      <//>
    `}
    <${Cards} title=${t('waiting.owed')} list=${owed} urgentFirst />
    <${Missed} list=${missed} />
    <${Cards} title=${t('waiting.returned')} list=${returned} />
    <${Section} title=${t('waiting.invitations')} count=${invitations.length}>
      <ul class="list">${invitations.map((one) => html`<${Invitation} key=${one.room} invitation=${one} />`)}</ul>
    <//>
    <${Section} title=${t('waiting.hidden')} count=${hidden.length}>
      <ul class="list">${hidden.map((entry) => html`<${Hidden} key=${entry.id} ...${entry} />`)}</ul>
    <//>
    <${Section} title=${t('waiting.news')} count=${news.length}>
      <ul class="list">${news.toReversed().map((item) => html`<${News} key=${item.id} item=${item} />`)}</ul>
    <//>
    <${Section} title=${t('waiting.awaited')} count=${awaited.total}>
      <ul class="list">
        ${awaited.asks.toSorted(byDeadline).map((ask) => html`<${Awaited} key=${ask.id} ask=${ask} />`)}
      </ul>
      <${Rest} list=${awaited} />
    <//>
  `;
}

export default function WaitingOnMe() {
  const [value, error] = [useStore(waiting), useStore(waitingFailure)];
  const emptyHub = useStore(rooms)?.length === 0 && countWaiting(value) === 0;
  const tools = value && value.news.length > 1 && html`
    <${Action} label=${t('waiting.allDone')} onSubmit=${() => acknowledge(value.news)}>
      <p>${t('waiting.allDone.about', { count: value.news.length })}</p>
    <//>
  `;
  /** @param {Waiting} lists */
  const show = (lists) => html`<${emptyHub ? Welcome : Lists} lists=${lists} isStale=${Boolean(error)} />`;
  return html`
    <${View} title=${t('waiting.title')} icon="inbox" tools=${tools}>
      <${Loaded} from=${{ value, error, reload: refreshInbox }}>${show}<//>
    <//>
  `;
}
