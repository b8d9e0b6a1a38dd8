// The box in which a message, a correction or a step of an ask is written.

import { upload } from '../lib/api.js';
import { explain } from '../lib/explain.js';
import { t } from '../lib/i18n.js';
import { isComposing, keysAreOnScreen } from '../lib/keys.js';
import { html, useLayoutEffect, useRef, useState } from '../lib/preact.js';
import { Icon, IconButton } from '../ui/icon.js';
import { Failure } from '../ui/parts.js';
import { toast } from '../ui/toast.js';
import { useDraft } from './draft.js';
import { useMentions } from './mentions.js';
import { useOutbox } from './outbox.js';
import { Holding, useTyping } from './typing.js';

/** @import { Attachment, Member } from '../lib/wire.js' */

const MOST_FILES = 10;

/** Leaving the box would end the hold on agents just before the send. @param {MouseEvent} event */
const keepFocus = (event) => event.target instanceof HTMLTextAreaElement || event.preventDefault();

/** @param {{files: Attachment[], uploading: number, onRemove: (file: Attachment) => void}} props */
const Files = ({ files, uploading, onRemove }) =>
  files.length + uploading > 0 && html`
    <ul class="composer-files">
      ${files.map((file) => html`
        <li>
          <${Icon} name="file" /><span class="clip">${file.name}</span>
          <${IconButton} icon="x" label=${t('compose.detach', file)} onClick=${() => onRemove(file)} />
        </li>
      `)}
      ${uploading > 0 && html`<li>${t('compose.uploading', { count: uploading })}</li>`}
    </ul>
  `;

/**
 * @param {object} props
 * @param {string} props.room
 * @param {number} [props.thread] The line in which typing holds agents.
 * @param {string} props.draft Names what is typed here.
 * @param {string} props.label
 * @param {(written: import('./outbox.js').Written) => Promise<unknown>} props.onSubmit
 * @param {() => void} [props.onCancel] A box that has it sends once, and closes.
 * @param {string} [props.action] The button's text, if it does more than send.
 * @param {string} [props.initial]
 * @param {Member[]} [props.members]
 * @param {boolean} [props.optional] It may be sent with no text.
 * @param {boolean} [props.incomplete] It cannot be sent yet.
 * @param {boolean} [props.attachable]
 * @param {boolean} [props.focused]
 * @param {import('../lib/preact.js').Children} [props.children] Further tools.
 */
export function Composer({ room, thread, label, onSubmit, onCancel, action, optional, attachable, ...props }) {
  const box = useRef(/** @type {HTMLTextAreaElement | null} */ (null));
  const picker = useRef(/** @type {HTMLInputElement | null} */ (null));
  const draft = useDraft(props.draft, props.initial);
  const typing = useTyping(room, thread);
  const mentions = useMentions(box, props.members ?? [], (text) => draft.edit(() => ({ text })));
  const outbox = useOutbox(draft, (written) => onSubmit(written).then(typing.stop));
  const [uploading, setUploading] = useState(0);
  /** @param {import('./draft.js').Words} words */
  const isSendable = ({ text, files }) => Boolean(optional || text.trim() || files.length);
  const ready = !uploading && !props.incomplete && (isSendable(draft) || draft.outbox.length > 0);

  useLayoutEffect(() => {
    const form = box.current?.form;
    const around = /** @type {HTMLElement | null | undefined} */ (form?.closest('[tabindex]'));
    if (props.focused) box.current?.focus();
    // A box that closes leaves the keyboard near where it was.
    return () => void (form?.contains(document.activeElement) && around?.focus({ preventScroll: true }));
  }, []);

  /** @param {Event} event */
  function submit(event) {
    event.preventDefault();
    if (uploading || props.incomplete) return;
    const now = draft.current();
    if (isSendable(now) && !(onCancel && now.outbox.length)) outbox.add();
    if (draft.current().outbox.length) outbox.flush();
  }

  /** @param {FileList | null | undefined} chosen */
  async function attach(chosen) {
    const files = [...(chosen ?? [])];
    const tooMany = draft.files.length + uploading + files.length > MOST_FILES;
    if (tooMany) return toast(t('compose.tooMany', { count: MOST_FILES }));
    setUploading((count) => count + files.length);
    for (const file of files) {
      await upload(room, file).then(
        (uploaded) => draft.edit((now) => ({ files: [...now.files, uploaded] })),
        (error) => toast(explain(error, { too_large: 'file.tooLarge', limit_reached: 'file.tooMany' })),
      );
      setUploading((count) => count - 1);
    }
  }

  /** @param {ClipboardEvent | DragEvent} event */
  function onTransfer(event) {
    const pasted = 'clipboardData' in event;
    const data = pasted ? event.clipboardData : event.dataTransfer;
    if (!attachable || !data?.files.length) return;
    // Text that is pasted with a picture goes into the box as usual.
    if (!pasted || !data.getData('text/plain')) event.preventDefault();
    attach(data.files);
  }

  /** @param {{currentTarget: HTMLInputElement}} event */
  function onPicked({ currentTarget: input }) {
    attach(input.files);
    input.value = '';
  }

  /** @param {{currentTarget: HTMLTextAreaElement}} event */
  function onInput({ currentTarget: { value: text } }) {
    draft.edit(() => ({ text }));
    mentions.update();
    if (text) typing.keystroke();
    else typing.stop();
  }

  /** @param {KeyboardEvent} event */
  function onKeyDown(event) {
    if (isComposing(event)) return;
    if (mentions.press(event.key)) event.preventDefault();
    else if (event.key === 'Enter' && !event.shiftKey && !keysAreOnScreen()) submit(event);
    else if (event.key === 'Escape' && onCancel) {
      event.preventDefault();
      onCancel();
    }
  }

  function onBlur() {
    typing.stop();
    mentions.close();
  }

  /** @param {Attachment} file */
  const detach = (file) => draft.edit((now) => ({ files: now.files.filter(({ id }) => id !== file.id) }));

  return html`
    <form class="composer" onSubmit=${submit} onMouseDown=${keepFocus} onDrop=${onTransfer}>
      ${mentions.list}
      ${outbox.list}
      <div class="composer-text" data-text=${draft.text}>
        <textarea
          ref=${box} rows="1" value=${draft.text} placeholder=${label} aria-label=${label} aria-autocomplete="list"
          onInput=${onInput} onKeyDown=${onKeyDown} onBlur=${onBlur} onPaste=${onTransfer} onClick=${mentions.update}
          ...${mentions.boxAttributes}
        />
      </div>
      <${Files} files=${draft.files} uploading=${uploading} onRemove=${detach} />
      <${Failure} error=${outbox.error} />
      <div class="composer-tools">
        ${attachable && html`
          <input ref=${picker} type="file" multiple hidden onChange=${onPicked} />
          <${IconButton} icon="paperclip" label=${t('compose.attach')} onClick=${() => picker.current?.click()} />
        `}
        ${props.children}
        <${Holding} typing=${typing} />
        ${onCancel && html`<button type="button" class="button quiet" onClick=${onCancel}>${t('cancel')}</button>`}
        <button
          class="button primary ${action ? '' : 'square'}" aria-label=${action ?? t('compose.send')}
          disabled=${!ready} aria-busy=${outbox.busy}
        >
          ${action ?? html`<${Icon} name="arrow-up" />`}
        </button>
      </div>
    </form>
  `;
}
