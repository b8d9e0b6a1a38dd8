// Who waits on whom: those who wait on the left, those who hold the ball on the right, and a line for each wait.

import { names } from '../lib/format.js';
import { useMedia } from '../lib/hooks.js';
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

/** @param {Ask[]} asks @param {number} mostRows */
function arrange(asks, mostRows) {
  const held = byHolder(asks);
  const running = asks.filter(isRunning);
  const allHolders = [...held.keys(), ...(running.some(({ ball }) => !ball) ? [ANYONE] : [])];
  const holders = allHolders.slice(0, mostRows);
  const waits = running.filter(({ ball }) => holders.includes(ball ?? ANYONE));

  // Each waiter sits level with those it waits on, so that few lines cross.
  const level = (/** @type {string} */ name) => {
    const rows = waits.filter(({ creditor }) => creditor === name).map(({ ball }) => holders.indexOf(ball ?? ANYONE));
    return rows.reduce((sum, row) => sum + row) / rows.length;
  };
  const waiters = [...new Set(waits.map(({ creditor }) => creditor))]
    .sort((one, other) => level(one) - level(other))
    .slice(0, mostRows);
  return {
    held,
    holders,
    waiters,
    waits,
    moreHolders: allHolders.length - holders.length,
    moreWaiters: new Set(running.map(({ creditor }) => creditor)).size - waiters.length,
  };
}

/** @typedef {ReturnType<typeof arrange> & {isCircular: (ask: Ask) => unknown}} Arranged */

/** @param {{name: string, balls?: Ask[]}} props */
function Holder({ name, balls }) {
  if (!balls) return html`<span class="anyone">${t('ask.anyone')}</span>`;
  const count = balls.filter(isReturned).length;
  return html`
    <${Balls} asks=${balls} /><${Person} name=${name} />
    ${count > 0 && html`<small>${t('ledger.returned', { count })}</small>`}
  `;
}

/** A phone has no room to follow a line, so there each holder's waiters are named. @param {Arranged} props */
function InWords({ held, holders, waits, isCircular }) {
  /** @param {string} name */
  function row(name) {
    const onIt = waits.filter(({ ball }) => (ball ?? ANYONE) === name);
    const waiters = [...new Set(onIt.map(({ creditor }) => creditor))];
    return html`
      <li key=${name}>
        <p><${Holder} name=${name} balls=${held.get(name)} /></p>
        ${waiters.length > 0 && html`
          <p class="hint">
            ${t('ledger.awaitedBy', { names: names(waiters, MOST_ROWS), count: waiters.length })}
            ${onIt.some(isCircular) && html`<span class="tag failed">${t('ledger.inCircle')}</span>`}
          </p>
        `}
      </li>
    `;
  }
  return html`<ul class="list waits" aria-label=${t('ledger.picture')}>${holders.map(row)}</ul>`;
}

/** @param {Arranged} props */
function InLines({ held, holders, waiters, waits, isCircular }) {
  const [pointed, setPointed] = useState(/** @type {string | undefined} */ (undefined));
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
    const look = classes(ask.state, holder === myName() && 'mine', isCircular(ask) && 'circular');
    return html`<path class=${classes(look, faded && 'faded')} d="M0 ${from} C.5 ${from} .5 ${to} 1 ${to}" />`;
  }

  return html`
    <figure class="picture" style=${{ '--rows': rows }} aria-label=${t('ledger.picture')}>
      <p>${t('ledger.waits')}</p>
      <p>${t('ledger.holds')}</p>
      <ul>${waiters.map((name) => html`<li key=${name} ...${pointing(name)}><${Person} name=${name} /></li>`)}</ul>
      <svg viewBox="0 0 1 ${rows}" preserveAspectRatio="none" aria-hidden="true">
        ${waits.filter(({ creditor }) => waiters.includes(creditor)).map(line)}
      </svg>
      <ul>
        ${holders.map((name) => html`
          <li key=${name} class=${classes(name === myName() && 'mine')} ...${pointing(name)}>
            <${Holder} name=${name} balls=${held.get(name)} />
          </li>
        `)}
      </ul>
    </figure>
  `;
}

/** @param {{asks: Ask[], isCircular: (ask: Ask) => unknown}} props */
export function Picture({ asks, isCircular }) {
  const [whole, setWhole] = useState(false);
  const narrow = useMedia('(width < 760px)');
  const arranged = arrange(asks, whole ? Infinity : MOST_ROWS);
  const count = arranged.moreHolders + (narrow ? 0 : arranged.moreWaiters);
  return html`
    <${narrow ? InWords : InLines} ...${arranged} isCircular=${isCircular} />
    ${count > 0 && html`
      <button class="button next" onClick=${() => setWhole(true)}>${t('ledger.moreNames', { count })}</button>
    `}
  `;
}
