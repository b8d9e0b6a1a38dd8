// The ledger's table: each ask with its card's buttons, and a way to close many at once.

import { Problem } from '../lib/api.js';
import { t } from '../lib/i18n.js';
import { sleep } from '../lib/pace.js';
import { html, useState } from '../lib/preact.js';
import { roomHref } from '../lib/router.js';
import { plain } from '../lib/text.js';
import { roomLabel } from '../state/rooms.js';
import { Action } from '../ui/action.js';
import { Field } from '../ui/form.js';
import { Gist } from '../ui/parts.js';
import { Court, State, Timing } from './court.js';
import { takeStep } from './model.js';
import { Steps, useSteps } from './steps.js';

/** @import { Ask } from '../lib/wire.js' */

const COLUMNS = /** @type {const} */ (['ask', 'ball', 'state', 'time']);

/** Waits out a rate limit. An ask that has ended meanwhile needs nothing. @param {Ask} ask @param {string} [content] */
async function close(ask, content) {
  for (;;) {
    try {
      return await takeStep(ask, 'close', { content });
    } catch (error) {
      if (!(error instanceof Problem) || !['ask_state', 'rate_limited'].includes(error.code)) throw error;
      if (error.code === 'ask_state') return undefined;
      await sleep(error.retryAfterSecs * 1000);
    }
  }
}

/** @param {{closable: Ask[], chosen: Ask[], onChoose: (asks: Ask[]) => void}} props */
function CloseMany({ closable, chosen, onChoose }) {
  const all = chosen.length === closable.length;
  /** @param {Record<string, string>} fields */
  async function submit({ content }) {
    for (const ask of chosen) await close(ask, content.trim() || undefined);
  }
  return html`
    <div class="close-many">
      <label class="check">
        <input type="checkbox" checked=${all} onChange=${() => onChoose(all ? [] : closable)} />${t('ledger.all')}
      </label>
      ${chosen.length > 0 && html`
        <${Action} label=${t('ledger.close', { count: chosen.length })} draft="closing" danger onSubmit=${submit}>
          <p>${t('ledger.close.about')}</p>
          <${Field} label=${t('step.close.prompt')} name="content" autocomplete="off" />
        <//>
      `}
    </div>
  `;
}

/** @param {{asks: Ask[]}} props */
export function Table({ asks }) {
  const [ids, setIds] = useState(/** @type {string[]} */ ([]));
  const stepsOf = useSteps();
  const closable = asks.filter((ask) => stepsOf(ask).includes('close'));
  const chosen = closable.filter(({ id }) => ids.includes(id));
  const choose = (/** @type {Ask[]} */ some) => setIds(some.map(({ id }) => id));
  const toggle = (/** @type {Ask} */ ask) =>
    choose(chosen.includes(ask) ? chosen.filter((other) => other !== ask) : [...chosen, ask]);

  return html`
    ${closable.length > 0 && html`<${CloseMany} closable=${closable} chosen=${chosen} onChoose=${choose} />`}
    <table class="ledger">
      <thead><tr>${COLUMNS.map((column) => html`<th scope="col">${t(`ledger.${column}`)}</th>`)}</tr></thead>
      <tbody>
        ${asks.map((ask) => html`
          <tr key=${ask.id}>
            <td>
              <div class="check">
                ${closable.includes(ask) && html`
                  <input
                    type="checkbox" aria-label=${t('ledger.choose', { ask: plain(ask.content) })}
                    checked=${chosen.includes(ask)} onChange=${() => toggle(ask)}
                  />
                `}
                <a class="clip" href=${roomHref(ask.room, { thread: ask.thread })}>
                  <${Gist} text=${ask.content} corrected=${ask.corrected} />
                </a>
              </div>
              <small>${roomLabel(ask.room)}</small>
              <${Steps} ask=${ask} inBrief />
            </td>
            <td><${Court} ask=${ask} /></td>
            <td><${State} ask=${ask} /></td>
            <td><${Timing} ask=${ask} /></td>
          </tr>
        `)}
      </tbody>
    </table>
  `;
}
