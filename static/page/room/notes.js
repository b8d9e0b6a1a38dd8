// A room's standing text: to read, to edit, and as it was before.

import { inRoom, useDraft } from '../compose/draft.js';
import { get, path, post } from '../lib/api.js';
import { dateAndTime, nameInWords } from '../lib/format.js';
import { useLoad } from '../lib/hooks.js';
import { t } from '../lib/i18n.js';
import { html, useEffect, useState } from '../lib/preact.js';
import { Action } from '../ui/action.js';
import { Field, Form } from '../ui/form.js';
import { Icon } from '../ui/icon.js';
import { Markdown } from '../ui/markdown.js';
import { Loaded, Section } from '../ui/parts.js';
import { TextBlock } from '../ui/text-block.js';

/** @import { Notes } from '../lib/wire.js' */
/** @import { OpenRoom } from './use-room.js' */

/** @param {Notes} notes */
const signature = ({ from, at }) => from && at && t('notes.by', { from: nameInWords(from), at: dateAndTime(at) });

/** @param {{room: string, version: number}} props */
function History({ room, version }) {
  const [before, setBefore] = useState(/** @type {number | undefined} */ (undefined));
  const loaded = useLoad(() => get(path`/v1/rooms/${room}/notes/history`, { before }), [room, before, version]);
  /** @param {{versions: Notes[], more: boolean}} page */
  const list = ({ versions, more }) => html`
    ${versions.map((notes) => html`
      <details key=${notes.version}>
        <summary>${signature(notes)}</summary>
        <${TextBlock} text=${notes.content || t('notes.cleared')} label=${signature(notes)} />
      </details>
    `)}
    <div class="buttons">
      ${before && html`<button class="button" onClick=${() => setBefore(undefined)}>${t('notes.newest')}</button>`}
      ${more && html`
        <button class="button" onClick=${() => setBefore(versions.at(-1)?.version)}>${t('search.more')}</button>
      `}
    </div>
  `;
  return html`<${Section} title=${t('notes.history')}><${Loaded} from=${loaded}>${list}<//><//>`;
}

/**
 * It saves against the version that the writer has taken in, never a newer one that merely arrived.
 * @param {{room: string, notes: Notes, draft: ReturnType<typeof useDraft>, onChange: () => void}} props
 */
function Editor({ room, notes, draft, onChange }) {
  const end = async () => draft.edit(() => ({ text: '', seen: undefined }));
  const { text: content, seen, key } = draft;
  /** What was typed while it was on its way stays, as a change of the new version. @param {Notes} saved */
  const onSaved = (saved) =>
    draft.edit((now) => (now.text === content ? { text: '', seen: undefined } : { seen: saved.version }));
  const save = () => post(path`/v1/rooms/${room}/notes`, { content, seen, key }).then(onSaved).finally(onChange);
  const takeIn = () => draft.edit(() => ({ seen: notes.version }));
  /** @param {{currentTarget: HTMLTextAreaElement}} event */
  const onInput = ({ currentTarget: { value: text } }) => draft.edit(() => ({ text }));

  return html`
    ${notes.version !== seen && html`
      <div class="conflict" role="group" aria-label=${t('notes.conflict')}>
        <p><strong>${t('notes.conflict')}</strong> ${t('notes.conflict.about')}</p>
        <${TextBlock} text=${notes.content || t('notes.cleared')} label=${signature(notes)} />
        <small>${signature(notes)}</small>
        <button class="button" onClick=${takeIn}>${t('notes.merged')}</button>
      </div>
    `}
    <${Form} action=${t('save')} meanings=${{ too_large: 'notes.tooLong' }} onSubmit=${save}>
      <${Field}
        as="textarea" rows="12" label=${t('notes.text')} hint=${t('notes.hint')}
        value=${content} defaultValue=${content} onInput=${onInput}
      />
    <//>
    <div class="buttons">
      ${content === notes.content
        ? html`<button class="button quiet" onClick=${end}>${t('cancel')}</button>`
        : html`
            <${Action} label=${t('notes.discard')} look="quiet" danger onSubmit=${end}>
              <p>${t('notes.discard.about')}</p>
            <//>
          `}
    </div>
  `;
}

/** @param {{room: OpenRoom}} props */
export default function RoomNotes({ room: { name, feed, writable } }) {
  const loaded = useLoad(() => get(path`/v1/rooms/${name}/notes`, { html: true }), [name]);
  const draft = useDraft(inRoom(name, 'notes'));
  const [history, setHistory] = useState(false);
  useEffect(() => feed.batches.watch((batch) => batch.some(({ kind }) => kind === 'notes') && loaded.reload()), [feed]);

  /** @param {Notes} notes */
  const reading = (notes) => html`
    ${notes.content
      ? html`<${Markdown} event=${notes} room=${name} whole />`
      : html`<p class="muted">${t('notes.none')}</p>`}
    <small>${signature(notes)}</small>
    <div class="buttons">
      ${writable && html`
        <button class="button" onClick=${() => draft.edit(() => ({ text: notes.content, seen: notes.version }))}>
          <${Icon} name="pencil" />${t('notes.edit')}
        </button>
      `}
      ${notes.version > 0 && html`
        <button class="button" aria-pressed=${history} onClick=${() => setHistory(!history)}>
          <${Icon} name="clock" />${t('notes.history')}
        </button>
      `}
    </div>
    ${history && html`<${History} room=${name} version=${notes.version} />`}
  `;
  /** @param {Notes} notes */
  const editing = (notes) => html`<${Editor} room=${name} notes=${notes} draft=${draft} onChange=${loaded.reload} />`;

  return html`
    <div class="notes" tabindex="0" role="group" aria-label=${t('notes.title')}>
      <${Loaded} from=${loaded}>${draft.seen === undefined ? reading : editing}<//>
    </div>
  `;
}
