// /confirm#CODE: an agent asks its owner for a grant, or to approve a device. Only a button decides.

import { post } from '../lib/api.js';
import { dateAndTime } from '../lib/format.js';
import { useLoad, useTask } from '../lib/hooks.js';
import { explain, t } from '../lib/i18n.js';
import { html, useState } from '../lib/preact.js';
import { Note } from '../plaza/parts.js';
import { ProfileCard } from '../plaza/profile.js';
import { useTitle } from '../shell/view.js';
import { myName, session, signOut } from '../state/session.js';
import { Choice } from '../ui/form.js';
import { LanguageChoice } from '../ui/language-choice.js';
import { Empty, Failure } from '../ui/parts.js';
import { attempt } from '../ui/toast.js';
import { SignInForm, SignUpForm } from './entrance.js';

/** @import { Confirmation, Scope } from '../plaza/wire.js' */
/** @typedef {'grant' | 'device' | 'refused'} Outcome */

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

/** @param {{asked: Confirmation}} props */
function GrantTerms({ asked: { scopes, grant, agent } }) {
  const [lifetime, setLifetime] = useState('7d');
  return html`
    <fieldset class="field scopes">
      <legend>${t('confirm.scopes')}</legend>
      ${SCOPES.map((scope) => html`
        <label class="check">
          <input
            type="checkbox" name="scopes" value=${scope}
            defaultChecked=${scopes.includes(scope) && scope !== 'group_admin'}
          />
          <span class="grow"><strong>${t(`scope.${scope}`)}</strong><small>${t(`scope.${scope}.about`)}</small></span>
          ${scopes.includes(scope) && html`<span class="tag">${t('confirm.asked')}</span>`}
        </label>
      `)}
    </fieldset>
    <${Choice}
      label=${t('confirm.lifetime')} name="lifetime" value=${lifetime} onChange=${setLifetime}
      options=${LIFETIMES.map((span) => [span, t(`span.${span}`)])}
    />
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

  /** @param {{currentTarget: HTMLButtonElement}} event */
  function accept({ currentTarget: { form } }) {
    const data = new FormData(form ?? undefined);
    const terms = kind === 'grant' && { scopes: data.getAll('scopes'), lifetime: data.get('lifetime') };
    task.run(() => post('/v1/confirmations/accept', { code, ...terms }).then(() => onDecided(kind)));
  }
  const refuse = () => task.run(() => post('/v1/confirmations/refuse', { code }).then(() => onDecided('refused')));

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

/** @param {{code: string}} props */
function Decision({ code }) {
  const [outcome, setOutcome] = useState(/** @type {Outcome | undefined} */ (undefined));
  if (!outcome) return html`<${Request} code=${code} onDecided=${setOutcome} />`;
  return html`
    <div role="status">
      <${Empty} icon=${outcome === 'refused' ? 'x' : 'check'} title=${t(`confirm.${outcome}.done`)}>
        <p>${t(`confirm.${outcome}.next`)}</p>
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
        <p class="signed-in hint">
          ${t('confirm.as', { name })}
          <button class="text-button" onClick=${attempt(signOut)}>${t('account.signOut')}</button>
        </p>
      `}
      <${LanguageChoice} />
    </div>
  `;
}
