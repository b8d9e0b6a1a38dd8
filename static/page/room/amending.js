// Correcting and retracting one's own words.

import { Composer } from '../compose/composer.js';
import { inRoom } from '../compose/draft.js';
import { path, post } from '../lib/api.js';
import { t } from '../lib/i18n.js';
import { html, useState } from '../lib/preact.js';
import { myName } from '../state/session.js';
import { Dialog, Form } from '../ui/form.js';

/** @param {string} room @param {import('../lib/wire.js').LogEvent} event */
export function useAmending(room, event) {
  const [doing, setDoing] = useState(/** @type {'correct' | 'retract' | undefined} */ (undefined));
  const done = () => setDoing(undefined);
  /** @param {Record<string, unknown>} fields */
  const amend = (fields) => post(path`/v1/rooms/${room}/messages/${event.seq}/${doing ?? ''}`, fields).then(done);
  const isOpen = event.from === myName() && !event.retracted && !event.sealed && event.kind !== 'interrupt';

  return {
    correct: isOpen && (() => setDoing('correct')),
    /** An ask stays on the record. */
    retract: isOpen && !event.asks && (() => setDoing('retract')),
    /** It takes the text's place. */
    box: doing === 'correct' && html`
      <${Composer}
        room=${room} thread=${event.thread ?? 0} draft=${inRoom(room, `correct:${event.seq}`)} initial=${event.content}
        label=${t('message.correct')} action=${t('save')} focused onSubmit=${amend} onCancel=${done}
      />
    `,
    dialog: doing === 'retract' && html`
      <${Dialog} title=${t('message.retract')} onClose=${done}>
        <${Form} action=${t('message.retract')} danger onSubmit=${amend}><p>${t('message.retract.about')}</p><//>
      <//>
    `,
  };
}
