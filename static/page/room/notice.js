// An event that says nothing: a join, a deadline that passed, or a kind from a newer hub.

import { dateAndTime, nameInWords, timeOfDay } from '../lib/format.js';
import { isKey, t } from '../lib/i18n.js';
import { html, memo } from '../lib/preact.js';
import { roomHref } from '../lib/router.js';
import { Avatar } from '../ui/avatar.js';
import { amends } from './digest.js';

/** @import { LogEvent } from '../lib/wire.js' */

/** @param {LogEvent} event */
function variantOf({ kind, topic, content, member }) {
  if (kind === 'topic' && !topic) return 'noTopic';
  if (kind === 'notes' && !content) return 'noNotes';
  return kind === 'rename' && !member ? 'renameRoom' : kind;
}

/** @param {LogEvent} event */
function describe(event) {
  const key = `event.${variantOf(event)}`;
  const [from, member, name] = [event.from, event.member, event.name].map((one) => one && nameInWords(one));
  return t(isKey(key) ? key : 'event.unknown', { ...event, from, member, name });
}

/** @param {string} room @param {LogEvent} event */
function subjectHref(room, event) {
  if (event.kind === 'notes') return roomHref(room, { notes: true });
  return event.of && roomHref(room, amends(event) ? { thread: event.thread, at: event.of } : { seq: event.of });
}

/** Without `room` it has no link. */
export const Notice = memo((/** @type {{room?: string, event: LogEvent}} */ { room, event }) => {
  const href = room && subjectHref(room, event);
  return html`
    <div class="notice" data-seq=${event.seq} tabindex="-1">
      <${Avatar} name=${event.from} kind=${event.from_kind} small />
      <p>
        ${href ? html`<a href=${href}>${describe(event)}</a>` : describe(event)}
        <time datetime=${event.at} title=${dateAndTime(event.at)}>${timeOfDay(event.at)}</time>
      </p>
    </div>
  `;
});
