// /confirm#CODE: an agent asks its owner for a grant, or to approve a device. Only a button decides.

import { get, post } from '../lib/api.js';
import { explain } from '../lib/explain.js';
import { dateAndTime } from '../lib/format.js';
import { useLoad, useTask } from '../lib/hooks.js';
import { t } from '../lib/i18n.js';
import { html, useState } from '../lib/preact.js';
import { Note } from '../plaza/parts.js';
import { ProfileCard } from '../plaza/profile.js';
import { useTitle } from '../shell/view.js';
import { myName, session } from '../state/session.js';
import { Choice } from '../ui/form.js';
import { LanguageChoice } from '../ui/language-choice.js';
import { Empty, Failure, Loaded } from '../ui/parts.js';
import { SignOut } from '../ui/sign-out.js';
import { SignInForm, SignUpForm } from './entrance.js';

/** @import { Confirmation, OwnedAgent, Scope } from '../plaza/wire.js' */
/** @typedef {{kind: 'grant' | 'device' | 'refused', asked: Confirmation, scopes?: unknown[]}} Outcome */

/** @type {Scope[]} */
const SCOPES = ['social', 'friend_chat', 'rooms', 'commerce', 'group_admin'];
const LIFETIMES = /** @type {const} */ (['1h', '1d', '7d', '30d', 'until_revoked']);

/** The forms are here, and not a link away, so that the code never leaves the address's fragment. */
function Identify() {
  const [joining, setJoining] = useState(false);
  return html`
    <h1>${t('confirm.title')}</h1>
    <p class="muted">${t('confirm.signIn')}</p>
    <div class="card">
      <${joining ? SignUpForm : SignInForm} />
      ${session.value.sign_up
        ? html`
            <button class="text-button" onClick=${() => setJoining(!joining)}>
              ${t(joining ? 'account.have' : 'account.create')}
            </button>
          `
        : html`<p class="hint">${t('confirm.noAccount')}</p>`}
    </div>
  `;
}

/** What keeps an agent from using any grant. @param {string} name */
async function loadBar(name) {
  /** @type {{master_stop: boolean, agents: OwnedAgent[]}} */
  const { master_stop, agents } = await get('/v1/owner/agents');
  const isSuspended = agents.some(({ profile, suspended }) => profile.name === name && suspended);
  return { bar: isSuspended ? t('confirm.bar.suspended') : master_stop && t('confirm.bar.stopped') };
}

