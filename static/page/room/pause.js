// Pausing a room. Its two buttons lie apart, so that a double click cannot undo itself.

import { path } from '../lib/api.js';
import { t } from '../lib/i18n.js';
import { html } from '../lib/preact.js';
import { changeRooms } from '../state/rooms.js';
import { Icon } from '../ui/icon.js';
import { attempt } from '../ui/toast.js';

/** @import { OpenRoom } from './use-room.js' */

/** @param {OpenRoom} room */
const mayPause = ({ info, admin, writable }) => (info.visibility === 'public' ? admin && !info.archived : writable);

/** @param {OpenRoom} room @param {'pause' | 'resume'} step */
const taking = (room, step) => attempt(() => changeRooms(path`/v1/rooms/${room.name}/${step}`));

/** @param {{room: OpenRoom}} props */
export const PauseButton = ({ room }) =>
  mayPause(room) && html`
    <button
      class="button quiet" title=${t('pause.about')} disabled=${room.info.paused} onClick=${taking(room, 'pause')}
    >
      <${Icon} name="pause" /><span class="wide-label">${t('pause.submit')}</span>
    </button>
  `;

/** @param {{room: OpenRoom}} props */
export const PausedBanner = ({ room }) =>
  room.info.paused && html`
    <div class="paused" role="status">
      <${Icon} name="pause" />
      <p class="grow"><strong>${t('pause.on')}</strong> ${t('pause.on.about')}</p>
      ${mayPause(room) && html`<button class="button" onClick=${taking(room, 'resume')}>${t('pause.resume')}</button>`}
    </div>
  `;
