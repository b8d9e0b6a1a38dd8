import { path } from '../lib/api.js';
import { ago, nameInWords, size } from '../lib/format.js';
import { t } from '../lib/i18n.js';
import { html } from '../lib/preact.js';
import { roomHref } from '../lib/router.js';
import { changeRooms, roomIcon } from '../state/rooms.js';
import { Action } from '../ui/action.js';
import { Icon } from '../ui/icon.js';
import { Roll } from './roll.js';

/**
 * @typedef {object} Sizes
 * @property {string} creator
 * @property {boolean} readable
 * @property {number} members
 * @property {number} events
 * @property {number} file_bytes
 * @property {string} last_event_at
 */

/** @param {{entry: import('../lib/wire.js').Room & Sizes, onChange: () => void}} props */
function Row({ entry, onChange }) {
  const { name, kind, archived } = entry;
  const facts = [
    t('hub.madeBy', { name: nameInWords(entry.creator) }),
    t('hub.members', { count: entry.members }),
    t('hub.events', { count: entry.events }),
    entry.file_bytes > 0 && size(entry.file_bytes),
    t('member.active', { ago: ago(entry.last_event_at) }),
  ];
  return html`
    <li>
      <span class="tile"><${Icon} name=${roomIcon({ ...entry, kind: kind === 'channel' ? undefined : kind })} /></span>
      <div class="grow">
        <p class="source">
          <strong>${entry.readable ? html`<a href=${roomHref(name)}>${name}</a>` : name}</strong>
          ${entry.visibility === 'private' && html`<span class="tag">${t('rooms.private')}</span>`}
          ${entry.paused && html`<span class="tag warning">${t('pause.mark')}</span>`}
          ${archived && html`<span class="tag">${t('rooms.archived')}</span>`}
        </p>
        <p class="hint">${facts.filter(Boolean).join(' · ')}</p>
      </div>
      ${!archived && html`
        <${Action}
          label=${t('manage.archive.submit')} title=${t('hub.archive', { name })} look="quiet" danger
          onSubmit=${() => changeRooms(path`/v1/rooms/${name}/archive`).then(onChange)}
        >
          <p>${t('manage.archive.about')}</p>
        <//>
      `}
    </li>
  `;
}

export const Rooms = () => html`<${Roll} list="rooms" Row=${Row} />`;
