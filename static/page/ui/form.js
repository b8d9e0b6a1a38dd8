import { newKey } from '../lib/api.js';
import { keepDraft, keptDraft } from '../lib/drafts.js';
import { useTask } from '../lib/hooks.js';
import { t } from '../lib/i18n.js';
import { isComposing } from '../lib/keys.js';
import { createContext, html, useContext, useId, useLayoutEffect, useMemo, useRef, useState } from '../lib/preact.js';
import { draftKey } from '../state/session.js';
import { IconButton } from './icon.js';
import { Failure } from './parts.js';

/** @import { Children } from '../lib/preact.js' */
/** @typedef {{all: URLSearchParams, key: string}} Submission `all` has the fields that repeat, too. */
/** @typedef {(fields: Record<string, string>, submission: Submission) => Promise<unknown>} Submit */

const Unsent = createContext(/** @type {URLSearchParams | undefined} */ (undefined));

/** What the form around held when it was last left unsent. */
export const useUnsent = () => useContext(Unsent);

/** Keeps an input method's Enter from submitting a form. @param {KeyboardEvent} event */
export function holdComposingEnter(event) {
  if (event.key === 'Enter' && isComposing(event) && !event.isComposing) event.preventDefault();
}

/** @param {HTMLFormElement} form */
const contentsOf = (form) => new URLSearchParams(/** @type {any} */ (new FormData(form)));

/**
 * A form that is busy while `onSubmit` runs, shows its failure, and is emptied by its success. The retry key that it
 * hands over lasts while its contents do, so that sending again posts once, and other words can still be sent.
 * @param {object} props
 * @param {string} props.action
 * @param {Submit} props.onSubmit
 * @param {string} [props.draft] With this name, what is typed outlives the form.
 * @param {boolean} [props.danger]
 * @param {import('../lib/i18n.js').Meanings} [props.meanings]
 * @param {Children} [props.children]
 */
export function Form({ action, draft, danger, meanings, onSubmit, children }) {
  const task = useTask();
  const [discards, setDiscards] = useState(0);
  const place = useMemo(() => draft && draftKey(draft), []);
  const kept = useMemo(() => (place ? keptDraft(place) : undefined), [discards]);
  const last = useRef(/** @type {{contents: string, key: string} | undefined} */ (kept));

  /** @param {typeof last.current} written */
  function keep(written) {
    last.current = written;
    if (place) keepDraft(place, written);
  }

  /** @param {HTMLFormElement} form */
  function note(form) {
    const contents = String(contentsOf(form));
    const written = last.current?.contents === contents ? last.current : { contents, key: newKey() };
    if (contents) keep(written);
    return written;
  }

  /** @param {SubmitEvent & {currentTarget: HTMLFormElement}} event */
  function submit(event) {
    event.preventDefault();
    const form = event.currentTarget;
    const [all, sent] = [contentsOf(form), note(form)];
    task.run(async () => {
      await onSubmit(Object.fromEntries(all), { all, key: sent.key });
      // What was typed while it was on its way stays.
      if (last.current !== sent) return;
      keep(undefined);
      form.reset();
    });
  }

  function discard() {
    keep(undefined);
    setDiscards(discards + 1);
  }

  return html`
    <form
      class="form" onSubmit=${submit} onKeyDown=${holdComposingEnter}
      onInput=${(/** @type {{currentTarget: HTMLFormElement}} */ event) => note(event.currentTarget)}
    >
      <${Unsent.Provider} key=${discards} value=${kept && new URLSearchParams(kept.contents)}>${children}<//>
      ${kept && html`
        <p class="hint unsent">
          ${t('form.unsent')}<button type="button" class="text-button" onClick=${discard}>${t('form.discard')}</button>
        </p>
      `}
      <${Failure} error=${task.error} meanings=${meanings} />
      <button class="button ${danger ? 'danger' : 'primary'}" aria-busy=${task.busy}>${action}</button>
    </form>
  `;
}

/** Other props go to the control. @param {{label: string, name?: string, hint?: string, as?: string}} props */
export function Field({ label, name, hint, as = 'input', ...rest }) {
  const id = useId();
  const control = useRef(/** @type {HTMLInputElement | null} */ (null));
  const unsent = useUnsent()?.get(name ?? '');
  useLayoutEffect(() => void (control.current && typeof unsent === 'string' && (control.current.value = unsent)), []);
  return html`
    <div class="field">
      <label for=${id}>${label}</label>
      <${as} ref=${control} id=${id} name=${name} class="input" aria-describedby=${hint && `${id}-hint`} ...${rest} />
      ${hint && html`<p id="${id}-hint" class="hint">${hint}</p>`}
    </div>
  `;
}

/**
 * One of a few options, side by side.
 * @param {{label: string, name: string, options: string[][], value: string, onChange: (value: string) => void}} props
 */
export function Choice({ label, name, options, value, onChange }) {
  const unsent = useUnsent()?.get(name);
  useLayoutEffect(() => void (unsent && onChange(unsent)), []);
  return html`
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
}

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
    <dialog ref=${dialog} class="dialog" aria-label=${title} onClose=${onClose} onKeyDown=${keepInside}>
      <h2>${title}</h2>
      ${children}
      <${IconButton} icon="x" label=${t('close')} onClick=${onClose} />
    </dialog>
  `;
}
