// The steps open to the reader on an ask: their buttons, and the box in which one is written.

import { Composer } from '../compose/composer.js';
import { hasDraft } from '../compose/draft.js';
import { newKey, path, post } from '../lib/api.js';
import { useTask } from '../lib/hooks.js';
import { t } from '../lib/i18n.js';
import { classes, html, useMemo, useState } from '../lib/preact.js';
import { roomHref } from '../lib/router.js';
import { useStore } from '../lib/store.js';
import { adminIn, isAdminOf } from '../state/people.js';
import { join, roomByName, rooms } from '../state/rooms.js';
import { myName } from '../state/session.js';
import { Choice } from '../ui/form.js';
import { Failure } from '../ui/parts.js';
import { AskDialog } from './dialog.js';
import { useWritingOn } from './live.js';
import { stepsFor, takeStep } from './model.js';

/** @import { Children } from '../lib/preact.js' */
/** @import { Ask } from '../lib/wire.js' */
/** @import { Step } from './model.js' */

const WRITTEN = /** @type {const} */ (['answer', 'claim', 'decline', 'fail', 'close']);

/**
 * Gives the steps open to the reader on any ask. The hub's admin can close one without joining its room, and a party
 * who has left must first come back.
 */
export function useSteps() {
  const known = useStore(rooms);
  useStore(adminIn);
  /** @param {Ask} ask @returns {Step[]} */
  return (ask) => {
    const [room, me] = [roomByName(ask.room), myName()];
    if (!known || room.archived) return [];
    const steps = stepsFor(ask, me, isAdminOf(room));
    if (room.standing === 'member') return steps;
    const closing = steps.filter((step) => step === 'close' && isAdminOf(room));
    const isMine = ask.creditor === me ? steps.length > 0 : ask.debtor === me && steps.includes('answer');
    return isMine ? ['join', ...closing] : closing;
  };
}

/** @param {Ask} ask @param {Step} step */
function labelOf(ask, step) {
  if (step === 'answer' && ask.choices) return t('step.withWords');
  if (step === 'answer' && ask.state === 'expired') return t('step.late');
  return step === 'again' && ask.creditor !== myName() ? t('step.takeUp') : t(`step.${step}`);
}

/**
 * If the ask moves on meanwhile, the box stays, and its words can still go to the thread.
 * @param {{ask: Ask, step: typeof WRITTEN[number], focused: boolean, onClose: () => void}} props
 */
function StepBox({ ask: listed, step, focused, onClose }) {
  const ask = useWritingOn(listed).value ?? listed;
  const possible = useSteps()(ask).includes(step) || !rooms.value;
  const [choice, setChoice] = useState(/** @type {string | undefined} */ (undefined));
  const choices = possible && step === 'answer' && ask.choices;

  /** @param {import('../compose/outbox.js').Written} written */
  async function submit(written) {
    if (possible) await takeStep(ask, step, { ...written, choice });
    else await post(path`/v1/rooms/${ask.room}/messages`, { ...written, thread: ask.thread });
    onClose();
  }

  const action = choices ? t('step.answer') : labelOf(ask, step);
  return html`
    ${!possible && html`<p class="hint" role="status">${t('step.gone', { state: t(`state.${ask.state}`) })}</p>`}
    ${choices && html`
      <${Choice}
        label=${t('ask.choices')} name="choice-${ask.id}" options=${choices.map((one) => [one, one])}
        value=${choice} onChange=${setChoice}
      />
    `}
    <${Composer}
      room=${ask.room} thread=${ask.thread} draft="${ask.id}:${step}" label=${t(`step.${step}.prompt`)}
      action=${possible ? action : t('step.toThread')} focused=${focused} attachable=${step === 'answer'}
      optional=${possible && (step !== 'answer' || Boolean(choices))} incomplete=${choices && !choice}
      onSubmit=${submit} onCancel=${onClose}
    />
  `;
}

/** A list may have cut the question short, so the whole is fetched. @param {{ask: Ask, onClose: () => void}} props */
function Again({ ask, onClose }) {
  const { value, error } = useWritingOn(ask);
  const first = useMemo(() => value, [Boolean(value)]);
  if (!first) return html`<${Failure} error=${error} />`;
  return html`<${AskDialog} room=${ask.room} thread=${ask.thread} follows=${first} onClose=${onClose} />`;
}

/**
 * @param {{ask: Ask, inBrief?: boolean, children?: Children}} props
 *   `inBrief` says that the question is not on show whole. One tap must not approve what was not there to read.
 */
export function Steps({ ask, inBrief, children }) {
  const steps = useSteps()(ask);
  const unsent = useMemo(() => WRITTEN.find((step) => hasDraft(`${ask.id}:${step}`)), [ask.id]);
  const [open, setOpen] = useState(/** @type {{step?: Step, pressed?: true}} */ ({ step: unsent }));
  const task = useTask();
  const key = useMemo(newKey, [ask.id]);
  const close = () => setOpen({});
  const choices = !inBrief && steps.includes('answer') && ask.choices;

  if (open.step && open.step !== 'again') {
    return html`<${StepBox} ask=${ask} step=${open.step} focused=${open.pressed} onClose=${close} />`;
  }

  /** @param {string} choice @param {number} place */
  function choiceButton(choice, place) {
    const answer = () => task.run(() => takeStep(ask, 'answer', { choice, key: `${key}-${place}` }));
    return html`<button class="button choice" aria-busy=${task.busy} onClick=${answer}>${choice}</button>`;
  }

  /** @param {Step} step @param {number} place */
  function stepButton(step, place) {
    if (step === 'answer' && ask.choices && inBrief) {
      return html`<a class="button" href=${roomHref(ask.room, { seq: ask.seq })}>${t('step.read')}</a>`;
    }
    const isAside = choices || (step === 'close' && ask.creditor !== myName());
    const look = classes('button', isAside ? 'quiet' : place === 0 && ask.ball === myName() && 'primary');
    const press = () => (step === 'join' ? task.run(() => join(ask.room)) : setOpen({ step, pressed: true }));
    return html`<button class=${look} aria-expanded="false" onClick=${press}>${labelOf(ask, step)}</button>`;
  }

  return html`
    ${choices && html`
      <div class="buttons" role="group" aria-label=${t('ask.choices')}>${choices.map(choiceButton)}</div>
    `}
    ${(steps.length > 0 || children) && html`<div class="buttons">${steps.map(stepButton)}${children}</div>`}
    <${Failure} error=${task.error} />
    ${open.step === 'again' && html`<${Again} ask=${ask} onClose=${close} />`}
  `;
}
