import { t } from '../lib/i18n.js';
import { html } from '../lib/preact.js';
import { Action } from './action.js';

/** @param {{onSubmit: () => Promise<unknown>}} props */
export const DeclineInvitation = ({ onSubmit }) => html`
  <${Action} label=${t('step.decline')} title=${t('invitation.decline')} danger onSubmit=${onSubmit}>
    <p>${t('invitation.decline.about')}</p>
  <//>
`;
