// /ledger: every pending ask, as a picture and as a table. ?room=NAME narrows it.

import { inCircles, isReturned, listAsks, movedAsk } from '../asks/model.js';
import { Picture } from '../asks/picture.js';
import { Table } from '../asks/table.js';
import { withQuery } from '../lib/api.js';
import { names } from '../lib/format.js';
import { useLoad } from '../lib/hooks.js';
import { t } from '../lib/i18n.js';
import { html, useEffect } from '../lib/preact.js';
import { go } from '../lib/router.js';
import { inboxHints } from '../lib/socket.js';
import { View } from '../shell/view.js';
import { learnHumansOf } from '../state/people.js';
import { Icon } from '../ui/icon.js';
import { Empty, Failure, Section } from '../ui/parts.js';
import { RoomSelect } from '../ui/room-select.js';

/** @import { Ask } from '../lib/wire.js' */

/** Nothing is pushed for rooms that are not open. */
const POLL_MS = 3000;

/** @param {{asks: Ask[], more: boolean}} props */
function Pending({ asks, more }) {
  const circular = inCircles(asks);
  const stuck = [...new Set(circular.map(({ creditor }) => creditor))];
  useEffect(() => learnHumansOf(asks), [asks]);
  if (!asks.length) {
    return html`<${Empty} icon="check" title=${t('ledger.empty')}><p>${t('ledger.empty.about')}</p><//>`;
  }
  return html`
    <${Section} title=${t('ledger.picture')}>
      <${Picture} asks=${asks} circular=${circular} />
      ${stuck.length > 0 && html`
        <p class="failure"><${Icon} name="info" />${t('ledger.circle', { names: names(stuck) })}</p>
      `}
    <//>
    <${Section} title=${t('room.pending')} count=${asks.length}>
      <${Table} asks=${asks.toSorted((one, other) => Number(isReturned(one)) - Number(isReturned(other)))} />
      ${more && html`<p class="hint">${t('ledger.more', { count: asks.length })}</p>`}
    <//>
  `;
}

/** @param {{address: URL}} props */
export default function Ledger({ address }) {
  const room = address.searchParams.get('room') ?? undefined;
  const { value, error, reload } = useLoad(() => listAsks({ room }), [room], { everyMs: POLL_MS });
  useEffect(() => movedAsk.watch(reload), [reload]);
  useEffect(() => inboxHints.watch(reload), [reload]);

  /** @param {string} chosen */
  const narrow = (chosen) => go(withQuery('/ledger', { room: chosen }));
  return html`
    <${View}
      title=${t('ledger.title')} icon="waypoints" about=${t('ledger.about')} wide
      tools=${html`<${RoomSelect} value=${room} onChange=${narrow} />`}
    >
      ${value ? html`<${Pending} ...${value} />` : html`<${Failure} error=${error} />`}
    <//>
  `;
}
