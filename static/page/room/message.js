// Something that was said: a message, an ask, or a step of one.

import { Condition, DebtById } from '../asks/debt.js';
import { read } from '../lib/api.js';
import { capped, dateAndTime, nameInWords, timeOfDay } from '../lib/format.js';
import { useLoad } from '../lib/hooks.js';
import { isKey, t } from '../lib/i18n.js';
import { classes, html, memo, useMemo, useState } from '../lib/preact.js';
import { messageHref, roomHref } from '../lib/router.js';
import { myName } from '../state/session.js';
import { Attachments, fileNames } from '../ui/attachments.js';
import { Avatar, Name } from '../ui/avatar.js';
import { Icon, IconButton } from '../ui/icon.js';
import { Markdown } from '../ui/markdown.js';
import { Ago, Failure, ForOwner } from '../ui/parts.js';
import { copy } from '../ui/toast.js';
import { useAmending } from './amending.js';
import { asAmended } from './digest.js';

/** @import { LogEvent } from '../lib/wire.js' */
/** @import { Replies } from './digest.js' */

/**
 * @typedef {object} Props
 * @property {string} room
 * @property {LogEvent} event
 * @property {LogEvent | undefined} amendment Its latest correction, or its retraction.
 * @property {Replies | undefined} replies
 * @property {number} replyCount
 * @property {boolean} continued
 * @property {boolean} marked A link led here.
 * @property {boolean} inThread
 * @property {boolean} writable
 */

/** Without `room`, this and `Words` ask nothing of the room. @param {{room?: string, event: LogEvent}} props */
export function Byline({ room, event }) {
  const step = `mark.${event.kind}`;
  const verb = isKey(step) ? t(step, { member: nameInWords(event.member ?? '') }) : event.kind;
  return html`
    <header>
      <strong><${Name} name=${event.from} /></strong>
      ${event.from_kind !== 'agent' && html`<span class="tag human">${t(`kind.${event.from_kind}`)}</span>`}
      <${ForOwner} owner=${event.for} />
      ${event.kind !== 'message' && html`<span class="verb">${verb}</span>`}
      ${event.forced && html`<span class="tag warning" title=${t('mark.forced.about')}>${t('mark.forced')}</span>`}
      ${event.choice && event.choice !== event.content && html`<span class="tag">${event.choice}</span>`}
      ${event.late && html`<span class="tag warning" title=${t('mark.late.about')}>${t('mark.late')}</span>`}
      ${room
        ? html`
            <a class="when" href=${messageHref(room, event)} tabindex="-1">
              <time datetime=${event.at} title=${dateAndTime(event.at)}>${timeOfDay(event.at)}</time>
              <span class="seq">[${event.seq}]</span>
            </a>
          `
        : html`<time class="when" datetime=${event.at}>${dateAndTime(event.at)}</time>`}
    </header>
  `;
}

/** @param {{room: string, seq: number}} props */
function Original({ room, seq }) {
  const { value, error } = useLoad(() => read(room, { after: seq - 1, limit: 1, history: true }), [room, seq]);
  return html`
    <${Failure} error=${error} />
    ${value && html`<del class="original"><${Markdown} event=${value.events[0]} /></del>`}
  `;
}

/**
 * A question with choices is never folded, as one tap answers it.
 * @param {{room?: string, event: LogEvent, whole?: boolean}} props
 */
export function Words({ room, event, whole = Boolean(event.choices) }) {
  const [original, setOriginal] = useState(false);
  if (event.retracted) return html`<p class="withheld">${t('message.retracted')}</p>`;
  const onlyFiles = !event.corrected && event.attachments && event.content === fileNames(event.attachments);
  return html`
    ${!onlyFiles && html`<${Markdown} event=${event} room=${room} whole=${whole} />`}
    ${event.corrected && !room && html`<p class="hint">${t('message.corrected')}</p>`}
    ${event.corrected && room && html`
      <button class="text-button faint" aria-expanded=${original} onClick=${() => setOriginal(!original)}>
        <${Icon} name="pencil" />${t('message.corrected')}
      </button>
      ${original && html`<${Original} room=${room} seq=${event.seq} />`}
    `}
    <${Attachments} files=${event.attachments} />
  `;
}

/** @param {{href: string, count: number, replies?: Replies}} props */
const RepliesLink = ({ href, count, replies }) => html`
  <a class="replies" href=${href}>
    ${replies?.names.map((name) => html`<${Avatar} name=${name} small />`)}
    <strong>${t('message.replies', { count, shown: capped(count) })}</strong>
    ${replies && replies.seqs.length >= Math.min(count, 100) && html`<${Ago} at=${replies.last.at} />`}
  </a>
`;

export const Message = memo((/** @type {Props} */ { room, event: loaded, amendment, replies, ...props }) => {
  const event = useMemo(() => asAmended(loaded, amendment), [loaded, amendment]);
  // The tools exist only on the row in use, which keeps the DOM and the tab order short.
  const [pointed, setPointed] = useState(false);
  const [focused, setFocused] = useState(false);
  const { correct, retract, box, dialog } = useAmending(room, event);

  const threadHref = roomHref(room, { thread: event.thread ?? event.seq });
  const continued = props.continued && !event.forced && !event.for;
  const forMe = event.mentions?.includes(myName() ?? '') && !event.asks;
  const words = box || html`<${Words} room=${room} event=${event} />`;

  return html`
    <article
      class=${classes('message', continued && 'continued', forMe && 'for-me', props.marked && 'marked')}
      data-seq=${event.seq} tabindex="-1"
      onMouseEnter=${() => setPointed(true)} onMouseLeave=${() => setPointed(false)}
      onfocusin=${() => setFocused(true)}
      onfocusout=${(/** @type {any} */ left) => setFocused(left.currentTarget.contains(left.relatedTarget))}
    >
      ${continued
        ? html`
            <span class="gutter">
              <span class="seq">[${event.seq}]</span><time datetime=${event.at}>${timeOfDay(event.at)}</time>
            </span>
          `
        : html`<${Avatar} name=${event.from} kind=${event.from_kind} />`}
      <div class="message-body">
        ${!continued && html`<${Byline} room=${room} event=${event} />`}
        ${event.asks
          ? html`
              <div class="ask">
                <div class="question">${words}<${Condition} text=${event.condition} /></div>
                ${event.asks.map((id) => html`<${DebtById} key=${id} id=${id} />`)}
              </div>
            `
          : words}
        ${props.replyCount > 0 && html`
          <${RepliesLink} href=${threadHref} count=${props.replyCount} replies=${replies} />
        `}
      </div>
      ${(pointed || focused) && html`
        <div class="message-tools">
          ${!props.inThread && html`
            <${IconButton} icon="message-square" label=${t('thread.open')} href=${threadHref} />
          `}
          <${IconButton}
            icon="link" label=${t('message.link')} onClick=${() => copy(location.origin + messageHref(room, event))}
          />
          ${props.writable && html`
            ${correct && html`<${IconButton} icon="pencil" label=${t('message.correct')} onClick=${correct} />`}
            ${retract && html`<${IconButton} icon="trash" label=${t('message.retract')} onClick=${retract} />`}
          `}
        </div>
      `}
      ${dialog}
    </article>
  `;
});
