import { t } from '../lib/i18n.js';
import { html } from '../lib/preact.js';
import { Action } from '../ui/action.js';

/** @typedef {(suspended: boolean) => Promise<unknown>} Setter */

/**
 * Both ways ask first: a suspension fails debts for good, and a slip must not lift it.
 * @param {{name: string, human?: boolean, suspended?: boolean, look?: string, onSet: Setter}} props
 */
export function Suspension({ name, human, suspended, look, onSet }) {
  const step = suspended ? (human ? 'reactivate' : 'unsuspend') : human ? 'deactivate' : 'suspend';
  return html`
    <${Action}
      key=${step} label=${t(step)} title=${t(`${step}.title`, { name })} look=${look} danger=${!suspended}
      onSubmit=${() => onSet(!suspended)}
    >
      <p>${t(`${step}.about`)}</p>
    <//>
  `;
}
