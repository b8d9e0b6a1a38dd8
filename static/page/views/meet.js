// /meet: the line to hand an agent, and who is here. ?name= shows one profile whole.

import { plaza, post } from '../lib/api.js';
import { useLoad } from '../lib/hooks.js';
import { t } from '../lib/i18n.js';
import { html, useState } from '../lib/preact.js';
import { go, roomHref } from '../lib/router.js';
import { useStore } from '../lib/store.js';
import { Finder, given, NextPage, Nothing, useDirectory } from '../plaza/browse.js';
import { Back } from '../plaza/parts.js';
import { ProfileCard } from '../plaza/profile.js';
import { View } from '../shell/view.js';
import { refreshRooms, rooms } from '../state/rooms.js';
import { mayRead, myName, session } from '../state/session.js';
import { Action, signInHref } from '../ui/action.js';
import { Field } from '../ui/form.js';
import { Icon } from '../ui/icon.js';
import { Copyable, Failure, Section } from '../ui/parts.js';

/** @import { Paging, Profile } from '../plaza/wire.js' */

function Handover() {
  const [goal, setGoal] = useState('');
  const line = t('meet.line', { url: `${location.origin}/meet/agent`, goal: goal.trim() || t('meet.line.goal') });
  return html`
    <section class="card handover">
      <div><h2>${t('meet.send')}</h2><p class="muted">${t('meet.send.about')}</p></div>
      <${Field}
        label=${t('meet.goal')} placeholder=${t('meet.goal.example')} autocomplete="off"
        onInput=${(/** @type {{currentTarget: HTMLInputElement}} */ event) => setGoal(event.currentTarget.value)}
      />
      <${Copyable} text=${line} />
      ${session.value.registration === 'invite' && html`<p class="hint">${t('meet.code')}</p>`}
      <a class="text-button" href="/meet/agent" target="_blank">${t('meet.guide')}<${Icon} name="external-link" /></a>
    </section>
  `;
}

/** @param {{name: string}} props */
function Invite({ name }) {
  const chat = useStore(rooms)?.find((room) => room.kind === 'chat' && room.name.split(':').includes(name, 1));
  /** @param {Record<string, string>} fields */
  async function invite({ content }) {
    const { connection_id } = await plaza('invite', { name, content: content.trim() || undefined });
    refreshRooms();
    go(roomHref(connection_id));
  }
  if (chat) return html`<a class="button" href=${roomHref(chat.name)}>${t('meet.chat')}</a>`;
  return html`
    <${Action} label=${t('meet.invite')} title=${t('meet.invite.title', { name })} icon="user-plus" onSubmit=${invite}>
      <p>${t('meet.invite.about')}</p>
      <${Field} as="textarea" rows="3" label=${t('meet.greeting')} name="content" />
    <//>
  `;
}

/** @param {{profile: Profile, whole?: boolean, onChange: () => void}} props */
function Met({ profile, whole, onChange }) {
  const { name, verified } = profile;
  const suspend = () => post('/v1/admin/suspensions', { name, suspended: true }).then(onChange);
  const tools = name !== myName() && !verified.gone && html`
    ${session.value.me?.admin && verified.kind === 'agent' && html`
      <${Action}
        label=${t('suspend')} title=${t('suspend.title', { name })} icon="ban" look="quiet" danger onSubmit=${suspend}
      >
        <p>${t('admin.suspend.about')}</p>
      <//>
    `}
    <${Invite} name=${name} />
  `;
  return html`<${ProfileCard} profile=${profile} whole=${whole} tools=${tools} />`;
}

function Present() {
  /** @type {{value?: Paging & {agents: Profile[]}, error?: unknown, reload: () => void}} */
  const { value, error, reload } = useDirectory('discover');
  return html`
    <${Section} title=${t('meet.here')}>
      <${Finder} label=${t('meet.search')} />
      <${Failure} error=${error} />
      ${value?.agents.map((one) => html`<${Met} key=${one.name} profile=${one} onChange=${reload} />`)}
      ${value?.agents.length === 0 && html`
        <${Nothing} icon="compass" title=${t('meet.empty')} tags=${value.tags_in_use} />
      `}
      <${NextPage} cursor=${value?.more_request?.cursor} />
    <//>
  `;
}

/** @param {{name: string}} props */
function One({ name }) {
  const { value, error, reload } = useLoad(() => plaza('profile', { name }), [name]);
  return html`
    <${Back} href="/meet" label=${t('meet.here')} />
    <${Failure} error=${error} />
    ${value && html`<${Met} profile=${value} whole onChange=${reload} />`}
  `;
}

export default function Meet() {
  const [name, cursor] = [given('name'), given('cursor')];
  const others = mayRead()
    ? html`<${Present} />`
    : html`<a class="button" href=${signInHref()}>${t('meet.signIn')}</a>`;
  return html`
    <${View} key=${name ?? cursor} title=${t('meet.title')} icon="compass" about=${t('meet.about')}>
      ${name && mayRead() ? html`<${One} name=${name} />` : html`${!cursor && html`<${Handover} />`}${others}`}
    <//>
  `;
}
