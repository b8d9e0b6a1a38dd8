// /rooms/NAME, with ?thread=SEQ for a thread in the side panel and ?at=SEQ for one message. ?seq=SEQ finds a
// message's line first, and ?notes opens the notes.

import { Balls } from '../asks/court.js';
import { byHolder } from '../asks/model.js';
import { ignoreProblem, read, withQuery } from '../lib/api.js';
import { explain } from '../lib/explain.js';
import { useLoad, useMedia } from '../lib/hooks.js';
import { t } from '../lib/i18n.js';
import { isEscape } from '../lib/keys.js';
import { paced } from '../lib/pace.js';
import { classes, html, useEffect, useLayoutEffect, useMemo, useRef, useState } from '../lib/preact.js';
import { go, roomHref } from '../lib/router.js';
import { connection } from '../lib/socket.js';
import { useStore } from '../lib/store.js';
import { Conversation } from '../room/conversation.js';
import { Details } from '../room/details.js';
import { Feed } from '../room/feed.js';
import { PauseButton, PausedBanner } from '../room/pause.js';
import { placeIn, useTruePlace } from '../room/place.js';
import { useRoom } from '../room/use-room.js';
import { Header, View } from '../shell/view.js';
import { readMark, refreshInbox } from '../state/inbox.js';
import { isChannel, join, refreshRooms, roomByName, roomIcon, rooms, roomTitle } from '../state/rooms.js';
import { myName, refreshSession } from '../state/session.js';
import { Person } from '../ui/avatar.js';
import { Icon, IconButton } from '../ui/icon.js';
import { Empty, Failure } from '../ui/parts.js';
import { attempt } from '../ui/toast.js';

/** @import { Children } from '../lib/preact.js' */
/** @import { OpenRoom } from '../room/use-room.js' */

const MOST_HOLDERS = 3;
const REOPEN_GAP_MS = 1000;

/** @param {{room: OpenRoom}} props */
function Holders({ room }) {
  const holders = [...byHolder(room.pending)];
  return holders.length > 0 && html`
    <a class="holders" href=${withQuery('/ledger', { room: room.name })} title=${t('room.holders')}>
      ${holders.slice(0, MOST_HOLDERS).map(([name, asks]) => html`
        <span key=${name}><${Person} name=${name} /><${Balls} asks=${asks} /></span>
      `)}
      ${holders.length > MOST_HOLDERS && html`<span>+${holders.length - MOST_HOLDERS}</span>`}
    </a>
  `;
}

/** @param {{title: string, kind: string, onClose: () => void, children: Children}} props */
const Panel = ({ title, kind, onClose, children }) => html`
  <aside
    class="panel ${kind}" aria-label=${title}
    onKeyDown=${(/** @type {KeyboardEvent} */ event) => isEscape(event) && onClose()}
  >
    <header class="header"><h2>${title}</h2><${IconButton} icon="x" label=${t('close')} onClick=${onClose} /></header>
    ${children}
  </aside>
`;

/** Its code is loaded only where it is needed. @param {{room: OpenRoom}} props */
function Notes({ room }) {
  const { value, error } = useLoad(() => import('../room/notes.js'), []);
  if (!value) return html`<${Failure} error=${error && t('problem.unreachable')} />`;
  // A draft is kept under the room's id, which the list of rooms gives.
  return rooms.value && html`<${value.default} room=${room} />`;
}

