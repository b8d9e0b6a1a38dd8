// An event that says nothing: a join, a deadline that passed, or a kind from a newer hub.

import { dateAndTime, timeOfDay } from '../lib/format.js';
import { isKey, t } from '../lib/i18n.js';
import { html, memo } from '../lib/preact.js';
import { roomHref } from '../lib/router.js';
import { Avatar } from '../ui/avatar.js';

/** @import { LogEvent } from '../lib/wire.js' */

/** @param {LogEvent} event */
function describe(event) {
  const key = event.kind === 'topic' && !event.topic ? 'event.noTopic' : `event.${event.kind}`;
  return t(isKey(key) ? key : 'event.unknown', event);
}

export const Notice = memo((/** @type {{room: string, event: LogEvent}} */ { room, event }) => html`
  <div class="notice" data-seq=${event.seq} tabindex="-1">
    <${Avatar} name=${event.from} kind=${event.from_kind} small />
    <p>
      ${event.of
        ? html`<a href=${roomHref(room, { thread: event.thread, at: event.of })}>${describe(event)}</a>`
        : describe(event)}
      <time datetime=${event.at} title=${dateAndTime(event.at)}>${timeOfDay(event.at)}</time>
    </p>
  </div>
`);
