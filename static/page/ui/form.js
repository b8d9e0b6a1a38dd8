import { useTask } from '../lib/hooks.js';
import { t } from '../lib/i18n.js';
import { isComposing } from '../lib/keys.js';
import { html, useId, useLayoutEffect, useRef } from '../lib/preact.js';
import { IconButton } from './icon.js';
import { Failure } from './parts.js';

/** @import { Meanings } from '../lib/i18n.js' */
/** @import { Children } from '../lib/preact.js' */
/** @typedef {(fields: Record<string, string>, data: FormData) => Promise<unknown>} Submit */

/** Keeps an input method's Enter from submitting a form. @param {KeyboardEvent} event */
export function holdComposingEnter(event) {
  if (event.key === 'Enter' && isComposing(event) && !event.isComposing) event.preventDefault();
}

/** Swallows a double click's second click, as another button may be under it by now. @param {MouseEvent} event */
export function ignoreRepeat(event) {
  if (event.detail < 2 || !(event.target instanceof Element && event.target.closest('button'))) return;
  event.preventDefault();
  event.stopImmediatePropagation();
}

/**
 * A form that is busy while `onSubmit` runs, shows its failure, and is emptied by its success.
 * @param {{action: string, danger?: boolean, meanings?: Meanings, onSubmit: Submit, children?: Children}} props
 */
export function Form({ action, danger, meanings, onSubmit, children }) {
  const task = useTask();

  /** @param {SubmitEvent & {currentTarget: HTMLFormElement}} event */
  function submit(event) {
    event.preventDefault();
    const form = event.currentTarget;
    const data = new FormData(form);
    const fields = /** @type {Record<string, string>} */ (Object.fromEntries(data));
    task.run(() => onSubmit(fields, data).then(() => form.reset()));
  }

  return html`
    <form class="form" onSubmit=${submit} onKeyDown=${holdComposingEnter}>
      ${children}
      <${Failure} error=${task.error} meanings=${meanings} />
      <button class="button ${danger ? 'danger' : 'primary'}" aria-busy=${task.busy}>${action}</button>
    </form>
  `;
}

/** Other props go to the control. @param {{label: string, hint?: string, as?: string}} props */
export function Field({ label, hint, as = 'input', ...control }) {
  const id = useId();
  return html`
    <div class="field">
      <label for=${id}>${label}</label>
      <${as} id=${id} class="input" aria-describedby=${hint && `${id}-hint`} ...${control} />
      ${hint && html`<p id="${id}-hint" class="hint">${hint}</p>`}
    </div>
  `;
}

/**
 * One of a few options, side by side.
 * @param {{label: string, name: string, options: string[][], value: string, onChange: (value: string) => void}} props
 */
export const Choice = ({ label, name, options, value, onChange }) => html`
  <fieldset class="field">
    <legend>${label}</legend>
    <div class="segments">
      ${options.map(([option, text]) => html`
        <label>
          <input
            type="radio" required name=${name} value=${option} checked=${option === value}
            onChange=${() => onChange(option)}
          />
          ${text}
        </label>
      `)}
    </div>
  </fieldset>
`;

/** A modal dialog, open while it is rendered. @param {{title: string, onClose: () => void, children: Children}} _ */
export function Dialog({ title, onClose, children }) {
  const dialog = useRef(/** @type {HTMLDialogElement | null} */ (null));
  useLayoutEffect(() => {
    const element = dialog.current;
    element?.showModal();
    // Closing gives the focus back to the opener.
    return () => element?.close();
  }, []);

  /** @param {Event} event */
  const keepInside = (event) => event.stopPropagation();
  return html`
    <dialog
      ref=${dialog} class="dialog" aria-label=${title}
      onClose=${onClose} onKeyDown=${keepInside} onClickCapture=${ignoreRepeat}
    >
      <h2>${title}</h2>
      ${children}
      <${IconButton} icon="x" label=${t('close')} onClick=${onClose} />
    </dialog>
  `;
}
