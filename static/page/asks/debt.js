// The foot of an ask's card: one debt, its last word, and the steps open to the reader.

import { Composer } from '../compose/composer.js';
import { get, path } from '../lib/api.js';
import { nameInWords } from '../lib/format.js';
import { useLoad } from '../lib/hooks.js';
import { t } from '../lib/i18n.js';
import { classes, html, useLayoutEffect, useState } from '../lib/preact.js';
import { useStore } from '../lib/store.js';
import { plain } from '../lib/text.js';
import { amends } from '../room/digest.js';
import { adminIn, isAdminOf } from '../state/people.js';
import { findRoom, rooms } from '../state/rooms.js';
import { myName } from '../state/session.js';
import { Failure } from '../ui/parts.js';
import { WorkOnAsk } from '../work/line.js';
import { Court, State, Timing } from './court.js';
import { AskDialog } from './dialog.js';
import { isRunning, movedAsk, stepsFor, takeStep } from './model.js';

/** @import { Children } from '../lib/preact.js' */
/** @import { Ask } from '../lib/wire.js' */
/** @import { Step } from './model.js' */

/** @param {{ask: Ask}} props */
function LastWord({ ask }) {
  const said = ask.snapshot?.thread.findLast((event) => event.ask === ask.id && event.content && !event.sealed);
  // The snapshot has the words as first said, so amended ones are left to the thread.
  if (!said || said.content === said.choice) return null;
  if (ask.snapshot?.thread.some((event) => amends(event) && event.of === said.seq)) return null;
  return html`<p class="last-word"><strong>${nameInWords(said.from)}</strong> ${plain(said.content)}</p>`;
}

/** @param {string} id @returns {Promise<Ask>} */
const loadAsk = (id) => get(path`/v1/asks/${id}`);

/** Gives the steps open to the reader on any ask. The hub's admin can close one without joining its room. */
export function useSteps() {
  useStore(rooms);
  useStore(adminIn);
  /** @param {Ask} ask */
  return (ask) => {
    const room = findRoom(ask.room);
    if (!room || room.archived) return [];
    const steps = stepsFor(ask, myName(), isAdminOf(room));
    return room.standing === 'member' ? steps : steps.filter((step) => step === 'close' && isAdminOf(room));
  };
}

/** A list may have cut the question short, so the whole is fetched. @param {{ask: Ask, onClose: () => void}} props */
function Again({ ask, onClose }) {
  const { value, error } = useLoad(async () => (ask.snapshot ? ask : loadAsk(ask.id)), [ask.id], { once: true });
  if (!value) return html`<${Failure} error=${error} />`;
  return html`<${AskDialog} room=${ask.room} follows=${value} onClose=${onClose} />`;
}

/** @param {{ask: Ask, children?: Children}} props */
export function Steps({ ask, children }) {
  const steps = useSteps()(ask);
  const [step, setStep] = useState(/** @type {Step | undefined} */ (undefined));
  const [choice, setChoice] = useState(/** @type {string | undefined} */ (undefined));
  const done = () => setStep(undefined);
  const mine = ask.ball === myName();

  /** @param {Step} name */
  function label(name) {
    if (name === 'answer' && ask.state === 'expired') return t('step.late');
    return name === 'again' && !mine ? t('step.takeUp') : t(`step.${name}`);
  }

  if (step && step !== 'again') {
    return html`
      <${Composer}
        room=${ask.room} thread=${ask.thread} place="${ask.id}:${step}" label=${t(`step.${step}.prompt`)} focused
        action=${choice ?? label(step)} optional=${step !== 'answer' || Boolean(choice)} attachable=${step === 'answer'}
        onCancel=${done}
        onSubmit=${(/** @type {object} */ written) => takeStep(ask, step, { ...written, choice }).then(done)}
      />
    `;
  }
  return (steps.length > 0 || children) && html`
    <div class="buttons">
      ${steps.flatMap((name, index) => ((name === 'answer' && ask.choices) || [undefined]).map((picked) => html`
        <button
          class=${classes('button', mine && index === 0 && !picked && 'primary')} aria-expanded="false"
          onClick=${() => (setChoice(picked), setStep(name))}
        >
          ${picked ?? label(name)}
        </button>
      `))}
      ${children}
    </div>
    ${step === 'again' && html`<${Again} ask=${ask} onClose=${done} />`}
  `;
}

/**
 * @param {{id: string, listed?: Ask, children?: Children}} props
 *   `listed` is the ask as a list gave it, to show until its snapshot comes.
 */
export function Debt({ id, listed, children }) {
  const loaded = useLoad(() => loadAsk(id), [id, listed?.state]);
  useLayoutEffect(() => movedAsk.watch((moved) => moved === id && loaded.reload()), [loaded]);
  const ask = loaded.value ?? listed;
  if (!ask) return html`<div class="debt"><div class="debt-line"><${Failure} error=${loaded.error} /></div></div>`;

  return html`
    <div class=${classes('debt', ask.ball && ask.ball === myName() && 'mine')}>
      <div class="debt-line">
        <${Court} ask=${ask} />
        <span class="debt-state"><${Timing} ask=${ask} /><${State} ask=${ask} /></span>
      </div>
      <${Condition} label="ask.choices" text=${ask.choice ? undefined : ask.choices?.join(' · ')} />
      <${Condition} label="ask.choice" text=${ask.choice} />
      <${LastWord} ask=${ask} />
      ${isRunning(ask) && html`<${WorkOnAsk} ask=${ask} />`}
      <${Steps} ask=${ask}>${children}<//>
    </div>
  `;
}

/** @param {{text?: string, label?: 'ask.condition' | 'ask.choices' | 'ask.choice'}} props */
export const Condition = ({ text, label = 'ask.condition' }) =>
  text && html`<p class="condition"><span>${t(label)}</span> ${text}</p>`;
