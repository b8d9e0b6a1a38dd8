// One line as the reader meets it: its timeline, who is about to speak in it, and the box to write in.

import { AskDialog } from '../asks/dialog.js';
import { Composer } from '../compose/composer.js';
import { inRoom } from '../compose/draft.js';
import { path, post, withQuery } from '../lib/api.js';
import { useNow } from '../lib/clock.js';
import { isUnderWay } from '../lib/contact-status.js';
import { names } from '../lib/format.js';
import { useLoad } from '../lib/hooks.js';
import { t } from '../lib/i18n.js';
import { keysAreOnScreen } from '../lib/keys.js';
import { html, useEffect, useLayoutEffect, useMemo, useState } from '../lib/preact.js';
import { address, roomHref } from '../lib/router.js';
import { isContact, join, roomLabel, rooms } from '../state/rooms.js';
import { myName } from '../state/session.js';
import { Icon } from '../ui/icon.js';
import { attempt } from '../ui/toast.js';
import { concerns, WorkLine } from '../work/line.js';
import { Line } from './line.js';
import { Timeline } from './timeline.js';
import { inForce } from './use-room.js';

/** @import { OpenRoom } from './use-room.js' */

const MOST_AT_WORK = 3;

/** The room's details list the rest. @param {{room: OpenRoom}} props */
function AtWork({ room }) {
  const busy = room.members.filter(({ work }) => work && concerns(work, room.name));
  return busy.length > 0 && html`
    <div class="at-work" role="group" aria-label=${t('work.title')}>
      ${busy.slice(0, MOST_AT_WORK).map(({ name, work }) => html`
        <${WorkLine} key=${name} name=${name} work=${work} here=${room.name} />
      `)}
      ${busy.length > MOST_AT_WORK && html`<small>${t('work.more', { count: busy.length - MOST_AT_WORK })}</small>`}
    </div>
  `;
}

/** @param {{room: OpenRoom, thread: number}} props */
function Pulse({ room, thread }) {
  const { floors, typing, held } = inForce(room.activity, useNow());
  /** @param {{name: string, thread: number}[]} list */
  const others = (list) => list.filter((one) => one.thread === thread && one.name !== myName()).map(({ name }) => name);
  const floor = floors.find((one) => one.thread === thread);
  const [typists, holding] = [others(typing), others(held)];

  /** @param {string} icon @param {string} text */
  const note = (icon, text) => html`<span><${Icon} name=${icon} /><span class="clip">${text}</span></span>`;
  return html`
    <p class="pulse">
      ${typists.length > 0 && note('pencil', t('pulse.typing', { names: names(typists), count: typists.length }))}
      ${floor?.holder && note('hand', t(floor.waiting ? 'pulse.floorQueued' : 'pulse.floor', floor))}
      ${holding.length > 0 && note('pause', t('pulse.held', { names: names(holding), count: holding.length }))}
    </p>
  `;
}

/** Its code is loaded only where it is needed. @param {{contact: OpenRoom['contact']}} props */
function Unagreed({ contact: { value, reload } }) {
  const loaded = useLoad(() => import('./contact-threshold.js'), []).value;
  if (!loaded || !value || isUnderWay(value.status)) return html`<div class="threshold" />`;
  return html`<${loaded.default} contact=${value} onChange=${reload} />`;
}

/** What stands in for the box, for someone who cannot write here. @param {{room: OpenRoom}} props */
function Threshold({ room: { name, info, contact } }) {
  if (!rooms.value) return html`<div class="threshold" />`;
  if (info.archived) return html`<div class="threshold"><${Icon} name="archive" /><p>${t('room.archived')}</p></div>`;
  if (isContact(info)) return html`<${Unagreed} contact=${contact} />`;
  const signIn = withQuery('/sign-in', { next: roomHref(name) });
  return html`
    <div class="threshold">
      <${Icon} name="eye" />
      <p>${t('room.watching', { room: roomLabel(name) })}</p>
      ${myName()
        ? html`<button class="button primary" onClick=${attempt(() => join(name))}>${t('room.join')}</button>`
        : html`<a class="button primary" href=${signIn}>${t('room.signIn')}</a>`}
    </div>
  `;
}

/**
 * Where "New" goes: at the read mark, and later where the reader left the tab.
 * @param {Line} line
 * @param {number} [mark]
 */
function useUnreadAfter(line, mark) {
  const [after, setAfter] = useState(mark);
  useEffect(() => {
    let leftAt = Infinity;
    function onVisibility() {
      if (document.hidden) leftAt = line.following ? line.last : Infinity;
      else if (line.last > leftAt) setAfter(leftAt);
    }
    document.addEventListener('visibilitychange', onVisibility);
    return () => document.removeEventListener('visibilitychange', onVisibility);
  }, [line]);
  return after;
}

/**
 * @param {{room: OpenRoom, thread: number, at?: number, unreadAfter?: number}} props
 *   It opens at the message `at`, or else at the first unread, or else at the end.
 */
export function Conversation({ room, thread, at, unreadAfter }) {
  const line = useMemo(() => new Line(room.feed, thread), [room.feed, thread]);
  const newAfter = useUnreadAfter(line, unreadAfter);
  const [asking, setAsking] = useState(false);

  useLayoutEffect(() => {
    if (!at && unreadAfter !== undefined) line.show({ seq: unreadAfter + 1, marked: false });
    else if (!at) line.showLatest();
    return line.open();
  }, [line]);
  useLayoutEffect(() => void (at && line.show({ seq: at, marked: true })), [line, at && address.value]);

  /** @param {import('../compose/outbox.js').Written} written */
  async function send(written) {
    await post(path`/v1/rooms/${room.name}/messages`, { ...written, thread: thread || undefined });
    if (!line.following) line.showLatest();
  }

  const label = roomLabel(room.name);
  return html`
    <${Timeline}
      line=${line} label=${thread ? t('thread.title') : t('room.log', { room: label })}
      marked=${at} readThrough=${unreadAfter ?? room.feed.openedAt} unreadAfter=${newAfter} writable=${room.writable}
    />
    <div class="foot">
      ${!thread && html`<${AtWork} room=${room} />`}
      <${Pulse} room=${room} thread=${thread} />
      ${room.writable
        ? html`
            <${Composer}
              room=${room.name} thread=${thread} draft=${inRoom(room.name, thread)} members=${room.members}
              attachable onSubmit=${send} label=${thread ? t('thread.reply') : t('room.write', { room: label })}
              focused=${!at && !keysAreOnScreen()}
            >
              <button type="button" class="button quiet" onClick=${() => setAsking(true)}>
                <span class="ball" />${t('ask.open')}
              </button>
            <//>
          `
        : html`<${Threshold} room=${room} />`}
    </div>
    ${asking && html`<${AskDialog} room=${room.name} thread=${thread} onClose=${() => setAsking(false)} />`}
  `;
}
