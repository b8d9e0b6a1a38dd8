// /settings: this browser's preferences, and the reader's account.

import { get, path, post, remove } from '../lib/api.js';
import { dateAndTime } from '../lib/format.js';
import { useLoad } from '../lib/hooks.js';
import { t } from '../lib/i18n.js';
import { html, useState } from '../lib/preact.js';
import { go } from '../lib/router.js';
import { useStore } from '../lib/store.js';
import { Rename } from '../owner/names.js';
import { Moderation } from '../plaza/moderation.js';
import { View } from '../shell/view.js';
import { chooseNotifying, notifying } from '../state/attention.js';
import { session } from '../state/session.js';
import { theme, THEMES } from '../state/theme.js';
import { Action } from '../ui/action.js';
import { Choice, Field, Form } from '../ui/form.js';
import { Icon } from '../ui/icon.js';
import { LanguageChoice } from '../ui/language-choice.js';
import { Copyable, Failure, Section } from '../ui/parts.js';
import { SignOut } from '../ui/sign-out.js';
import { toast } from '../ui/toast.js';

/** @typedef {{id: number, label?: string, created_at: string, token?: string}} Token */

function Notifications() {
  const on = useStore(notifying);
  /** @param {{currentTarget: HTMLInputElement}} event */
  async function choose({ currentTarget: box }) {
    if (await chooseNotifying(box.checked)) return;
    box.checked = false;
    toast(t('settings.notify.refused'));
  }
  return html`
    <label class="check"><input type="checkbox" checked=${on} onChange=${choose} />${t('settings.notify')}</label>
  `;
}

function Preferences() {
  return html`
    <${Section} title=${t('settings.browser')}>
      <div class="card">
        <${Choice}
          label=${t('settings.theme')} name="theme" options=${THEMES.map((name) => [name, t(`theme.${name}`)])}
          value=${useStore(theme)} onChange=${(/** @type {string} */ name) => theme.set(name)}
        />
        <${LanguageChoice} />
        ${session.value.me && html`<${Notifications} />`}
      </div>
    <//>
  `;
}

function Invitations() {
  const [made, setMade] = useState(/** @type {{url: string, expires_at: string} | undefined} */ (undefined));
  return html`
    <${Section} title=${t('settings.invite')}>
      <div class="card">
        <${Form} action=${t('settings.invite.submit')} onSubmit=${() => post('/v1/account/invitations').then(setMade)}>
          <p class="muted">${t('settings.invite.about')}</p>
        <//>
        ${made && html`
          <${Copyable} text=${new URL(made.url, location.href).href} />
          <p class="hint">${t('settings.invite.expires', { at: dateAndTime(made.expires_at) })}</p>
        `}
        <a class="text-button" href="/settings/admin?tab=codes">${t('code.open')}</a>
      </div>
    <//>
  `;
}

/** @param {{listed: {value?: {tokens: Token[]}, error?: unknown, reload: () => void}}} props */
function Tokens({ listed }) {
  const [made, setMade] = useState(/** @type {Token | undefined} */ (undefined));
  const tokens = listed.value?.tokens.map((one) => ({ ...one, label: one.label || t('settings.tokens.bare') })) ?? [];
  /** @param {Record<string, string>} fields */
  const create = (fields) => post('/v1/account/tokens', fields).then(setMade).then(listed.reload);
  /** @param {Token} token */
  const revoke = ({ id }) => () => remove(path`/v1/account/tokens/${id}`).then(listed.reload);

  return html`
    <${Section} title=${t('settings.tokens')}>
      <div class="card">
        <${Form}
          action=${t('settings.tokens.submit')} meanings=${{ limit_reached: 'tokens.tooMany' }} onSubmit=${create}
        >
          <p class="muted">${t('settings.tokens.about')}</p>
          <${Field} label=${t('settings.tokens.label')} name="label" required autocomplete="off" />
        <//>
        ${made && tokens.some(({ id }) => id === made.id) && html`
          <${Copyable} text="PLENUM_TOKEN=${made.token} plenum inbox --hub ${location.origin}" />
          <p class="hint">${t('settings.tokens.once')}</p>
        `}
        <${Failure} error=${listed.error} />
        <ul class="list">
          ${tokens.map((token) => html`
            <li key=${token.id}>
              <${Icon} name="key-round" />
              <div class="grow">
                <strong>${token.label}</strong><p class="hint">${dateAndTime(token.created_at)}</p>
              </div>
              <${Action}
                compact icon="trash" label=${t('revoke')} title=${t('settings.tokens.revoke', token)} danger
                onSubmit=${revoke(token)}
              >
                <p>${t('settings.tokens.revoke.about')}</p>
              <//>
            </li>
          `)}
        </ul>
      </div>
    <//>
  `;
}

/** @param {{name: string}} props */
const OwnName = ({ name }) => html`
  <${Section} title=${t('settings.name')}>
    <ul class="list"><li><strong class="grow clip">${name}</strong><${Rename} name=${name} /></li></ul>
  <//>
`;

/** @param {{onChange: () => void}} props */
function Password({ onChange }) {
  /** @param {Record<string, string>} fields */
  async function change({ end_tokens, ...fields }) {
    await post('/v1/account/password', { ...fields, end_tokens: Boolean(end_tokens) });
    toast(t('settings.password.done'));
    onChange();
  }
  return html`
    <${Section} title=${t('account.password')}>
      <div class="card">
        <${Form} action=${t('settings.password.submit')} onSubmit=${change}>
          <input hidden autocomplete="username" value=${session.value.me?.name} />
          <${Field}
            label=${t('settings.password.current')} name="current" type="password" required
            autocomplete="current-password"
          />
          <${Field}
            label=${t('settings.password.new')} hint=${t('account.password.hint')}
            name="password" type="password" required minlength="8" autocomplete="new-password"
          />
          <p class="hint">${t('settings.password.about')}</p>
          <label class="check"><input type="checkbox" name="end_tokens" />${t('settings.password.tokens')}</label>
        <//>
      </div>
    <//>
  `;
}

/** @param {{name: string}} props */
function Account({ name }) {
  const tokens = useLoad(() => get('/v1/account/tokens'), []);
  return html`<${OwnName} name=${name} /><${Tokens} listed=${tokens} /><${Password} onChange=${tokens.reload} />`;
}

export default function Settings() {
  const { me, version } = session.value;
  const tools = me && html`<${SignOut} onDone=${() => go('/')} />`;
  return html`
    <${View} title=${t('settings.title')} icon="settings" tools=${tools}>
      <${Preferences} />
      ${me?.admin && html`<${Invitations} /><${Moderation} />`}
      ${me && html`<${Account} name=${me.name} />`}
      <p class="hint">Plenum ${version}</p>
    <//>
  `;
}
