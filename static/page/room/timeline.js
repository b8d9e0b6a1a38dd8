// One line's rows, in a box that scrolls.

import { day, sameDay } from '../lib/format.js';
import { t } from '../lib/i18n.js';
import { html, useEffect, useLayoutEffect, useMemo, useRef, useState } from '../lib/preact.js';
import { connection } from '../lib/socket.js';
import { useStore } from '../lib/store.js';
import { waiting } from '../state/inbox.js';
import { findRoom } from '../state/rooms.js';
import { myName } from '../state/session.js';
import { Icon } from '../ui/icon.js';
import { Failure } from '../ui/parts.js';
import { amends, isSaid } from './digest.js';
import { Echo, echoesIn } from './echo.js';
import { Message } from './message.js';
import { Notice } from './notice.js';
import { ReadMark } from './read-mark.js';
import { Scroll } from './scroll.js';

/** @import { LogEvent } from '../lib/wire.js' */
/** @import { Line } from './line.js' */

const RUN_MS = 5 * 60_000;

/** A message that goes on from the one before needs no header. @param {LogEvent} event @param {LogEvent} [before] */
const continues = (event, before) =>
  before?.kind === 'message' && event.kind === 'message' && before.from === event.from &&
  !before.for && before.thread === event.thread && Date.parse(event.at) - Date.parse(before.at) < RUN_MS;

/** @typedef {{marked?: number, readThrough: number, unreadAfter?: number, writable: boolean}} Options */

/** @param {Line} line @param {Options} options */
function renderRows(line, { marked, readThrough, unreadAfter = Infinity, writable }) {
  const { rows, feed } = line;
  const { room, digest } = feed;
  const echoes = !line.thread && findRoom(room)?.standing === 'member' ? echoesIn(line, readThrough) : [];
  const entries = [...rows, ...echoes].sort((one, other) => one.seq - other.seq);
  const firstUnread = line.first <= unreadAfter + 1 &&
    entries.find((entry) => entry.seq > unreadAfter && !('from' in entry && entry.from === myName()));
  const unreadDivider = html`<p key="unread" class="divider unread">${t('room.unread')}</p>`;

  /** @type {LogEvent | undefined} */
  let before;
  return entries.flatMap((event, index) => {
    const { seq } = event;
    const divider = event === firstUnread && unreadDivider;
    if (!('kind' in event)) {
      return [divider, html`<${Echo} key=${seq} feed=${feed} echo=${event} mark=${readThrough} />`];
    }
    const newDay = before ? !sameDay(before.at, event.at) : !line.hasEarlier && !line.thread;
    const continued = !newDay && !divider && before === entries[index - 1] && continues(event, before);
    before = event;
    // A correction is shown in its original's place, when that is in the window.
    const inPlace = amends(event) && rows.some((row) => row.seq === digest.originalOf(seq));
    const amendment = digest.amendmentOf(seq);
    const isWithdrawn = amends(event) && amendment && !isSaid(amendment);
    return [
      newDay && html`<p key="day ${seq}" class="divider">${day(event.at)}</p>`,
      divider,
      isSaid(event) && !inPlace && !isWithdrawn
        ? html`
            <${Message}
              key=${seq} room=${room} event=${event} amendment=${amendment} marked=${seq === marked}
              replies=${line.thread ? undefined : digest.replies.get(seq)}
              replyCount=${line.thread ? 0 : digest.countOf(seq)}
              continued=${continued} inThread=${Boolean(line.thread)} writable=${writable}
            />
          `
        : html`<${Notice} key=${seq} room=${room} event=${event} />`,
    ];
  }).filter(Boolean);
}

/** @param {{mark: ReadMark}} props */
function Skipped({ mark }) {
  const { line } = mark;
  const isUnread = useStore(waiting)?.unread.some(({ room }) => room === line.feed.room);
  return isUnread && html`
    <div class="floating above">
      <button class="button" onClick=${() => line.show({ seq: mark.through + 1, marked: false })}>
        <${Icon} name="arrow-up" />${t('room.firstUnread')}
      </button>
      <button class="button" onClick=${() => mark.passAll()}>${t('waiting.done')}</button>
    </div>
  `;
}

/** @param {{line: Line, label: string} & Options} props */
export function Timeline({ line, label, ...options }) {
  const box = useRef(/** @type {HTMLElement | null} */ (null));
  const scroll = useRef(/** @type {Scroll | undefined} */ (undefined));
  const mark = useMemo(() => new ReadMark(line, options.readThrough), [line]);
  const [following, setFollowing] = useState(true);
  const [hasSkipped, setSkipped] = useState(false);
  useStore(line.changes);

  /** @param {boolean} [byLink] */
  function markRead(byLink) {
    if (scroll.current) mark.observe(scroll.current, byLink);
    setSkipped(line.loaded && !line.thread && mark.hasSkipped);
  }

  useLayoutEffect(() => {
    if (!box.current) return undefined;
    scroll.current = new Scroll(box.current, line, (byLink) => {
      setFollowing(line.following);
      markRead(byLink);
    });
    const stops = [
      scroll.current.watch(),
      waiting.watch(() => markRead()),
      connection.watch((state) => state === 'live' && line.error && line.retry()),
      () => (scroll.current = undefined),
    ];
    return () => stops.forEach((stop) => stop());
  }, [line]);
  useEffect(() => {
    const onVisibility = () => markRead();
    document.addEventListener('visibilitychange', onVisibility);
    return () => document.removeEventListener('visibilitychange', onVisibility);
  }, [line]);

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
      ${hasSkipped && html`<${Skipped} mark=${mark} />`}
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
