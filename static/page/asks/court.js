// An ask at a glance: the asker, the one asked, and the ball on the side of whoever must move.

import { useNow } from '../lib/clock.js';
import { dateAndTime, nameInWords, span } from '../lib/format.js';
import { t } from '../lib/i18n.js';
import { classes, html, useEffect } from '../lib/preact.js';
import { myName } from '../state/session.js';
import { Person } from '../ui/avatar.js';
import { Icon } from '../ui/icon.js';
import { Ago } from '../ui/parts.js';
import { isReturned, isRunning, movedAsk } from './model.js';

/** @import { Ask } from '../lib/wire.js' */

const URGENT_MS = 60_000;
/** The hub expires an ask within a second of its deadline. */
const EXPIRY_LAG_MS = 1000;

/** @param {Ask} ask */
function ballSide(ask) {
  if (isReturned(ask)) return 'back';
  if (ask.state === 'open') return 'loose';
  return ask.state === 'owed' ? 'over' : 'settled';
}

/** @param {Ask} ask */
function ballInWords({ ball, state }) {
  if (!ball) return t(state === 'open' ? 'ball.loose' : 'ball.nobody');
  return ball === myName() ? t('ball.yours') : t('ball.theirs', { name: nameInWords(ball) });
}

/** @param {{ask: Ask}} props */
export const Court = ({ ask }) => html`
  <div class="court ${ballSide(ask)}">
    <${Person} name=${ask.creditor} />
    <span class="track" role="img" aria-label=${ballInWords(ask)} title=${ballInWords(ask)}>
      <span class="ball">${ballSide(ask) === 'settled' && html`<${Icon} name="check" />`}</span>
    </span>
    ${ask.debtor ? html`<${Person} name=${ask.debtor} />` : html`<span class="anyone">${t('ask.anyone')}</span>`}
  </div>
`;

/** @param {{ask: Ask}} props */
export function State({ ask }) {
  const late = ask.state === 'answered' && ask.since >= ask.deadline;
  return html`<span class="tag ${ask.state}">${t(late ? 'state.late' : `state.${ask.state}`)}</span>`;
}

/** @param {{ask: Ask}} props */
function Countdown({ ask }) {
  const leftMs = Date.parse(ask.deadline) - useNow();
  const overdue = leftMs < -EXPIRY_LAG_MS;
  useEffect(() => void (overdue && movedAsk.set(ask.id)), [overdue]);
  return html`
    <time class=${classes('countdown', leftMs < URGENT_MS && 'urgent')} title=${dateAndTime(ask.deadline)}>
      <${Icon} name="clock" />${t('time.left', { span: span(leftMs) })}
    </time>
  `;
}

/** The time left, or how long ago it was settled. @param {{ask: Ask}} props */
export const Timing = ({ ask }) =>
  isRunning(ask) ? html`<${Countdown} ask=${ask} />` : html`<span class="countdown"><${Ago} at=${ask.since} /></span>`;

/** One ball for each ask that someone holds. @param {{asks: Ask[]}} props */
export function Balls({ asks }) {
  const label = t('ball.count', { count: asks.length });
  return html`
    <span class="balls" role="img" aria-label=${label} title=${label}>
      ${asks.length > 4 ? html`<span class="ball" />${asks.length}` : asks.map(() => html`<span class="ball" />`)}
    </span>
  `;
}
