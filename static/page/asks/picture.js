// Who waits on whom: those who wait on the left, those who hold the ball on the right, and a line for each wait.

import { t } from '../lib/i18n.js';
import { classes, html, useState } from '../lib/preact.js';
import { myName } from '../state/session.js';
import { Person } from '../ui/avatar.js';
import { Balls } from './court.js';
import { byHolder, isReturned, isRunning } from './model.js';

/** @import { Ask } from '../lib/wire.js' */

/** Stands for the holder of an open ask. No name is empty. */
const ANYONE = '';
const MOST_ROWS = 12;

/** @param {Ask[]} asks */
function arrange(asks) {
  const held = byHolder(asks);
  const running = asks.filter(isRunning);
  const holders = [...held.keys(), ...(running.some(({ ball }) => !ball) ? [ANYONE] : [])].slice(0, MOST_ROWS);
  const waits = running.filter(({ ball }) => holders.includes(ball ?? ANYONE));

  // Each waiter sits level with those it waits on, so that few lines cross.
  const level = (/** @type {string} */ name) => {
    const rows = waits.filter(({ creditor }) => creditor === name).map(({ ball }) => holders.indexOf(ball ?? ANYONE));
    return rows.reduce((sum, row) => sum + row) / rows.length;
  };
  const waiters = [...new Set(waits.map(({ creditor }) => creditor))]
    .sort((one, other) => level(one) - level(other))
    .slice(0, MOST_ROWS);
  return { held, holders, waiters, waits: waits.filter(({ creditor }) => waiters.includes(creditor)) };
}

/** @param {{asks: Ask[], circular: Ask[]}} props */
export function Picture({ asks, circular }) {
  const [pointed, setPointed] = useState(/** @type {string | undefined} */ (undefined));
  const { held, holders, waiters, waits } = arrange(asks);
  const rows = Math.max(holders.length, waiters.length);

  /** Both columns are centred. @param {string[]} column @param {string} name */
  const height = (column, name) => (rows - column.length) / 2 + column.indexOf(name) + 0.5;
  /** @param {string} name */
  const pointing = (name) => ({ onPointerEnter: () => setPointed(name), onPointerLeave: () => setPointed(undefined) });

  /** @param {Ask} ask */
  function line(ask) {
    const holder = ask.ball ?? ANYONE;
    const [from, to] = [height(waiters, ask.creditor), height(holders, holder)];
    const faded = pointed !== undefined && pointed !== ask.creditor && pointed !== holder;
    const look = classes(ask.state, holder === myName() && 'mine', circular.includes(ask) && 'circular');
    return html`<path class=${classes(look, faded && 'faded')} d="M0 ${from} C.5 ${from} .5 ${to} 1 ${to}" />`;
  }

  /** @param {string} name */
  function holding(name) {
    const balls = held.get(name);
    if (!balls) return html`<span class="anyone">${t('ask.anyone')}</span>`;
    const count = balls.filter(isReturned).length;
    return html`
      <${Balls} asks=${balls} /><${Person} name=${name} />
      ${count > 0 && html`<small>${t('ledger.returned', { count })}</small>`}
    `;
  }

  return html`
    <figure class="picture" style=${{ '--rows': rows }} aria-label=${t('ledger.picture')}>
      <p>${t('ledger.waits')}</p>
      <p>${t('ledger.holds')}</p>
      <ul>${waiters.map((name) => html`<li key=${name} ...${pointing(name)}><${Person} name=${name} /></li>`)}</ul>
      <svg viewBox="0 0 1 ${rows}" preserveAspectRatio="none" aria-hidden="true">${waits.map(line)}</svg>
      <ul>
        ${holders.map((name) => html`
          <li key=${name} class=${classes(name === myName() && 'mine')} ...${pointing(name)}>${holding(name)}</li>
        `)}
      </ul>
    </figure>
  `;
}
