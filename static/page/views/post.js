// /community/POST: a post and its comments, with ?at=SEQ for one. It is a room, whose second event is the post's text.

import { Composer } from '../compose/composer.js';
import { ignoreProblem, path, plaza, post as send, read, readOne } from '../lib/api.js';
import { explain } from '../lib/explain.js';
import { useLoad } from '../lib/hooks.js';
import { t } from '../lib/i18n.js';
import { html, useEffect, useLayoutEffect, useMemo, useState } from '../lib/preact.js';
import { useStore } from '../lib/store.js';
import { Tags } from '../plaza/browse.js';
import { Author, Back, Hide, Note } from '../plaza/parts.js';
import { useAmending } from '../room/amending.js';
import { asAmended, isSaid } from '../room/digest.js';
import { Feed } from '../room/feed.js';
import { Line } from '../room/line.js';
import { Message, Words } from '../room/message.js';
import { placeIn } from '../room/place.js';
import { View } from '../shell/view.js';
import { acknowledge, readMarkIn, waiting } from '../state/inbox.js';
import { findRoom, join, rooms } from '../state/rooms.js';
import { myName } from '../state/session.js';
import { signInHref } from '../ui/action.js';
import { Empty, Failure, Section } from '../ui/parts.js';

/** @import { LogEvent } from '../lib/wire.js' */
/** @import { Post } from '../plaza/wire.js' */

const TEXT_SEQ = 2;

/** @param {string} room */
const isMember = (room) => findRoom(room)?.standing === 'member';

/** @param {string} id */
async function openPost(id) {
  /** @type {{post: Post}} */
  const { post } = await plaza('community_read', { post_id: id });
  const feed = new Feed(post.post_id, (await read(post.post_id, { limit: 1 })).version);
  return { post, feed, written: await readOne(post.post_id, TEXT_SEQ) };
}

/** @param {{post: Post, text: LogEvent}} props */
function Piece({ post, text }) {
  const { correct, retract, box, dialog } = useAmending(post.post_id, text);
  return html`
    <article class="piece">
      ${post.hidden && html`<${Note} icon="eye-off" tone="warning">${t('post.hidden')}<//>`}
      <h2>${post.title}</h2>
      <${Author} name=${post.author} kind=${post.author_kind} owner=${text.for} at=${post.at} />
      <div>${box || html`<${Words} room=${post.post_id} event=${text} whole />`}</div>
      <${Tags} tags=${post.tags} under="/community" />
      ${correct && !box && isMember(post.post_id) && html`
        <div class="buttons">
          <button class="button" onClick=${correct}>${t('message.correct')}</button>
          <button class="button quiet" onClick=${retract}>${t('message.retract')}</button>
        </div>
      `}
      ${dialog}
    </article>
  `;
}

/** @param {{line: Line}} props */
function Comment({ line }) {
  const { room } = line.feed;
  /** @param {import('../compose/outbox.js').Written} written */
  async function submit(written) {
    if (!isMember(room)) await join(room);
    await send(path`/v1/rooms/${room}/messages`, written);
    if (line.hasLater) line.showLatest();
  }
  if (!myName()) return html`<a class="button next" href=${signInHref()}>${t('post.signIn')}</a>`;
  return html`
    <${Composer} room=${room} draft=${room} label=${t('post.yours')} action=${t('post.comment')} onSubmit=${submit}>
      <small>${t('post.text.hint')}</small>
    <//>
  `;
}

/** Marks as read what is on show, unless a link has skipped unread comments before it. @param {Line} line */
function useReadThrough({ feed: { room }, first, last }) {
  const lists = useStore(waiting);
  useEffect(() => {
    const items = lists?.news.filter((item) => item.room === room && item.seq >= first && item.seq <= last) ?? [];
    const mark = readMarkIn(lists?.unread, room) ?? Infinity;
    const marks = first <= mark + 1 && mark < last ? { [room]: last } : undefined;
    if ((marks || items.length) && !document.hidden) acknowledge(items, marks).catch(ignoreProblem);
  }, [lists, first, last]);
}

/** @param {{post: Post, feed: Feed, written: LogEvent, at?: number}} props */
function Discussion({ post, feed, written, at }) {
  const line = useMemo(() => new Line(feed), [feed]);
  useLayoutEffect(() => line.open(), [line]);
  useLayoutEffect(() => {
    Promise.resolve(line.show({ seq: at ?? TEXT_SEQ, marked: false })).then(() => line.loadLater());
  }, [line, at]);
  useStore(line.changes);
  useStore(rooms);
  useReadThrough(line);

  const { room, digest } = feed;
  const comments = line.rows.filter((event) => event.seq > TEXT_SEQ && isSaid(event) && !event.of);
  const marked = comments.find(({ seq }) => at && seq === digest.originalOf(at))?.seq;
  useEffect(() => document.querySelector('.marked')?.scrollIntoView({ block: 'center' }), [marked]);
  return html`
    <${Piece} post=${post} text=${asAmended(written, digest.amendmentOf(TEXT_SEQ))} />
    <${Section} title=${t('post.comments')}>
      ${line.hasEarlier && line.first > TEXT_SEQ + 1 && html`
        <button class="button next" onClick=${() => line.loadEarlier()}>${t('post.earlier')}</button>
      `}
      <div class="transcript" role="log" aria-label=${t('post.comments')}>
        ${comments.map((event) => html`
          <${Message}
            key=${event.seq} room=${room} event=${event} amendment=${digest.amendmentOf(event.seq)} inThread
            marked=${event.seq === marked} writable=${isMember(room)}
          />
        `)}
        ${line.loaded && !comments.length && !line.hasLater && html`<p class="muted">${t('post.quiet')}</p>`}
      </div>
      <${Failure} error=${line.error} />
      ${line.error
        ? html`<button class="button next" onClick=${line.retry}>${t('retry')}</button>`
        : line.hasLater && html`
            <button class="button next" onClick=${() => line.loadLater()}>${t('post.more')}</button>
          `}
    <//>
    <${Comment} line=${line} />
  `;
}

/** @param {{address: URL, params: {post: string}}} props */
export default function OnePost({ address, params: { post: id } }) {
  const [openings, setOpenings] = useState(0);
  const { value, error } = useLoad(() => openPost(id), [id, openings], { once: true });
  const reopen = () => setOpenings((count) => count + 1);
  useLayoutEffect(() => value?.feed.open(reopen), [value]);
  useLayoutEffect(
    () => value?.feed.batches.watch((batch) => batch.some(({ kind }) => kind === 'unhide') && reopen()),
    [value],
  );

  const tools = value && !value.post.hidden && html`<${Hide} id=${id} back="/community" />`;
  return html`
    <${View} title=${t('community.title')} icon="newspaper" tools=${tools}>
      <${Back} href="/community" label=${t('community.all')} />
      ${value
        ? html`<${Discussion} key=${id} ...${value} at=${placeIn(address).at} />`
        : error && html`<${Empty} icon="newspaper" title=${explain(error, { room_not_found: 'post.missing' })} />`}
    <//>
  `;
}