/** @param {{feed: Feed, unreadAfter?: number, address: URL}} props */
function Room({ feed, unreadAfter, address }) {
  const room = useRoom(feed);
  const { thread, at } = placeIn(address);
  const roomy = useMedia('(width >= 1240px)');
  const [detailsChosen, chooseDetails] = useState(/** @type {boolean | undefined} */ (undefined));
  const notes = !thread && address.searchParams.has('notes');
  const details = !thread && !notes && (detailsChosen ?? roomy);
  useTruePlace(room.name, address);

  function closePanel() {
    if (thread || notes) go(roomHref(room.name));
    else chooseDetails(false);
    // The focus was in the panel, and the room may be hidden behind it until the next render.
    requestAnimationFrame(() => /** @type {HTMLElement | null} */ (document.querySelector('.log'))?.focus());
  }

  function toggleDetails() {
    chooseDetails(!details);
    if (thread || notes) go(roomHref(room.name));
  }

  const { info } = room;
  return html`
    <div class=${classes('room', (thread || notes || details) && 'with-panel')}>
      <div class="room-main">
        <${Header} title=${roomTitle(info)} icon=${roomIcon(info)} about=${isChannel(info) ? info.topic : undefined}>
          <${Holders} room=${room} />
          <${PauseButton} room=${room} />
          <button
            class="button quiet" title=${t('notes.title')} aria-expanded=${notes}
            onClick=${() => go(roomHref(room.name, { notes: notes ? undefined : true }))}
          >
            <${Icon} name="scroll-text" /><span class="wide-label">${t('notes.title')}</span>
          </button>
          <button class="button quiet" title=${t('room.details')} aria-pressed=${details} onClick=${toggleDetails}>
            <${Icon} name="users" /><span class="unseen">${t('room.details')}</span>${room.members.length || ''}
          </button>
        <//>
        <${PausedBanner} room=${room} />
        <${Conversation} room=${room} thread=${0} at=${thread ? undefined : at} unreadAfter=${unreadAfter} />
      </div>
      ${thread && html`
        <${Panel} key=${thread} title=${t('thread.title')} kind="thread" onClose=${closePanel}>
          <${PausedBanner} room=${room} />
          <${Conversation} room=${room} thread=${thread} at=${at} />
        <//>
      `}
      ${notes && html`
        <${Panel} title=${t('notes.title')} kind="standing" onClose=${closePanel}><${Notes} room=${room} /><//>
      `}
      ${details && html`
        <${Panel} title=${t('room.details')} kind="about" onClose=${closePanel}><${Details} room=${room} /><//>
      `}
    </div>
  `;
}

/** @param {{name: string, error: unknown, onJoined: () => void}} props */
function Closed({ name, error, onJoined }) {
  useStore(rooms);
  const info = roomByName(name);
  const invited = info.standing === 'invited';
  const reason = explain(error, isChannel(info) ? {} : { room_not_found: 'contact.gone' });
  const accept = attempt(() => join(name).then(refreshInbox).then(onJoined));
  return html`
    <${View} title=${roomTitle(info)} icon=${roomIcon(info)}>
      <${Empty} icon="lock" title=${invited ? t('room.invited') : reason}>
        ${invited
          ? html`<button class="button primary" onClick=${accept}>${t('room.join')}</button>`
          : isChannel(info)
            ? html`<a class="button" href="/rooms">${t('rooms.title')}</a>`
            : html`<a class="button" href="/messages">${t('messages.title')}</a>`}
      <//>
    <//>
  `;
}

/**
 * Finds the end of the log and the read mark, and follows the room from there.
 * @param {{name: string, address: URL}} props
 */
function Opening({ name, address }) {
  const [state, setState] = useState(/** @type {{feed?: Feed, unreadAfter?: number, error?: unknown}} */ ({}));
  const shown = useRef(true);
  useLayoutEffect(() => () => void (shown.current = false), []);

  async function open() {
    try {
      const { room, version } = await read(name, { limit: 1 });
      // After the log's end, or what came between the two would count as read.
      const unreadAfter = myName() ? await readMark(room) : undefined;
      if (room === name) setState({ feed: new Feed(room, version), unreadAfter });
      // An old name leads to the new.
      else if (shown.current) go(roomHref(room) + location.search, { replace: true });
    } catch (error) {
      setState({ error });
    }
  }

  /** The hub ends a subscription when the reader leaves or is removed. A public room can still be watched. */
  const reopen = useMemo(() => paced(REOPEN_GAP_MS, () => {
    refreshRooms();
    // It may be the reader who was renamed.
    refreshSession().catch(ignoreProblem);
    setState({});
    return open();
  }), []);

  useLayoutEffect(() => void open(), []);
  useLayoutEffect(() => state.feed?.open(reopen), [state.feed]);
  useEffect(() => connection.watch((now) => now === 'live' && state.error && open()), [state]);

  if (state.error) return html`<${Closed} name=${name} error=${state.error} onJoined=${open} />`;
  const info = roomByName(name);
  if (!state.feed) return html`<${Header} title=${roomTitle(info)} icon=${roomIcon(info)} />`;
  return html`<${Room} feed=${state.feed} unreadAfter=${state.unreadAfter} address=${address} />`;
}

/** @param {{address: URL, params: {room: string}}} props */
export default ({ address, params }) => html`<${Opening} key=${params.room} name=${params.room} address=${address} />`;
