// Stopping an agent. The dialog belongs to the frame, so that it outlives the line that opened it.

import { path, post } from '../lib/api.js';
import { t } from '../lib/i18n.js';
import { html } from '../lib/preact.js';
import { Store, useStore } from '../lib/store.js';
import { changeRooms, findRoom, rooms } from '../state/rooms.js';
import { session } from '../state/session.js';
import { Dialog, Field, Form } from '../ui/form.js';
import { Icon, IconButton } from '../ui/icon.js';
import { toast } from '../ui/toast.js';

/** @typedef {{name: string, room?: string, seq?: number}} Target */

/** The work as it was shown at the press, so that a late stop does not end the next job. */
const target = new Store(/** @type {Target | undefined} */ (undefined));
session.watch(() => target.set(undefined));

/** @param {{name: string, work?: import('../lib/wire.js').Work, here?: string, compact?: boolean}} props */
export function StopButton({ name, work, here, compact }) {
  useStore(rooms);
  const room = work?.room ?? here;
  const info = room ? findRoom(room) : undefined;
  if (room && (info?.standing !== 'member' || info.archived)) return null;
  const label = t('interrupt.title', { name });
  const open = () => target.set({ name, room, seq: work?.seq });
  if (compact) return html`<${IconButton} icon="octagon-pause" label=${label} onClick=${open} />`;
  return html`
    <button class="button stop" aria-label=${label} onClick=${open}>
      <${Icon} name="octagon-pause" />${t('interrupt.submit')}
    </button>
  `;
}

export function StopDialog() {
  const chosen = useStore(target);
  if (!chosen) return null;
  const { name, seq } = chosen;
  const close = () => target.set(undefined);

  /** Work that is for no room is stopped in the pair's direct room. @type {import('../ui/form.js').Submit} */
  const submit = async ({ content }, { key }) => {
    const room = chosen.room ?? (await changeRooms('/v1/directs', { name })).room;
    await post(path`/v1/rooms/${room}/interruptions`, { name, seq, key, content: content.trim() || undefined });
    close();
    toast(t('interrupt.done', { name }));
  };

  return html`
    <${Dialog} title=${t('interrupt.title', { name })} onClose=${close}>
      <${Form}
        action=${t('interrupt.submit')} draft="stop:${name}:${seq}" danger meanings=${{ bad_input: 'interrupt.gone' }}
        onSubmit=${submit}
      >
        <p>${t('interrupt.about')}</p>
        <${Field} label=${t('interrupt.words')} name="content" autocomplete="off" />
      <//>
    <//>
  `;
}
