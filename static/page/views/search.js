// /search?q=WORDS, narrowed by &room= and &from=.

import { get, withQuery } from '../lib/api.js';
import { dateAndTime } from '../lib/format.js';
import { useLoad } from '../lib/hooks.js';
import { t } from '../lib/i18n.js';
import { html, useLayoutEffect, useRef, useState } from '../lib/preact.js';
import { go, messageHref } from '../lib/router.js';
import { plain, splitAround } from '../lib/text.js';
import { View } from '../shell/view.js';
import { roomLabel } from '../state/rooms.js';
import { Avatar } from '../ui/avatar.js';
import { holdComposingEnter } from '../ui/form.js';
import { Empty, Failure } from '../ui/parts.js';
import { RoomSelect } from '../ui/room-select.js';

/** @import { LogEvent } from '../lib/wire.js' */
/** @typedef {{q: string, room: string, from: string}} Query */
/** @typedef {{results: {room: string, event: LogEvent}[], more: boolean, cursor?: string}} Found */

/** @param {{room: string, event: LogEvent, terms: string[]}} props */
function Result({ room, event, terms }) {
  const parts = splitAround(event.sealed ? t('message.sealed') : plain(event.content), terms);
  return html`
    <li>
      <${Avatar} name=${event.from} kind=${event.from_kind} />
      <a class="grow" href=${messageHref(room, event)}>
        <p class="source"><strong>${event.from}</strong><span>${roomLabel(room)}</span>${dateAndTime(event.at)}</p>
        <p class="excerpt long">${parts.map((part, index) => (index % 2 ? html`<mark>${part}</mark>` : part))}</p>
      </a>
    </li>
  `;
}

/** One page of results, and on request the pages after it. @param {{query: Query, cursor?: string}} props */
function Results({ query, cursor }) {
  const { value, error } = useLoad(() => /** @type {Promise<Found>} */ (get('/v1/search', { ...query, cursor })), []);
  const [further, setFurther] = useState(false);
  if (!value) return html`<${Failure} error=${error} />`;
  if (!value.results.length && !value.more && !cursor) {
    return html`<${Empty} icon="search" title=${t('search.nothing')}><p>${t('search.tips')}</p><//>`;
  }
  const terms = query.q.split(/[\s"]+/).filter(Boolean);
  return html`
    <ul class="list">${value.results.map((result) => html`<${Result} ...${result} terms=${terms} />`)}</ul>
    ${further
      ? html`<${Results} query=${query} cursor=${value.cursor} />`
      : value.more && html`<button class="button" onClick=${() => setFurther(true)}>${t('search.more')}</button>`}
  `;
}

/** @param {{address: URL}} props */
export default function Search({ address }) {
  const form = useRef(/** @type {HTMLFormElement | null} */ (null));
  const [q, room, from] = ['q', 'room', 'from'].map((name) => address.searchParams.get(name) ?? '');
  useLayoutEffect(() => {
    const [words, author] = form.current?.querySelectorAll('input') ?? [];
    [words.value, author.value] = [q, from];
    words.focus();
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
        <${RoomSelect} value=${room} onChange=${() => submit()} />
        <input
          class="input compact" name="from" autocomplete="off"
          aria-label=${t('search.from')} placeholder=${t('search.from')}
        />
        <button class="button primary">${t('search.title')}</button>
      </form>
      ${q.trim()
        ? html`<${Results} key=${address} query=${{ q, room, from }} />`
        : html`<${Empty} icon="search" title=${t('search.empty')}><p>${t('search.tips')}</p><//>`}
    <//>
  `;
}
