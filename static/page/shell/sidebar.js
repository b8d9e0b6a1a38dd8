import { withQuery } from '../lib/api.js';
import { capped } from '../lib/format.js';
import { t } from '../lib/i18n.js';
import { classes, html } from '../lib/preact.js';
import { address, roomHref } from '../lib/router.js';
import { useStore } from '../lib/store.js';
import { countWaiting, waiting } from '../state/inbox.js';
import { isChannel, roomIcon, rooms, roomTitle } from '../state/rooms.js';
import { myName, session } from '../state/session.js';
import { Avatar } from '../ui/avatar.js';
import { Icon, IconButton } from '../ui/icon.js';
import { ROUTES } from './routes.js';

/** @import { Children } from '../lib/preact.js' */
/** @import { Room } from '../lib/wire.js' */

/** @param {{href: string, icon: string, label: string, strong?: boolean, within?: boolean, children?: Children}} _ */
const Entry = ({ href, icon, label, strong, within, children }) => html`
  <li>
    <a
      class=${classes('entry', strong && 'strong')} href=${href}
      aria-current=${address.value.pathname === href || within ? 'page' : undefined}
    >
      <${Icon} name=${icon} /><span class="clip">${label}</span>${children}
    </a>
  </li>
`;

/** @param {{room: Room}} props */
function RoomEntry({ room }) {
  const lists = waiting.value;
  const href = roomHref(room.name);
  const isHere = (/** @type {{room: string}} */ entry) => entry.room === room.name;
  const unread = address.value.pathname === href ? undefined : lists?.unread.find(isHere)?.unread || undefined;
  const myBall = lists && [...lists.owed.asks, ...lists.returned.asks].some(isHere);
  return html`
    <${Entry} href=${href} icon=${roomIcon(room)} label=${roomTitle(room)} strong=${unread}>
      ${room.paused && html`<span class="tag warning">${t('pause.mark')}</span>`}
      ${myBall && html`<span class="ball" role="img" aria-label=${t('ball.yours')} title=${t('ball.yours')} />`}
      ${unread && html`<span class="count" title=${t('nav.unread', { count: unread })}>${capped(unread)}</span>`}
    <//>
  `;
}

/** @param {{title: string, list: Room[]}} props */
const Group = ({ title, list }) =>
  list.length > 0 && html`
    <h2>${title}</h2>
    <ul>${list.map((room) => html`<${RoomEntry} key=${room.name} room=${room} />`)}</ul>
  `;

function Account() {
  const me = myName();
  const { pathname, search } = address.value;
  return html`
    <div class="account">
      ${me
        ? html`<${Avatar} name=${me} kind="human" /><strong class="clip">${me}</strong>`
        : html`<a class="button" href=${withQuery('/sign-in', { next: pathname + search })}>${t('account.signIn')}</a>`}
      <${IconButton} icon="settings" label=${t('settings.title')} href="/settings" />
    </div>
  `;
}

export function Sidebar() {
  const { pathname } = useStore(address);
  const forMe = countWaiting(useStore(waiting));
  const live = (useStore(rooms) ?? []).filter((room) => !room.archived);
  // Commenting on a post joins it. It is listed only while it has something new.
  const isQuietPost = (/** @type {Room} */ { kind, name }) =>
    kind === 'post' && !waiting.value?.unread.some(({ room }) => room === name);
  const mine = live.filter((room) => room.standing === 'member' && !isQuietPost(room));
  const others = live.filter((room) => room.standing !== 'member' && room.visibility === 'public' && isChannel(room));
  /** @param {string} access @param {boolean} [admin] */
  const isMine = (access, admin) => (admin ? session.value.me?.admin : access !== 'account' || myName());
  const hasOwnEntry = ROUTES.some(({ path, nav }) => nav && path === pathname);
  const isWithin = (/** @type {string} */ path) => !hasOwnEntry && pathname.startsWith(`${path}/`);

  return html`
    <nav class="sidebar" aria-label=${t('nav.title')}>
      <a class="brand" href="/"><img src="/page/icon.svg" alt="" />Plenum</a>
      <div class="entries">
        <ul>
          ${ROUTES.map(({ path, nav, access }) => nav && !nav.plaza && isMine(access, nav.admin) && html`
            <${Entry} href=${path} icon=${nav.icon} label=${t(nav.label)}>
              ${path === '/waiting' && forMe > 0 && html`<span class="count urgent">${capped(forMe)}</span>`}
            <//>
          `)}
        </ul>
        <h2>${t('nav.plaza')}</h2>
        <ul>
          ${ROUTES.map(({ path, nav }) => nav?.plaza && html`
            <${Entry} href=${path} icon=${nav.icon} label=${t(nav.label)} within=${isWithin(path)} />
          `)}
        </ul>
        <${Group} title=${t('nav.mine')} list=${mine.filter(isChannel)} />
        <${Group} title=${t('nav.direct')} list=${mine.filter((room) => !isChannel(room))} />
        <${Group} title=${t('nav.public')} list=${others} />
      </div>
      <${Account} />
    </nav>
  `;
}
