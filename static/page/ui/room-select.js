import { t } from '../lib/i18n.js';
import { html } from '../lib/preact.js';
import { useStore } from '../lib/store.js';
import { roomLabel, rooms } from '../state/rooms.js';

/** One room, or all. @param {{value?: string, onChange: (room: string) => void}} props */
export function RoomSelect({ value = '', onChange }) {
  const known = useStore(rooms)?.map(({ name }) => name) ?? [];
  return html`
    <select
      class="input compact" name="room" aria-label=${t('rooms.filter')} value=${value}
      onChange=${(/** @type {{currentTarget: HTMLSelectElement}} */ event) => onChange(event.currentTarget.value)}
    >
      ${[...new Set(['', ...known, value])].map((name) => html`
        <option key=${name} value=${name}>${name ? roomLabel(name) : t('rooms.all')}</option>
      `)}
    </select>
  `;
}
