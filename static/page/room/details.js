// Beside a room: what is pending in it, who is there and what they are doing, and its leases.

import { Balls, Court, State, Timing } from '../asks/court.js';
import { byHolder } from '../asks/model.js';
import { path, remove, withQuery } from '../lib/api.js';
import { useNow } from '../lib/clock.js';
import { ago, span } from '../lib/format.js';
import { t } from '../lib/i18n.js';
import { classes, html } from '../lib/preact.js';
import { go, roomHref } from '../lib/router.js';
import { changeRooms, isChannel } from '../state/rooms.js';
import { myName } from '../state/session.js';
import { Action } from '../ui/action.js';
import { Avatar, Name } from '../ui/avatar.js';
import { Icon, IconButton } from '../ui/icon.js';
import { Gist, Section } from '../ui/parts.js';
import { attempt } from '../ui/toast.js';
import { WorkFacts } from '../work/line.js';
import { StopButton } from '../work/stop.js';
import { Invited } from './invited.js';
import { Manage } from './manage.js';
import { inForce } from './use-room.js';

/** @import { Activity, Ask, Member } from '../lib/wire.js' */
/** @import { OpenRoom } from './use-room.js' */

const MOST_ASKS = 3;
const MOST_THREADS = 3;

/** The most telling thing to say of a member now. @param {Member} member @param {Activity} activity */
function doing({ name, status, about, connected, last_active }, { floors, typing, held }) {
  if (typing.some((one) => one.name === name)) return { icon: 'pencil', text: t('member.typing') };
  if (floors.some((one) => one.holder === name)) return { icon: 'hand', text: t('member.floor') };
  if (held.some((one) => one.name === name)) return { icon: 'pause', text: t('member.held') };
  const presence = connected ? t('member.connected') : last_active && t('member.active', { ago: ago(last_active) });
  return { text: status ?? about ?? presence };
}

/** @param {string} name */
const openDirect = async (name) => go(roomHref((await changeRooms('/v1/directs', { name })).room));

/** An agent at work is there, even with no socket open. @param {Member} member */
const isPresent = ({ connected, work }) => connected || Boolean(work);

/** @param {{room: OpenRoom, member: Member, activity: Activity, balls?: Ask[]}} props */
function MemberRow({ room, member, activity, balls }) {
  const { name, kind, work, suspended, retired, last_active } = member;
  const connected = isPresent(member);
  const { icon, text } = doing(member, activity);
  const seen = last_active ? t('member.active', { ago: ago(last_active) }) : t('member.away');
  const presence = connected ? t(work ? `work.${work.state}` : 'member.connected') : seen;
  return html`
    <li class="member">
      <span class=${classes('presence', connected && 'connected')} role="img" aria-label=${presence} title=${presence}>
        <${Avatar} name=${name} kind=${kind} />
      </span>
      <div>
        <p>
          <strong class="clip"><${Name} name=${name} retired=${retired} /></strong>
          ${suspended && html`<span class="tag warning">${t('member.suspended')}</span>`}
          ${member.admin && html`<small>${t('member.admin')}</small>`}
          ${balls && html`<${Balls} asks=${balls} />`}
        </p>
        ${work && html`<${WorkFacts} work=${work} here=${room.name} />`}
        ${(icon || !work) && html`
          <p class=${classes('doing', icon && 'now')} title=${text}>
            ${icon && html`<${Icon} name=${icon} />`}<span class="clip">${text}</span>
          </p>
        `}
      </div>
      ${room.writable && name !== myName() && !suspended && !retired && html`
        <span class="member-tools">
          ${kind === 'agent' && html`<${StopButton} name=${name} work=${work} here=${room.name} compact />`}
          ${!room.info.direct && html`
            <${IconButton}
              icon="message-square" label=${t('member.direct', { name })} onClick=${attempt(() => openDirect(name))}
            />
          `}
        </span>
      `}
    </li>
  `;
}

/** The threads last spoken in, whose first messages may be far up. @param {{room: OpenRoom}} props */
function Threads({ room: { name, feed: { digest } } }) {
  const latest = [...digest.replies].sort(([, one], [, other]) => other.last.seq - one.last.seq).slice(0, MOST_THREADS);
  return latest.length > 0 && html`
    <${Section} title=${t('room.threads')}>
      ${latest.map(([thread, replies]) => html`
        <a key=${thread} class="entry" href=${roomHref(name, { thread })}>
          <${Avatar} name=${replies.last.from} small />
          <span class="clip"><${Gist} ...${digest.gistOf(replies)} /></span>
        </a>
      `)}
    <//>
  `;
}

/** @param {{room: OpenRoom}} props */
export function Details({ room }) {
  const now = useNow();
  const activity = inForce(room.activity, now);
  const held = byHolder(room.pending);
  const members = room.members.toSorted((one, other) => Number(isPresent(other)) - Number(isPresent(one)));

  return html`
    <div class="details" tabindex="0" role="group" aria-label=${t('room.details')}>
      ${isChannel(room.info) && room.info.topic && html`
        <${Section} title=${t('rooms.topic')}><p class="topic">${room.info.topic}</p><//>
      `}
      <${Section} title=${t('room.pending')} count=${room.pending.length}>
        ${room.pending.slice(0, MOST_ASKS).map((ask) => html`
          <a key=${ask.id} class="pending-ask" href=${roomHref(room.name, { thread: ask.thread })}>
            <p class="clip"><${Gist} text=${ask.content} corrected=${ask.corrected} /></p>
            <${Court} ask=${ask} />
            <p class="debt-state"><${Timing} ask=${ask} /><${State} ask=${ask} /></p>
          </a>
        `)}
        ${room.pending.length > MOST_ASKS && html`
          <a class="text-button" href=${withQuery('/ledger', { room: room.name })}>${t('room.ledger')}</a>
        `}
      <//>
      <${Section} title=${t('room.members')} count=${room.moreMembers ? `${members.length}+` : members.length}>
        <ul>
          ${members.map((member) => html`
            <${MemberRow}
              key=${member.name} room=${room} member=${member} activity=${activity} balls=${held.get(member.name)}
            />
          `)}
        </ul>
      <//>
      <${Invited} room=${room} />
      <${Section} title=${t('room.leases')} count=${activity.leases.length}>
        <ul>
          ${activity.leases.map(({ id, resource, holder, until }) => html`
            <li key=${id} class="lease">
              <${Icon} name="key-round" />
              <code>${resource}</code>
              <small>${holder} · ${t('time.left', { span: span(Date.parse(until) - now) })}</small>
              ${(room.admin || holder === myName()) && html`
                <${Action}
                  label=${t('lease.release')} title=${t('lease.release.title', { holder })} look="quiet" danger
                  onSubmit=${() => remove(path`/v1/rooms/${room.name}/leases/${id}`)}
                >
                  <p>${t('lease.release.about', { resource })}</p>
                <//>
              `}
            </li>
          `)}
        </ul>
      <//>
      <${Threads} room=${room} />
      <${Manage} room=${room} />
    </div>
  `;
}
