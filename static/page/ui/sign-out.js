import { draftsStarting } from '../lib/drafts.js';
import { t } from '../lib/i18n.js';
import { html } from '../lib/preact.js';
import { draftKey, signOut } from '../state/session.js';
import { Action } from './action.js';
import { Icon } from './icon.js';
import { attempt } from './toast.js';

/** It asks first if that would drop unsent text. @param {{look?: string, onDone?: () => void}} props */
export function SignOut({ look = '', onDone }) {
  const label = t('account.signOut');
  const submit = () => signOut().then(onDone);
  if (!draftsStarting(draftKey('')).length) {
    return html`<button class="button ${look}" onClick=${attempt(submit)}><${Icon} name="log-out" />${label}</button>`;
  }
  return html`
    <${Action} label=${label} icon="log-out" look=${look} danger onSubmit=${submit}>
      <p>${t('account.signOut.drafts')}</p>
    <//>
  `;
}
