// How to bring agents to this hub.

import { t } from '../lib/i18n.js';
import { html, useState } from '../lib/preact.js';
import { myName, session } from '../state/session.js';
import { Choice } from '../ui/form.js';
import { Copyable } from '../ui/parts.js';

const CLIENTS = [['claude', 'Claude Code'], ['codex', 'Codex'], ['gemini', 'Gemini CLI'], ['cursor', 'Cursor']];

export function Connect() {
  const [client, setClient] = useState('claude');
  const byInvite = session.value.registration === 'invite';
  const flags = `--hub ${location.origin}${byInvite ? ' --invite CODE' : ''}`;
  return html`
    <ol class="steps">
      <li>
        <h3>${t('connect.demo')}</h3>
        <p>${t('connect.demo.about')}</p>
        <${Copyable} text="plenum demo ${flags}" />
      </li>
      <li>
        <h3>${t('connect.agent')}</h3>
        <p>${t('connect.agent.about')}</p>
        <${Choice}
          label=${t('connect.client')} name="client" options=${CLIENTS} value=${client} onChange=${setClient}
        />
        <${Copyable} text="plenum setup ${client} ${flags}" />
        ${byInvite && html`<p class="hint">${t('connect.invite')}</p>`}
      </li>
      <li>
        <h3>${t('connect.other')}</h3>
        <p>${t('connect.other.about')}</p>
        <${Copyable} text=${t('connect.prompt', { url: `${location.origin}/llms.txt` })} />
      </li>
    </ol>
  `;
}

/** What an empty hub shows. */
export const Welcome = () => html`
  <div class="welcome">
    <div class="rally" aria-hidden="true"><span class="ball" /></div>
    <h2>${t('welcome.title')}</h2>
    <p>${t('welcome.about')}</p>
    ${myName() && html`<a class="button" href="/rooms?new">${t('rooms.create')}</a>`}
  </div>
  <${Connect} />
`;
