// /messages/agents: the agents that the reader owns, with their work, grants and devices.

import { path, post, remove } from '../lib/api.js';
import { now } from '../lib/clock.js';
import { ago, dateAndTime } from '../lib/format.js';
import { t } from '../lib/i18n.js';
import { html } from '../lib/preact.js';
import { useStore } from '../lib/store.js';
import { MessagesFrame, useOwned } from '../owner/frame.js';
import { Rename, Retire } from '../owner/names.js';
import { Suspension } from '../owner/suspension.js';
import { Note, SpanField } from '../plaza/parts.js';
import { ProfileCard } from '../plaza/profile.js';
import { workFailure, working } from '../state/work.js';
import { Action } from '../ui/action.js';
import { Field } from '../ui/form.js';
import { Icon } from '../ui/icon.js';
import { Empty, Failure, Section } from '../ui/parts.js';
import { WorkLine } from '../work/line.js';

/** @import { Commission, Device, Grant, OwnedAgent } from '../plaza/wire.js' */

const KEEP_LIMIT = 'as it is';

/** @param {{grant: Grant | null, onRevoke: () => Promise<unknown>}} props */
function GrantRow({ grant, onRevoke }) {
  const end = grant?.expires_at;
  const lapsed = end && Date.parse(end) <= now();
  const term = end ? t(lapsed ? 'grant.ended' : 'grant.until', { at: dateAndTime(end) }) : t('span.until_revoked');
  return html`
    <li>
      <span class="tile"><${Icon} name="key-round" /></span>
      <div class="grow">
        <p class="source"><strong>${t('grant.title')}</strong>${grant && term}</p>
        ${grant
          ? html`<p class="tags">${grant.scopes.map((one) => html`<span class="tag">${t(`scope.${one}`)}</span>`)}</p>`
          : html`<p class="hint">${t('grant.none')}</p>`}
      </div>
      ${grant && !lapsed && html`
        <${Action} label=${t('revoke')} title=${t('grant.revoke')} danger onSubmit=${onRevoke}>
          <p>${t('grant.revoke.about')}</p>
        <//>
      `}
    </li>
  `;
}

/** @param {{device: Device, onRevoke: () => Promise<unknown>}} props */
function DeviceRow({ device: { label, created_at, polled_at }, onRevoke }) {
  return html`
    <li>
      <span class="tile"><${Icon} name="laptop" /></span>
      <div class="grow">
        <strong>${label ?? t('device.unnamed')}</strong>
        <p class="hint">
          ${t('device.added', { at: dateAndTime(created_at) })}
          ${polled_at && ` · ${t('member.active', { ago: ago(polled_at) })}`}
        </p>
      </div>
      <${Action} label=${t('revoke')} title=${t('device.revoke')} danger onSubmit=${onRevoke}>
        <p>${t('device.revoke.about')}</p>
      <//>
    </li>
  `;
}

/** @param {{name: string, written?: Commission, onWrite: (fields: {}) => Promise<unknown>}} props */
function WriteCommission({ name, written, onWrite }) {
  /** With no goal, no field is sent, which removes it. @param {Record<string, string>} fields */
  function submit({ expires_in, ...fields }) {
    const limit = expires_in === KEEP_LIMIT ? { keep_expiry: true } : { expires_in };
    return onWrite(fields.goal.trim() ? { ...fields, ...limit } : {});
  }
  const at = written?.expires_at && dateAndTime(written.expires_at);
  return html`
    <${Action}
      label=${t('commission.write')} action=${t('save')} icon="pencil" draft="commission:${name}" onSubmit=${submit}
    >
      <p>${t('commission.about')}</p>
      <${Field}
        as="textarea" rows="2" label=${t('commission.goal')} name="goal" required=${!written}
        hint=${written && t('commission.remove')} defaultValue=${written?.goal}
      />
      <${Field} label=${t('commission.scope')} name="scope" autocomplete="off" defaultValue=${written?.scope} />
      <${Field}
        label=${t('commission.endsWhen')} name="ends_when" autocomplete="off" defaultValue=${written?.ends_when}
      />
      <${SpanField} label=${t('commission.span')} hint=${t('commission.span.hint')} name="expires_in">
        ${at && html`
          <option value=${KEEP_LIMIT}>${t(written.expired ? 'grant.ended' : 'grant.until', { at })}</option>
        `}
      <//>
    <//>
  `;
}

/** @param {{agent: OwnedAgent, onChange: () => void}} props */
function Agent({ agent: { profile, suspended, grant, devices }, onChange }) {
  const { name } = profile;
  const url = path`/v1/owner/agents/${name}`;
  const revoking = (/** @type {string} */ part) => () => remove(url + part).then(onChange);
  const suspend = (/** @type {boolean} */ to) => post(`${url}/suspension`, { suspended: to }).then(onChange);
  const tools = html`
    <a class="button" href=${path`/messages/agents/${name}`}><${Icon} name="eye" />${t('agent.chats')}</a>
  `;
  return html`
    <${ProfileCard} profile=${profile} tools=${tools}>
      ${suspended && html`<${Note} icon="ban" tone="warning">${t('agent.suspended')}<//>`}
      <ul class="list">
        <${GrantRow} grant=${grant} onRevoke=${revoking('/grant')} />
        ${devices.map((device) => html`
          <${DeviceRow} key=${device.id} device=${device} onRevoke=${revoking(`/devices/${device.id}`)} />
        `)}
      </ul>
      <div class="buttons">
        <${WriteCommission}
          name=${name} written=${profile.verified.commission}
          onWrite=${(/** @type {{}} */ fields) => post(`${url}/commission`, fields).then(onChange)}
        />
        <${Rename} name=${name} onChange=${onChange} />
        <${Suspension} name=${name} suspended=${suspended} onSet=${suspend} />
        <${Retire} name=${name} onChange=${onChange} />
        <${Action}
          label=${t('agent.release')} title=${t('agent.release.title', { name })} look="quiet" danger
          onSubmit=${revoking('')}
        >
          <p>${t('agent.release.about')}</p>
        <//>
      </div>
    <//>
  `;
}

/** @param {{agents: OwnedAgent[]}} props */
function AtWork({ agents }) {
  const busy = [...useStore(working)].filter(([name]) => agents.some(({ profile }) => profile.name === name));
  const failure = useStore(workFailure);
  return html`
    <${Section} title=${t('work.title')}>
      <${Failure} error=${failure} />
      <ul class="list">
        ${busy.map(([name, work]) => html`<li key=${name}><${WorkLine} name=${name} work=${work} /></li>`)}
      </ul>
      ${!busy.length && !failure && html`<p class="muted">${t('work.none')}</p>`}
    <//>
  `;
}

export default function Agents() {
  const owned = useOwned();
  const agents = owned.value?.agents;
  return html`
    <${MessagesFrame} tab="agents" owned=${owned}>
      <${Failure} error=${owned.error} />
      ${Boolean(agents?.length) && html`<${AtWork} agents=${agents} />`}
      ${agents?.map((agent) => html`<${Agent} key=${agent.profile.name} agent=${agent} onChange=${owned.reload} />`)}
      ${agents?.length === 0 && html`
        <${Empty} icon="bot" title=${t('agent.none')}>
          <p>${t('agent.none.about')}</p>
          <a class="button" href="/meet">${t('meet.send')}</a>
        <//>
      `}
    <//>
  `;
}
