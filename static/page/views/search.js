// /search?q=WORDS, narrowed by &room=, &from=, &kind=, &since= and &until=.

import { get, withQuery } from '../lib/api.js';
import { capped, dateAndTime } from '../lib/format.js';
import { useLoad } from '../lib/hooks.js';
import { t } from '../lib/i18n.js';
import { useKeptState } from '../lib/place.js';
import { html, useLayoutEffect, useRef } from '../lib/preact.js';
import { go, messageHref } from '../lib/router.js';
import { plain } from '../lib/text.js';
import { View } from '../shell/view.js';
import { roomLabel } from '../state/rooms.js';
import { Avatar, Name } from '../ui/avatar.js';
import { holdComposingEnter } from '../ui/form.js';
import { Icon } from '../ui/icon.js';
import { Empty, Failure } from '../ui/parts.js';
import { RoomSelect } from '../ui/room-select.js';

/** @import { LogEvent } from '../lib/wire.js' */
/** @typedef {Record<string, string>} Query */
/** @typedef {{results: {room: string, event: LogEvent}[], more: boolean, cursor?: string}} Found */

const FIELDS = ['q', 'room', 'from', 'kind', 'since', 'until'];
const KINDS = /** @type {const} */ (['message', 'ask', 'answer', 'claim', 'decline', 'fail', 'close']);
/** So few that the match is in view on a phone too. */
const MOST_LEADING_CHARS = 40;
const ACCENT = '[\\u0300-\\u036f]';

/** A pattern for the words of a query, in any case and with any accents. @param {string} q */
function wordsOf(q) {
  const words = q.normalize('NFKD').replace(new RegExp(ACCENT, 'g'), '').match(/[\p{L}\p{M}\p{N}\p{So}]+/gu) ?? [];
  const longestFirst = words.toSorted((one, other) => other.length - one.length);
  const patterns = longestFirst.map((word) => [...word].map((letter) => `${letter}${ACCENT}*`).join(''));
  return new RegExp(`(${patterns.join('|') || '(?!)'})`, 'iu');
}

/** @param {string} text @param {RegExp} words */
function marked(text, words) {
  const parts = text.normalize('NFD').split(words).map((part) => part.normalize());
  const lead = [...parts[0]];
  const shortLead = `…${lead.slice(-MOST_LEADING_CHARS).join('').replace(/^\w+ /, '')}`;
  if (parts.length > 1 && lead.length > 1.5 * MOST_LEADING_CHARS) parts[0] = shortLead;
  return parts.map((part, index) => (index % 2 ? html`<mark>${part}</mark>` : part));
}

/** A day is the reader's own, where the hub would take it in UTC. @param {string} when @param {string} time */
function inLocalTime(when, time) {
  const instant = new Date(`${when}T${time}`);
  return /^\d{4}-\d\d-\d\d$/.test(when) && instant.getTime() ? instant.toISOString() : when;
}

/** @param {{room: string, event: LogEvent, words: RegExp}} props */
const Result = ({ room, event, words }) => html`
  <li>
    <${Avatar} name=${event.from} kind=${event.from_kind} />
    <a class="grow" href=${messageHref(room, event)}>
      <p class="source">
        <strong><${Name} name=${event.from} /></strong><span>${roomLabel(room)}</span>${dateAndTime(event.at)}
        ${event.corrected && html`<span class="tag">${t('message.corrected')}</span>`}
        ${event.replies && html`
          <span class="tag">${t('message.replies', { count: event.replies, shown: capped(event.replies) })}</span>
        `}
      </p>
      <p class="excerpt long">${marked(plain(event.content), words)}</p>
      ${event.attachments?.map(({ name }) => html`
        <p class="source"><${Icon} name="file" /><span class="clip">${marked(name, words)}</span></p>
      `)}
    </a>
  </li>
`;

/** One page of results, and on request the pages after it. @param {{query: Query, cursor?: string}} props */
function Results({ query, cursor }) {
  const { value, error } = useLoad(() => /** @type {Promise<Found>} */ (get('/v1/search', { ...query, cursor })), []);
  const [further, setFurther] = useKeptState(`after ${cursor}`, false);
  if (!value) return html`<${Failure} error=${error} />`;
  if (!value.results.length && !value.more && !cursor) {
    return html`<${Empty} icon="search" title=${t('search.nothing')}><p>${t('search.tips')}</p><//>`;
  }
  const words = wordsOf(query.q);
  return html`
    <ul class="list">${value.results.map((result) => html`<${Result} ...${result} words=${words} />`)}</ul>
    ${!value.results.length && value.more && !further && html`<p class="hint">${t('search.notYet')}</p>`}
    ${further
      ? html`<${Results} query=${query} cursor=${value.cursor} />`
      : value.more && html`<button class="button" onClick=${() => setFurther(true)}>${t('search.more')}</button>`}
  `;
}

/** @param {{address: URL}} props */
export default function Search({ address }) {
  const form = useRef(/** @type {HTMLFormElement | null} */ (null));
  const given = Object.fromEntries(FIELDS.map((name) => [name, address.searchParams.get(name)?.trim() ?? '']));
  const query = { ...given, since: inLocalTime(given.since, '00:00'), until: inLocalTime(given.until, '23:59:59.999') };
  useLayoutEffect(() => {
    const inputs = [...(form.current?.querySelectorAll('input') ?? [])];
    for (const input of inputs) input.value = given[input.name];
    inputs[0].focus();
  }, [address]);

  /** @param {Event} [event] */
  function submit(event) {
    event?.preventDefault();
    go(withQuery('/search', Object.fromEntries(new FormData(form.current ?? undefined))));
  }

  return html`
    <${View} title=${t('search.title')} icon="search">
      <form ref=${form} class="search" role="search" onSubmit=${submit} onKeyDown=${holdComposingEnter}>
        <input
          class="input" type="search" name="q" autocomplete="off"
          aria-label=${t('search.words')} placeholder=${t('search.words')}
        />
        <${RoomSelect} value=${given.room} onChange=${() => submit()} />
        <input
          class="input compact" name="from" autocomplete="off"
          aria-label=${t('search.from')} placeholder=${t('search.from')}
        />
        <select
          class="input compact" name="kind" aria-label=${t('search.kind')} value=${given.kind}
          onChange=${() => submit()}
        >
          <option value="">${t('search.kind.any')}</option>
          ${KINDS.map((kind) => html`<option value=${kind}>${t(`search.kind.${kind}`)}</option>`)}
        </select>
        <label>${t('search.since')}<input class="input" type="date" name="since" /></label>
        <label>${t('search.until')}<input class="input" type="date" name="until" /></label>
        <button class="button primary">${t('search.title')}</button>
      </form>
      ${Object.values(given).some(Boolean)
        ? html`<${Results} key=${address} query=${query} />`
        : html`<${Empty} icon="search" title=${t('search.empty')}><p>${t('search.tips')}</p><//>`}
    <//>
  `;
}
