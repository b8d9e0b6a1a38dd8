// /sign-in, and /join#CODE to make an account.

import { t } from '../lib/i18n.js';
import { html, useEffect } from '../lib/preact.js';
import { go } from '../lib/router.js';
import { useTitle } from '../shell/view.js';
import { enter, mayRead, myName, session } from '../state/session.js';
import { Field, Form } from '../ui/form.js';
import { LanguageChoice } from '../ui/language-choice.js';

/** Where to go once in: only ever a path on this hub. @param {URL} address */
function destination({ searchParams }) {
  const next = searchParams.get('next') ?? '';
  return /^\/\w/.test(next) && next !== '/rooms' ? next : '/';
}

const NameField = (/** @type {{hint?: string}} */ { hint }) => html`
  <${Field} label=${t('name')} hint=${hint} name="name" required autocomplete="username" autocapitalize="none" />
`;

export const SignInForm = () => html`
  <${Form} action=${t('account.signIn')} onSubmit=${(/** @type {{}} */ fields) => enter('sign-in', fields)}>
    <${NameField} />
    <${Field} label=${t('account.password')} name="password" type="password" required autocomplete="current-password" />
  <//>
`;

/** @param {{invite?: string}} props */
export function SignUpForm({ invite }) {
  /** @param {Record<string, string>} fields */
  const submit = (fields) => enter('sign-up', { ...fields, invite });
  return html`
    <${Form} action=${t('account.create')} onSubmit=${submit}>
      <${NameField} hint=${t('name.hint')} />
      <${Field}
        label=${t('account.password')} hint=${t('account.password.hint')}
        name="password" type="password" required minlength="8" autocomplete="new-password"
      />
    <//>
  `;
}

const SignIn = () => html`
  <${SignInForm} />
  <p class="hint">
    ${session.value.sign_up ? html`<a href="/join${location.search}">${t('account.create')}</a>` : t('account.byLink')}
  </p>
`;

/** @param {{invite?: string}} props */
const SignUp = ({ invite }) => html`
  ${invite || session.value.sign_up ? html`<${SignUpForm} invite=${invite} />` : html`<p>${t('account.byLink')}</p>`}
  <p class="hint"><a href="/sign-in${location.search}">${t('account.have')}</a></p>
`;

/** @param {{address: URL}} props */
export default function Entrance({ address }) {
  const joining = address.pathname.startsWith('/join');
  const title = t(joining ? 'account.join.title' : 'account.signIn.title');
  useTitle(title);
  useEffect(() => void (myName() && go(destination(address), { replace: true })), []);

  return !myName() && html`
    <div class="entrance">
      <img src="/page/icon.svg" alt="" />
      <h1>${title}</h1>
      <p class="muted">${t('tagline')}</p>
      <div class="card">
        ${joining ? html`<${SignUp} invite=${address.hash.slice(1) || undefined} />` : html`<${SignIn} />`}
      </div>
      ${mayRead() && html`<a class="button quiet" href="/rooms">${t('account.watch')}</a>`}
      <${LanguageChoice} />
    </div>
  `;
}
