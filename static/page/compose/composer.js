// The box in which a message, a correction or a step of an ask is written.

import { upload } from '../lib/api.js';
import { useTask } from '../lib/hooks.js';
import { explain, t } from '../lib/i18n.js';
import { isComposing } from '../lib/keys.js';
import { html, useLayoutEffect, useRef, useState } from '../lib/preact.js';
import { fileNames } from '../ui/attachments.js';
import { Icon, IconButton } from '../ui/icon.js';
import { Failure } from '../ui/parts.js';
import { toast } from '../ui/toast.js';
import { useDraft } from './draft.js';
import { useMentions } from './mentions.js';
import { useTyping } from './typing.js';

/** @import { Attachment, Member } from '../lib/wire.js' */
/** @typedef {{content?: string, attachments?: string[], key: string}} Written */

const MOST_FILES = 10;

/** A phone's keyboard has no Shift+Enter, so there Enter makes a new line. */
const enterSends = () => !matchMedia('(pointer: coarse)').matches;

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
 * @param {number} props.thread
 * @param {string} props.place Tells this box's draft from others in the room.
 * @param {string} props.label
 * @param {(written: Written) => Promise<unknown>} props.onSubmit
 * @param {() => void} [props.onCancel]
 * @param {string} [props.action] The button's text, if it does more than send.
 * @param {string} [props.initial]
 * @param {Member[]} [props.members]
 * @param {boolean} [props.optional] It may be sent with no text.
 * @param {boolean} [props.attachable]
 * @param {boolean} [props.focused]
 * @param {import('../lib/preact.js').Children} [props.children] Further tools.
 */
export function Composer({ room, thread, label, onSubmit, onCancel, action, optional, attachable, ...props }) {
  const box = useRef(/** @type {HTMLTextAreaElement | null} */ (null));
  const picker = useRef(/** @type {HTMLInputElement | null} */ (null));
  const draft = useDraft(room, String(props.place), props.initial);
  const typing = useTyping(room, thread);
  const mentions = useMentions(box, props.members ?? [], (text) => draft.edit(() => ({ text })));
  const sending = useTask();
  const [uploading, setUploading] = useState(0);
  const ready = !uploading && Boolean(optional || draft.text.trim() || draft.files.length);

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
    if (!ready) return;
    const { text, files, key } = draft;
    const content = text.trim() ? text : fileNames(files) || undefined;
    sending.run(async () => {
      await onSubmit({ content, attachments: files.length ? files.map(({ id }) => id) : undefined, key });
      typing.stop();
      // Whatever was added while it was on its way stays.
      draft.edit((now) => ({
        text: now.text.startsWith(text) ? now.text.slice(text.length) : now.text,
        files: now.files.filter((file) => !files.includes(file)),
      }));
    });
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
        (error) => toast(explain(error)),
      );
      setUploading((count) => count - 1);
    }
  }

  /** @param {ClipboardEvent | DragEvent} event */
  function onTransfer(event) {
    const files = ('clipboardData' in event ? event.clipboardData : event.dataTransfer)?.files;
    if (!attachable || !files?.length) return;
    event.preventDefault();
    attach(files);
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
    else if (event.key === 'Enter' && !event.shiftKey && enterSends()) submit(event);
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
  const detach = (file) => draft.edit((now) => ({ files: now.files.filter((other) => other !== file) }));

  return html`
    <form class="composer" onSubmit=${submit} onMouseDown=${keepFocus} onDrop=${onTransfer}>
      ${mentions.list}
      <div class="composer-text" data-text=${draft.text}>
        <textarea
          ref=${box} rows="1" value=${draft.text} placeholder=${label} aria-label=${label} aria-autocomplete="list"
          onInput=${onInput} onKeyDown=${onKeyDown} onBlur=${onBlur} onPaste=${onTransfer} onClick=${mentions.update}
          ...${mentions.boxAttributes}
        />
      </div>
      <${Files} files=${draft.files} uploading=${uploading} onRemove=${detach} />
      <${Failure} error=${sending.error} />
      <div class="composer-tools">
        ${attachable && html`
          <input ref=${picker} type="file" multiple hidden onChange=${onPicked} />
          <${IconButton} icon="paperclip" label=${t('compose.attach')} onClick=${() => picker.current?.click()} />
        `}
        ${props.children}
        <span class="hint clip">${draft.text && t('compose.holding')}</span>
        ${onCancel && html`<button type="button" class="button quiet" onClick=${onCancel}>${t('cancel')}</button>`}
        <button
          class="button primary ${action ? '' : 'square'}" aria-label=${action ?? t('compose.send')}
          disabled=${!ready} aria-busy=${sending.busy}
        >
          ${action ?? html`<${Icon} name="arrow-up" />`}
        </button>
      </div>
    </form>
  `;
}
