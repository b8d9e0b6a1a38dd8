// The foot of an ask's card: one debt, its last word, and the steps open to the reader.

import { nameInWords } from '../lib/format.js';
import { t } from '../lib/i18n.js';
import { classes, html } from '../lib/preact.js';
import { myName } from '../state/session.js';
import { Failure, Gist } from '../ui/parts.js';
import { WorkOnAsk } from '../work/line.js';
import { Court, State, Timing } from './court.js';
import { useAsk } from './live.js';
import { isPastAllowing, isRunning, PERMISSION } from './model.js';
import { Steps } from './steps.js';

/** @import { Ask } from '../lib/wire.js' */

/** A long thread's snapshot may not reach back to the answer, which the ask has too. @param {Ask} ask */
function lastWordOf({ id, snapshot, debtor, choice, reply, reply_corrected, reply_retracted }) {
  const step = snapshot?.thread.findLast((event) => event.ask === id && (event.content || event.retracted));
  const answer = { from: debtor ?? '', content: reply, choice, corrected: reply_corrected, retracted: reply_retracted };
  return step ?? (reply === undefined ? undefined : answer);
}

/** @param {{ask: Ask}} props */
function LastWord({ ask }) {
  const said = lastWordOf(ask);
  return said && (said.retracted || said.content !== said.choice) && html`
    <p class="last-word">
      <strong>${nameInWords(said.from)}</strong>${' '}
      <${Gist} text=${said.content} corrected=${said.corrected} retracted=${said.retracted} />
    </p>
  `;
}

/** Of a ball that came back by itself: whether asking the same one again is of any use. @param {{ask: Ask}} props */
function Reached({ ask: { state, debtor, snapshot } }) {
  if (!snapshot || !['expired', 'failed'].includes(state) || debtor === myName()) return null;
  if (!debtor) return html`<p class="condition">${t('ask.unclaimed')}</p>`;
  const saw = snapshot.acked || snapshot.thread.some(({ from }) => from === debtor);
  return html`<p class="condition">${t(saw ? 'ask.seen' : 'ask.unseen', { name: nameInWords(debtor) })}</p>`;
}

/** @param {{ask: Ask, children?: import('../lib/preact.js').Children}} props */
export function Debt({ ask, children }) {
  const isMine = Boolean(ask.ball) && ask.ball === myName();
  return html`
    <div class=${classes('debt', isMine && 'mine')}>
      <div class="debt-line">
        <${Court} ask=${ask} />
        <span class="debt-state"><${Timing} ask=${ask} /><${State} ask=${ask} /></span>
      </div>
      ${!ask.choice && ask.debtor !== myName() && html`
        <${Condition} label="ask.choices" text=${ask.choices?.join(' · ')} />
      `}
      <${Condition} label="ask.choice" text=${ask.choice} />
      <${LastWord} ask=${ask} />
      <${Reached} ask=${ask} />
      ${isPastAllowing(ask) && html`<p class="condition">${t('ask.permission.past')}</p>`}
      ${isRunning(ask) && html`<${WorkOnAsk} ask=${ask} />`}
      <${Steps} ask=${ask} inBrief=${ask.cut}>${children}<//>
    </div>
  `;
}

/** @param {{id: string}} props */
export function DebtById({ id }) {
  const { value: ask, error } = useAsk(id);
  if (ask) return html`<${Debt} ask=${ask} />`;
  return html`<div class="debt"><div class="debt-line"><${Failure} error=${error} /></div></div>`;
}

/** @param {{text?: string, label?: import('../lib/i18n.js').Key}} props */
export function Condition({ text, label }) {
  if (!label && text === PERMISSION) return html`<p class="hint">${t('ask.permission')}</p>`;
  return text && html`<p class="condition"><span>${t(label ?? 'ask.condition')}</span> ${text}</p>`;
}
