// An agent's work, in one line: on what, since when, and the button that stops it.

import { useNow } from '../lib/clock.js';
import { dateAndTime, span } from '../lib/format.js';
import { t } from '../lib/i18n.js';
import { html } from '../lib/preact.js';
import { roomHref } from '../lib/router.js';
import { useStore } from '../lib/store.js';
import { withoutColours } from '../lib/text.js';
import { roomLabel } from '../state/rooms.js';
import { working } from '../state/work.js';
import { Person } from '../ui/avatar.js';
import { StopButton } from './stop.js';

/** @import { Ask, Work } from '../lib/wire.js' */

/** It is for that room, or for no room at all. @param {Work} work @param {string} room */
export const concerns = (work, room) => !work.elsewhere && (work.room ?? room) === room;

/** @param {{work: Work, here?: string}} props */
function Subject({ work: { room, seq, elsewhere }, here }) {
  if (elsewhere) return html`<span>${t('work.elsewhere')}</span>`;
  const place = [room && room !== here && roomLabel(room), seq && `[${seq}]`].filter(Boolean).join(' ');
  return room && place && html`<a class="clip" href=${roomHref(room, { seq })}>${place}</a>`;
}

/** A runner's note has a step, a tool and the cost, and wraps between them. @param {{text: string}} props */
const Note = ({ text }) => html`
  <span class="work-note">${withoutColours(text).split(/(?<= ·) /).map((part) => html`<span>${part}</span> `)}</span>
`;

/** @param {{work: Work, here?: string}} props `here` is the room in which it is shown. */
export function WorkFacts({ work, here }) {
  const lasted = span(useNow() - Date.parse(work.since));
  return html`
    <span class="work-facts">
      <span class="tag ${work.state}">${t(`work.${work.state}`)}</span>
      <${Subject} work=${work} here=${here} />
      <time datetime=${work.since} title=${t('work.since', { at: dateAndTime(work.since) })}>${lasted}</time>
      ${work.note && html`<${Note} text=${work.note} />`}
    </span>
  `;
}

/** @param {{name: string, work: Work, here?: string}} props */
export const WorkLine = ({ name, work, here }) => html`
  <div class="work">
    <${Person} name=${name} /><${WorkFacts} work=${work} here=${here} />
    <${StopButton} name=${name} work=${work} here=${here} />
  </div>
`;

/** The debtor's work for an ask, or for no room. Anyone may be at work on an open one. @param {{ask: Ask}} props */
export function WorkOnAsk({ ask }) {
  const all = useStore(working);
  const isForIt = (/** @type {Work} */ work) => work.room === ask.room && work.seq === ask.seq;
  const found = [...all].find(([name, work]) =>
    ask.debtor ? name === ask.debtor && (isForIt(work) || !(work.room || work.elsewhere)) : isForIt(work),
  );
  return found && html`<${WorkLine} name=${found[0]} work=${found[1]} here=${ask.room} />`;
}
