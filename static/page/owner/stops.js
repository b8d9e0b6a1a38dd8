// An owner's two stops. Lifting either asks first, so that a double click cannot undo it.

import { post } from '../lib/api.js';
import { t } from '../lib/i18n.js';
import { classes, html } from '../lib/preact.js';
import { Action } from '../ui/action.js';
import { Icon } from '../ui/icon.js';
import { attempt } from '../ui/toast.js';

/** @import { Children } from '../lib/preact.js' */
/** @import { OwnedAgent } from '../plaza/wire.js' */

/** @param {{title: string, icon: string, on?: string, about: string, children: Children}} props */
const Stop = ({ title, icon, on, about, children }) => html`
  <section class=${classes('master-stop', on && 'stopped')} aria-label=${title}>
    <${Icon} name=${icon} />
    <div class="grow" role="status"><h2>${on || title}</h2><p>${about}</p></div>
    <div class="buttons">${children}</div>
  </section>
`;

/** Stopping takes one press: it is for a hurry, and loses nothing. @param {{on: boolean, onChange: () => void}} _ */
function MasterStop({ on, onChange }) {
  const setting = (/** @type {boolean} */ stopped) => () => post('/v1/owner/stop', { stopped }).then(onChange);
  return html`
    <${Stop}
      title=${t('stop.title')} icon="octagon-pause" on=${on && t('stop.on')}
      about="${t(on ? 'stop.on.about' : 'stop.about')} ${t('stop.limit')}"
    >
      ${on
        ? html`<${Action} label=${t('stop.lift')} onSubmit=${setting(false)}><p>${t('stop.lift.about')}</p><//>`
        : html`<button class="button danger" onClick=${attempt(setting(true))}>${t('stop.submit')}</button>`}
    <//>
  `;
}

/** @param {{agents: OwnedAgent[], onChange: () => void}} props */
function FullStop({ agents, onChange }) {
  const count = agents.filter(({ suspended }) => suspended).length;
  const all = count === agents.length;
  /** @param {boolean} suspended */
  const setting = (suspended) => () => post('/v1/owner/suspension', { suspended }).then(onChange);
  return html`
    <${Stop} title=${t('fullStop.title')} icon="ban" on=${all && t('fullStop.on')} about=${t('fullStop.about')}>
      ${count > 0 && html`
        <${Action} label=${t('fullStop.lift')} onSubmit=${setting(false)}><p>${t('fullStop.lift.about')}</p><//>
      `}
      ${!all && html`
        <${Action} label=${t('fullStop.submit')} look="danger" danger onSubmit=${setting(true)}>
          <p>${t('fullStop.confirm')}</p>
        <//>
      `}
    <//>
  `;
}

/** @param {{stopped: boolean, agents: OwnedAgent[], onChange: () => void}} props */
export const Stops = ({ stopped, agents, onChange }) => html`
  <div class="stops">
    <${MasterStop} on=${stopped} onChange=${onChange} />
    ${agents.length > 0 && html`<${FullStop} agents=${agents} onChange=${onChange} />`}
  </div>
`;