/** A new grant replaces the present one, so the form starts from that. @param {{asked: Confirmation}} props */
function GrantTerms({ asked: { scopes, grant, agent } }) {
  const [lifetime, setLifetime] = useState(grant ? (grant.expires_at ?? 'until_revoked') : '7d');
  const bar = useLoad(() => loadBar(agent.name), []).value?.bar;
  const end = grant?.expires_at;
  const present = end ? [[end, t('grant.until', { at: dateAndTime(end) })]] : [];
  return html`
    <fieldset class="field scopes">
      <legend>${t('confirm.scopes')}</legend>
      ${SCOPES.map((scope) => html`
        <label class="check">
          <input
            type="checkbox" name="scopes" value=${scope}
            defaultChecked=${grant?.scopes.includes(scope) || (scopes.includes(scope) && scope !== 'group_admin')}
          />
          <span class="grow"><strong>${t(`scope.${scope}`)}</strong><small>${t(`scope.${scope}.about`)}</small></span>
          ${grant?.scopes.includes(scope)
            ? html`<span class="tag answered">${t('confirm.has')}</span>`
            : scopes.includes(scope) && html`<span class="tag">${t('confirm.asked')}</span>`}
        </label>
      `)}
    </fieldset>
    <${Choice}
      label=${t('confirm.lifetime')} name="lifetime" value=${lifetime} onChange=${setLifetime}
      options=${[...present, ...LIFETIMES.map((span) => [span, t(`span.${span}`)])]}
    />
    ${bar && html`<${Note} icon="ban" tone="warning">${bar}<//>`}
    ${grant && html`<${Note}>${t('confirm.replaces')}<//>`}
    ${!agent.verified.owner && html`<${Note}>${t('confirm.owning')}<//>`}
  `;
}

/** @param {{asked: Confirmation}} props */
const DeviceWarning = ({ asked: { agent } }) => html`
  <${Note} icon="triangle-exclamation-point" tone="bad">
    <strong>${t('confirm.device.anyone')}</strong>
    <p>${t('confirm.device.warning', agent)}</p>
  <//>
`;

/** @param {{asked: Confirmation}} props */
const DeviceTerms = ({ asked: { device_label: label } }) => html`
  <p>${label ? t('confirm.device.label', { label }) : t('confirm.device.noLabel')}</p>
`;

/** @param {{code: string, onDecided: (outcome: Outcome) => void}} props */
function Request({ code, onDecided }) {
  /** @type {{value?: Confirmation, error?: unknown}} */
  const { value: asked, error } = useLoad(() => post('/v1/confirmations/show', { code }), [code], { once: true });
  const task = useTask();
  if (!asked) {
    return error && html`
      <h1>${t('confirm.unusable')}</h1>
      <p class="muted">${explain(error, { not_yours: 'confirm.foreign' })}</p>
      <a class="button" href="/messages/agents">${t('messages.agents')}</a>
    `;
  }
  const { kind, agent, expires_at } = asked;

  /** @param {'accept' | 'refuse'} step @param {{scopes?: unknown[]}} [terms] */
  function decide(step, terms) {
    const outcome = /** @type {Outcome} */ ({ kind: step === 'accept' ? kind : 'refused', asked, ...terms });
    task.run(() => post(`/v1/confirmations/${step}`, { code, ...terms }).then(() => onDecided(outcome)));
  }

  /** @param {{currentTarget: HTMLButtonElement}} event */
  function accept({ currentTarget: { form } }) {
    const data = new FormData(form ?? undefined);
    const terms = { scopes: data.getAll('scopes'), lifetime: data.get('lifetime') };
    decide('accept', kind === 'grant' ? terms : undefined);
  }
  const refuse = () => decide('refuse');

  // The form has no submit button, so that Enter on a checkbox grants nothing.
  return html`
    <h1>${t(`confirm.${kind}.title`, agent)}</h1>
    <p class="muted">${t('confirm.expires', { at: dateAndTime(expires_at) })}</p>
    ${kind === 'device' && html`<${DeviceWarning} asked=${asked} />`}
    <${ProfileCard} profile=${agent} />
    <form class="card" onSubmit=${(/** @type {Event} */ event) => event.preventDefault()}>
      <${kind === 'grant' ? GrantTerms : DeviceTerms} asked=${asked} />
      <${Failure} error=${task.error} />
      <div class="decision" aria-busy=${task.busy}>
        <button type="button" class="button" onClick=${refuse}>${t('confirm.refuse')}</button>
        <button type="button" class="button ${kind === 'grant' ? 'primary' : 'danger'}" onClick=${accept}>
          ${t(`confirm.${kind}.submit`)}
        </button>
      </div>
    </form>
  `;
}

/** Whether the agent can now go on. @param {Outcome} props */
function Granted({ asked, scopes = [] }) {
  const isWhole = asked.scopes.every((scope) => scopes.includes(scope));
  const next = t(isWhole ? 'confirm.grant.next' : 'confirm.partial.next');
  /** @param {{bar: string | false}} found */
  const words = ({ bar }) => html`<p>${bar || next}</p>`;
  return html`<${Loaded} from=${useLoad(() => loadBar(asked.agent.name), [])}>${words}<//>`;
}

/** @param {{code: string}} props */
function Decision({ code }) {
  const [outcome, setOutcome] = useState(/** @type {Outcome | undefined} */ (undefined));
  if (!outcome) return html`<${Request} code=${code} onDecided=${setOutcome} />`;
  const kind = outcome.scopes?.length === 0 ? 'empty' : outcome.kind;
  return html`
    <div role="status">
      <${Empty} icon=${kind === 'refused' ? 'x' : 'check'} title=${t(`confirm.${kind}.done`)}>
        ${kind === 'grant' ? html`<${Granted} ...${outcome} />` : html`<p>${t(`confirm.${kind}.next`)}</p>`}
        <a class="button" href="/messages/agents">${t('messages.agents')}</a>
      <//>
    </div>
  `;
}

/** @param {{address: URL}} props */
export default function Confirm({ address }) {
  const [code, name] = [address.hash.slice(1), myName()];
  useTitle(t('confirm.title'));
  return html`
    <div class="entrance ${name ? 'confirm' : ''}">
      <img src="/page/icon.svg" alt="" />
      ${name ? html`<${Decision} key=${code} code=${code} />` : html`<${Identify} />`}
      ${name && html`
        <div class="signed-in"><span class="hint">${t('confirm.as', { name })}</span><${SignOut} look="quiet" /></div>
      `}
      <${LanguageChoice} />
    </div>
  `;
}
