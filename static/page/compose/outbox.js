// Sending leaves the box at once, so that the next words are apart from these however slow the hub is.

import { useTask } from '../lib/hooks.js';
import { t } from '../lib/i18n.js';
import { html } from '../lib/preact.js';
import { fileNames } from '../ui/attachments.js';
import { IconButton } from '../ui/icon.js';

/** @import { Draft, Words } from './draft.js' */
/** @typedef {{content?: string, attachments?: string[], key: string}} Written */

/** @param {Words} words @returns {Written} */
const written = ({ text, files, key }) => ({
  content: text.trim() ? text : fileNames(files) || undefined,
  attachments: files.length ? files.map(({ id }) => id) : undefined,
  key,
});

/** @param {Draft} draft @param {Words} words */
const without = ({ outbox }, words) => outbox.filter(({ key }) => key !== words.key);

/** @param {Draft} draft */
const isEmpty = ({ text, files }) => !text && !files.length;

/**
 * @param {ReturnType<typeof import('./draft.js').useDraft>} draft
 * @param {(written: Written) => Promise<unknown>} send
 */
export function useOutbox(draft, send) {
  const task = useTask();

  /** Alone in the box it keeps its key. @param {Words} words */
  const takeBack = (words) =>
    draft.edit((now) => ({
      ...(isEmpty(now) ? words : { text: `${words.text}\n${now.text}`, files: [...words.files, ...now.files] }),
      outbox: without(now, words),
    }));

  async function drain() {
    while (draft.current().outbox.length) {
      const [words] = draft.current().outbox;
      await send(written(words)).catch((error) => {
        const now = draft.current();
        if (isEmpty(now) && now.outbox.length === 1) takeBack(words);
        throw error;
      });
      draft.edit((now) => ({ outbox: without(now, words) }));
    }
    if (isEmpty(draft.current())) draft.forget();
  }

  return {
    busy: task.busy,
    error: task.error,
    add: () => draft.edit(({ outbox, ...words }) => ({ text: '', files: [], outbox: [...outbox, words] })),
    flush: () => task.run(drain),
    list: draft.outbox.length > 0 && html`
      <ul class="outbox ${task.busy ? 'busy' : ''}">
        ${draft.outbox.map((words) => html`
          <li key=${words.key}>
            <span class="clip grow">${written(words).content}</span>
            <small>${t(task.busy ? 'compose.sending' : 'compose.unsent')}</small>
            ${!task.busy && html`
              <${IconButton} icon="pencil" label=${t('compose.takeBack')} onClick=${() => takeBack(words)} />
            `}
          </li>
        `)}
      </ul>
    `,
  };
}
