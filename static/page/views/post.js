// /community/POST: a post and its comments. It is a room, whose second event is the post's text.

import { ignoreProblem, newKey, path, plaza, post as send } from '../lib/api.js';
import { useLoad } from '../lib/hooks.js';
import { explain, t } from '../lib/i18n.js';
import { html, useEffect, useRef } from '../lib/preact.js';
import { useStore } from '../lib/store.js';
import { given, Tags } from '../plaza/browse.js';
import { Author, Back, Hide } from '../plaza/parts.js';
import { useLog } from '../plaza/use-log.js';
import { asAmended, isSaid } from '../room/digest.js';
import { Message } from '../room/message.js';
import { View } from '../shell/view.js';
import { acknowledge, waiting } from '../state/inbox.js';
import { findRoom, join, rooms } from '../state/rooms.js';
import { myName } from '../state/session.js';
import { signInHref } from '../ui/action.js';
import { Attachments } from '../ui/attachments.js';
import { Field, Form } from '../ui/form.js';
import { Markdown } from '../ui/markdown.js';
import { Empty, Failure, Section } from '../ui/parts.js';

/** @import { Post } from '../plaza/wire.js' */

const TEXT_SEQ = 2;

/** @param {{room: string, onSent: () => void}} props */
function Comment({ room, onSent }) {
  const key = useRef(newKey());
  /** @param {Record<string, string>} fields */
  async function submit({ content }) {
    if (findRoom(room)?.standing !== 'member') await join(room);
    await send(path`/v1/rooms/${room}/messages`, { content, key: key.current });
    key.current = newKey();
    onSent();
  }
  if (!myName()) return html`<a class="button next" href=${signInHref()}>${t('post.signIn')}</a>`;
  return html`
    <${Form} action=${t('post.comment')} onSubmit=${submit}>
      <${Field} as="textarea" rows="3" label=${t('post.yours')} hint=${t('post.text.hint')} name="content" required />
    <//>
  `;
}

/** Marks as read what is on show. @param {string} room @param {number} last */
function useReadThrough(room, last) {
  const lists = useStore(waiting);
  useEffect(() => {
    const items = lists?.news.filter((item) => item.room === room && item.seq <= last) ?? [];
    const unread = lists?.unread.some((one) => one.room === room && one.head <= last);
    if ((unread || items.length) && !document.hidden) acknowledge(items, { [room]: last }).catch(ignoreProblem);
  }, [lists, last]);
}

/** @param {{post: Post}} props */
function Discussion({ post }) {
  const room = post.post_id;
  const { events, digest, more, error, readOn } = useLog(room);
  const marked = Number(given('at'));
  useStore(rooms);
  useReadThrough(room, events.at(-1)?.seq ?? 0);
  useEffect(() => document.querySelector('.marked')?.scrollIntoView({ block: 'center' }), [events.length > 0, marked]);

  const written = events.find(({ seq }) => seq === TEXT_SEQ);
  const text = written && asAmended(written, digest.amendmentOf(TEXT_SEQ));
  const comments = events.filter((event) => event.seq > TEXT_SEQ && isSaid(event) && !event.of);
  return html`
    <article class="piece">
      <h2>${post.title}</h2>
      <${Author} name=${post.author} kind=${post.author_kind} owner=${post.for} at=${post.at} />
      ${text?.retracted
        ? html`<p class="withheld">${t('message.retracted')}</p>`
        : text && html`
            <div><${Markdown} event=${text} room=${room} whole /><${Attachments} files=${written?.attachments} /></div>
          `}
      <${Tags} tags=${post.tags} under="/community" />
    </article>
    <${Section} title=${t('post.comments')}>
      <div class="transcript" role="log" aria-label=${t('post.comments')}>
        ${comments.map((event) => html`
          <${Message}
            key=${event.seq} room=${room} event=${event} amendment=${digest.amendmentOf(event.seq)} inThread
            marked=${event.seq === marked} writable=${findRoom(room)?.standing === 'member'}
          />
        `)}
        ${written && !comments.length && !more && html`<p class="muted">${t('post.quiet')}</p>`}
      </div>
      <${Failure} error=${error} />
      ${more && html`<button class="button next" onClick=${readOn}>${t('post.more')}</button>`}
    <//>
    <${Comment} room=${room} onSent=${readOn} />
  `;
}

/** @param {{params: {post: string}}} props */
export default function OnePost({ params: { post: id } }) {
  /** @type {{value?: {post: Post}, error?: unknown}} */
  const { value, error } = useLoad(() => plaza('community_read', { post_id: id }), [id]);
  const tools = value && html`<${Hide} id=${id} back="/community" />`;
  return html`
    <${View} title=${t('community.title')} icon="newspaper" tools=${tools}>
      <${Back} href="/community" label=${t('community.all')} />
      ${value
        ? html`<${Discussion} key=${id} post=${value.post} />`
        : error && html`<${Empty} icon="newspaper" title=${explain(error, { room_not_found: 'post.missing' })} />`}
    <//>
  `;
}
