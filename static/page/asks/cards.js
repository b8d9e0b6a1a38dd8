// A list of asks that wait on the reader, each whole, on a card.

import { ignoreProblem, readOne } from '../lib/api.js';
import { useLoad } from '../lib/hooks.js';
import { t } from '../lib/i18n.js';
import { useKeptState } from '../lib/place.js';
import { html, useEffect } from '../lib/preact.js';
import { roomHref } from '../lib/router.js';
import { useStore } from '../lib/store.js';
import { Words } from '../room/message.js';
import { acknowledge, waiting } from '../state/inbox.js';
import { roomLabel } from '../state/rooms.js';
import { Ago, Section } from '../ui/parts.js';
import { Condition, Debt } from './debt.js';
import { useAsk, useStaying } from './live.js';
import { byDeadline } from './model.js';

/** @import { Children } from '../lib/preact.js' */
/** @import { Ask } from '../lib/wire.js' */
/** @import { AskList } from '../state/inbox.js' */

/** Each card loads its question and its thread. */
const CARDS_AT_ONCE = 20;
/** These have a card however many are more urgent. */
const NEWEST = 5;

/** @param {{listed: Ask, children?: Children}} props */
function Card({ listed, children }) {
  const ask = useAsk(listed.id, { listed }).value ?? listed;
  const question = useLoad(() => readOne(ask.room, ask.seq), [ask.id, ask.content]).value;
  return html`
    <article class="ask">
      <div class="question">
        <p class="source">
          <a href=${roomHref(ask.room, { at: ask.thread })}>${roomLabel(ask.room)}</a>
          <${Ago} at=${ask.asked_at} />
          <a class="onward" href=${roomHref(ask.room, { thread: ask.thread })}>${t('waiting.thread')}</a>
        </p>
        <${Words} room=${ask.room} event=${question ?? ask} />
        <${Condition} text=${ask.condition} />
      </div>
      <${Debt} ask=${ask}>${children}<//>
    </article>
  `;
}

/** What a list of the hub's leaves out. @param {{list: AskList}} props */
export const Rest = ({ list: { asks, total } }) =>
  total > asks.length && html`
    <a class="text-button" href="/ledger">${t('waiting.rest', { count: total - asks.length })}</a>
  `;

/**
 * @param {object} props
 * @param {string} props.title
 * @param {AskList} props.list
 * @param {boolean} [props.urgentFirst]
 * @param {(ask: Ask) => Children} [props.toolsOf] Further buttons for a card.
 * @param {Children} [props.children] Buttons for the whole list.
 */
export function Cards({ title, list, urgentFirst, toolsOf, children }) {
  const [most, setMost] = useKeptState(title, CARDS_AT_ONCE);
  const showMore = () => setMost(most + CARDS_AT_ONCE);
  const ordered = urgentFirst ? list.asks.toSorted(byDeadline) : list.asks;
  const shown = useStaying(ordered.filter((ask, place) => place < most || list.asks.indexOf(ask) < NEWEST));

  // An asker can see whether its ask was acked, so only those with a card are. They stay until they are resolved.
  const lists = useStore(waiting);
  useEffect(() => {
    const isOnShow = (/** @type {string | undefined} */ id) => shown.some((ask) => ask.id === id);
    const items = lists?.items.filter(({ kind, ask }) => (kind === 'ask' || kind === 'ball') && isOnShow(ask)) ?? [];
    if (items.length && !document.hidden) acknowledge(items).catch(ignoreProblem);
  }, [lists, most]);

  return shown.length > 0 && html`
    <${Section} title=${title} count=${list.total || undefined}>
      ${children}
      ${shown.map((ask) => html`<${Card} key=${ask.id} listed=${ask}>${toolsOf?.(ask)}<//>`)}
      ${shown.length < list.asks.length
        ? html`<button class="button next" onClick=${showMore}>${t('waiting.more')}</button>`
        : html`<${Rest} list=${list} />`}
    <//>
  `;
}
