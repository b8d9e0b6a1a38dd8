// /ledger: every pending ask, as a picture and as a table. ?room=NAME narrows it.

import { findCircles, loadOwed, MOST_OWED } from '../asks/circles.js';
import { useStaying } from '../asks/live.js';
import { isReturned, listAsks, movedAsk } from '../asks/model.js';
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
import { Empty, Loaded, Section } from '../ui/parts.js';
import { RoomSelect } from '../ui/room-select.js';

/** Nothing is pushed for rooms that are not open. */
const POLL_MS = 3000;

/** A circle may run through asks that the list leaves out. @param {string} [room] */
async function loadLedger(room) {
  const listed = await listAsks({ room });
  const owed = listed.asks.length && (room || listed.more) ? await loadOwed() : listed;
  const circleOf = findCircles(owed.asks);
  const here = owed.asks.filter((ask) => !room || ask.room === listed.asks[0].room);
  const circles = [...new Set(here.map(circleOf))].filter((circle) => circle !== undefined).sort();
  return { ...listed, circleOf, circles, isPartial: owed.more };
}

/** @param {Awaited<ReturnType<typeof loadLedger>>} props */
function Pending({ asks, more, circleOf, circles, isPartial }) {
  const rows = useStaying(asks.toSorted((one, other) => Number(isReturned(one)) - Number(isReturned(other))));
  useEffect(() => learnHumansOf(asks), [asks]);
  if (!rows.length) {
    return html`<${Empty} icon="check" title=${t('ledger.empty')}><p>${t('ledger.empty.about')}</p><//>`;
  }
  return html`
    ${asks.length > 0 && html`
      <${Section} title=${t('ledger.picture')}>
        <${Picture} asks=${asks} isCircular=${circleOf} />
        ${circles.map((circle) => html`
          <p class="failure"><${Icon} name="info" />${t('ledger.circle', { names: names(circle, Infinity) })}</p>
        `)}
        ${isPartial && html`<p class="hint">${t('ledger.circle.partial', { count: MOST_OWED })}</p>`}
      <//>
    `}
    <${Section} title=${t('room.pending')} count=${more ? `${asks.length}+` : asks.length || undefined}>
      ${more && html`<p class="hint">${t('ledger.more', { count: asks.length })}</p>`}
      <${Table} asks=${rows} />
    <//>
  `;
}

/** @param {{address: URL}} props */
export default function Ledger({ address }) {
  const room = address.searchParams.get('room') ?? undefined;
  const loaded = useLoad(() => loadLedger(room), [room], { everyMs: POLL_MS });
  const { reload } = loaded;
  useEffect(() => movedAsk.watch(reload), [reload]);
  useEffect(() => inboxHints.watch(reload), [reload]);

  /** @param {string} chosen */
  const narrow = (chosen) => go(withQuery('/ledger', { room: chosen }));
  return html`
    <${View}
      title=${t('ledger.title')} icon="waypoints" about=${t('ledger.about')} wide
      tools=${html`<${RoomSelect} value=${room} onChange=${narrow} />`}
    >
      <${Loaded} from=${loaded}>${(/** @type {{}} */ ledger) => html`<${Pending} ...${ledger} />`}<//>
    <//>
  `;
}
