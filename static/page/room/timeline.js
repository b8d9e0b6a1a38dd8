// One line's rows, in a box that scrolls.

import { day, sameDay } from '../lib/format.js';
import { t } from '../lib/i18n.js';
import { html, useEffect, useLayoutEffect, useMemo, useRef, useState } from '../lib/preact.js';
import { connection } from '../lib/socket.js';
import { useStore } from '../lib/store.js';
import { waiting } from '../state/inbox.js';
import { myName } from '../state/session.js';
import { Icon } from '../ui/icon.js';
import { Failure } from '../ui/parts.js';
import { amends, isSaid } from './digest.js';
import { Message } from './message.js';
import { Notice } from './notice.js';
import { readMarker } from './read-mark.js';
import { Scroll } from './scroll.js';

/** @import { LogEvent } from '../lib/wire.js' */
/** @import { Line } from './line.js' */

const RUN_MS = 5 * 60_000;

/** A message that goes on from the one before needs no header. @param {LogEvent} event @param {LogEvent} [before] */
const continues = (event, before) =>
  before?.kind === 'message' && event.kind === 'message' && before.from === event.from &&
  !before.for && before.thread === event.thread && Date.parse(event.at) - Date.parse(before.at) < RUN_MS;

/** @param {Line} line @param {{marked?: number, unreadAfter?: number, writable: boolean}} options */
function renderRows(line, { marked, unreadAfter = Infinity, writable }) {
  const { rows, feed: { room, digest } } = line;
  const isUnread = (/** @type {LogEvent} */ { seq, from }) => seq > unreadAfter && from !== myName();
  const firstUnread = line.first <= unreadAfter + 1 && rows.find(isUnread);

  return rows.flatMap((event, index) => {
    const { seq } = event;
    const before = rows[index - 1];
    const newDay = before ? !sameDay(before.at, event.at) : !line.hasEarlier && !line.thread;
    // A correction is shown in its original's place, when that is in the window.
    const inPlace = amends(event) && rows.some((row) => row.seq === event.of);
    const speaks = isSaid(event) && !inPlace;
    return [
      newDay && html`<p key="day ${seq}" class="divider">${day(event.at)}</p>`,
      event === firstUnread && html`<p key="unread" class="divider unread">${t('room.unread')}</p>`,
      speaks
        ? html`
            <${Message}
              key=${seq} room=${room} event=${event} amendment=${digest.amendmentOf(seq)} marked=${seq === marked}
              replies=${line.thread ? undefined : digest.replies.get(seq)}
              replyCount=${line.thread ? 0 : digest.countOf(seq)}
              continued=${!newDay && event !== firstUnread && continues(event, before)}
              inThread=${line.thread > 0} writable=${writable}
            />
          `
        : html`<${Notice} key=${seq} room=${room} event=${event} />`,
    ].filter(Boolean);
  });
}

/**
 * @param {{line: Line, label: string, marked?: number, unreadAfter?: number, writable: boolean}} props
 */
export function Timeline({ line, label, ...options }) {
  const box = useRef(/** @type {HTMLElement | null} */ (null));
  const scroll = useRef(/** @type {Scroll | undefined} */ (undefined));
  const markRead = useMemo(() => readMarker(() => scroll.current), [line]);
  const [following, setFollowing] = useState(true);
  useStore(line.changes);

  useLayoutEffect(() => {
    if (!box.current) return undefined;
    scroll.current = new Scroll(box.current, line, () => {
      setFollowing(line.following);
      markRead();
    });
    const stops = [
      scroll.current.watch(),
      waiting.watch(markRead),
      connection.watch((state) => state === 'live' && line.error && line.retry()),
      () => (scroll.current = undefined),
    ];
    return () => stops.forEach((stop) => stop());
  }, [line]);
  useEffect(() => {
    document.addEventListener('visibilitychange', markRead);
    return () => document.removeEventListener('visibilitychange', markRead);
  }, [markRead]);

  // Before and after this render reaches the DOM.
  scroll.current?.notice();
  useLayoutEffect(() => scroll.current?.settle());

  /** @param {KeyboardEvent & {target: HTMLElement}} event */
  function onKeyDown(event) {
    if (!event.target.matches('[role=log], [data-seq]') || !['ArrowUp', 'ArrowDown'].includes(event.key)) return;
    event.preventDefault();
    scroll.current?.moveFocus(event.key === 'ArrowUp' ? -1 : 1);
  }

  /** Whoever unfolds something means to read it. @param {{target: Element}} event */
  function onClick({ target }) {
    if (!target.closest('[aria-expanded]')) return;
    scroll.current?.settle();
    line.following = false;
  }

  return html`
    <div class="timeline">
      <div
        ref=${box} class="log" role="log" tabindex="0" aria-label=${label} aria-live=${following ? 'polite' : 'off'}
        aria-busy=${!line.loaded} onKeyDown=${onKeyDown} onClickCapture=${onClick}
      >
        <div class="rows">${renderRows(line, options)}</div>
      </div>
      <div class="floating">
        ${line.error && html`
          <${Failure} error=${line.error} /><button class="button" onClick=${line.retry}>${t('retry')}</button>
        `}
        ${!following && html`
          <button class="button" onClick=${() => line.showLatest()}>
            <${Icon} name="arrow-down" />${t('room.latest')}
          </button>
        `}
      </div>
    </div>
  `;
}
