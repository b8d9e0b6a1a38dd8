// /waiting/recap: what was decided, what was asked of the reader, and what changed in the notes. It takes ?since=
// and ?room=.

import { Court, State, Timing } from '../asks/court.js';
import { Condition } from '../asks/debt.js';
import { useStaying } from '../asks/live.js';
import { movedAsk } from '../asks/model.js';
import { Steps } from '../asks/steps.js';
import { get } from '../lib/api.js';
import { nameInWords } from '../lib/format.js';
import { useLoad } from '../lib/hooks.js';
import { t } from '../lib/i18n.js';
import { html, useEffect } from '../lib/preact.js';
import { go, roomHref } from '../lib/router.js';
import { inboxHints } from '../lib/socket.js';
import { given, hereWith, Tabs } from '../plaza/browse.js';
import { View } from '../shell/view.js';
import { learnHumansOf } from '../state/people.js';
import { roomLabel } from '../state/rooms.js';
import { Ago, Empty, Gist, Loaded, Section } from '../ui/parts.js';
import { RoomSelect } from '../ui/room-select.js';
import { TextBlock } from '../ui/text-block.js';

/** @import { Ask, Notes } from '../lib/wire.js' */
/** @typedef {Notes & {room: string, diff: string}} NotesChange */
/** @typedef {{decided: Ask[], asked: Ask[], notes: NotesChange[], more: boolean}} Recap */

const SPANS = /** @type {const} */ (['1d', '7d', '30d']);
const LIMIT = 200;

/** @param {{ask: Ask}} props */
function Reply({ ask: { reply, reply_corrected, reply_retracted, choice } }) {
  if (reply_retracted) return html`<p class="withheld">${t('message.retracted')}</p>`;
  return html`
    <${Condition} label="ask.choice" text=${choice} />
    ${reply && reply !== choice && html`
      <p class="reply"><${Gist} text=${reply} corrected=${reply_corrected} /></p>
    `}
  `;
}

/** @param {{title: string, asks: Ask[]}} props */
const Asks = ({ title, asks }) => html`
  <${Section} title=${title} count=${asks.length}>
    <ul class="list recap">
      ${asks.map((ask) => html`
        <li key=${ask.id}>
          <a href=${roomHref(ask.room, { thread: ask.thread, at: ask.answer })}>
            <small>${roomLabel(ask.room)}</small>
            <strong class="excerpt"><${Gist} text=${ask.content} corrected=${ask.corrected} /></strong>
          </a>
          <${Reply} ask=${ask} />
          <div class="debt-line">
            <${Court} ask=${ask} />
            <span class="debt-state"><${Timing} ask=${ask} /><${State} ask=${ask} /></span>
          </div>
          <${Steps} ask=${ask} inBrief />
        </li>
      `)}
    </ul>
  <//>
`;

/** @param {{change: NotesChange}} props */
const Change = ({ change: { room, from, at, diff } }) => html`
  <li>
    <p class="source">
      <a href=${roomHref(room, { notes: true })}><strong>${roomLabel(room)}</strong></a>
      <span>${nameInWords(from ?? '')}</span>${at && html`<${Ago} at=${at} />`}
    </p>
    <${TextBlock} text=${diff} label=${roomLabel(room)} diff />
  </li>
`;

/** @param {Recap} recap */
function Lists({ notes, more, ...lists }) {
  const [decided, asked] = [useStaying(lists.decided), useStaying(lists.asked)];
  useEffect(() => learnHumansOf([...asked, ...decided]), [lists.asked, lists.decided]);
  if (![...decided, ...asked, ...notes].length) return html`<${Empty} icon="check" title=${t('recap.empty')} />`;
  return html`
    ${more && html`<p class="hint">${t('recap.more')}</p>`}
    <${Asks} title=${t('recap.decided')} asks=${decided} />
    <${Asks} title=${t('recap.asked')} asks=${asked} />
    <${Section} title=${t('recap.notes')} count=${notes.length}>
      <ul class="list recap">${notes.map((change) => html`<${Change} key=${change.room} change=${change} />`)}</ul>
    <//>
  `;
}

export default function ComingBack() {
  const [since, room] = [given('since') ?? '7d', given('room')];
  const loaded = useLoad(() => get('/v1/recap', { since, room, limit: LIMIT }), [since, room]);
  useEffect(() => movedAsk.watch(loaded.reload), [loaded]);
  useEffect(() => inboxHints.watch(loaded.reload), [loaded]);

  const links = SPANS.map((span) => [hereWith({ since: span }), t(`span.${span}`), span === since]);
  const narrow = (/** @type {string} */ chosen) => go(hereWith({ room: chosen }));
  return html`
    <${View}
      title=${t('recap.title')} icon="clock" about=${t('recap.about')}
      tools=${html`<${RoomSelect} value=${room} onChange=${narrow} />`}
    >
      <${Tabs} label=${t('recap.span')} links=${links} />
      <${Loaded} from=${loaded}>${(/** @type {Recap} */ recap) => html`<${Lists} ...${recap} />`}<//>
    <//>
  `;
}
