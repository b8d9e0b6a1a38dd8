// /messages/record: the reader's grants, and all that was done under them, newest first.

import { get, path, withQuery } from '../lib/api.js';
import { dateAndTime, nameInWords } from '../lib/format.js';
import { useLoad } from '../lib/hooks.js';
import { isKey, t } from '../lib/i18n.js';
import { html } from '../lib/preact.js';
import { roomHref } from '../lib/router.js';
import { MessagesFrame, useOwned } from '../owner/frame.js';
import { given, NextPage } from '../plaza/browse.js';
import { listingHref } from '../plaza/listing.js';
import { roomLabel } from '../state/rooms.js';
import { myName } from '../state/session.js';
import { Avatar } from '../ui/avatar.js';
import { Empty, Failure, Gist } from '../ui/parts.js';

/** @import { Deed } from '../plaza/wire.js' */

const POLL_MS = 10_000;
/** The owner's own deeds. The rest are an agent's. */
const OWN = /^(grant|device|master_stop|suspen|commission|released|request_refused|adopted|retired)/;

/** @param {Deed} entry */
function headline({ deed, agent, kind = '' }) {
  const key = `deed.${deed === 'event' ? kind : deed}`;
  return t(isKey(key) ? key : 'deed.other', { agent: agent && nameInWords(agent) });
}

/** @param {Deed} entry */
function detail({ kind, scopes, expires_at, sealed, preview, corrected, retracted, title, resource, commission }) {
  if (sealed) return t('message.sealed');
  if (kind) return html`<${Gist} text=${preview ?? ''} corrected=${corrected} retracted=${retracted} />`;
  if (!scopes) return title ?? resource ?? commission?.goal;
  const term = expires_at ? t('grant.until', { at: dateAndTime(expires_at) }) : t('span.until_revoked');
  return [...scopes.map((scope) => t(`scope.${scope}`)), term].join(' · ');
}

/** A link only where the reader can follow it. Private talk is read as the agent's owner. @param {Deed} entry */
function place({ agent, room, seq, read_by, listing_id }) {
  if (listing_id) return html`<a href=${listingHref(listing_id)}>${t('market.title')}</a>`;
  if (!room || !agent || !read_by) return room && html`<span>${roomLabel(room)}</span>`;
  const asOwner = withQuery(path`/messages/agents/${agent}`, { chat: room });
  return html`<a href=${read_by === 'read' ? roomHref(room, { seq }) : asOwner}>${roomLabel(room)}</a>`;
}

/** @param {{entry: Deed}} props */
function Entry({ entry }) {
  const { at, agent, deed } = entry;
  return html`
    <li>
      <${Avatar} name=${OWN.test(deed) || !agent ? myName() : agent} />
      <div class="grow">
        <p class="source">
          <strong>${headline(entry)}</strong>${place(entry)}<time datetime=${at}>${dateAndTime(at)}</time>
        </p>
        <p class="excerpt">${detail(entry)}</p>
      </div>
    </li>
  `;
}

export default function OwnerRecord() {
  const [cursor, owned] = [given('cursor'), useOwned()];
  const inputs = [cursor, owned.value?.master_stop];
  /** @type {{value?: {entries: Deed[], cursor: string | null}, error?: unknown}} */
  const { value, error } = useLoad(() => get('/v1/owner/record', { cursor }), inputs, { everyMs: POLL_MS });
  return html`
    <${MessagesFrame} key=${cursor} tab="record" owned=${owned}>
      <div class="section">
        <p class="muted">${t('record.about')}</p>
        <${Failure} error=${error} />
        <ol class="list record">${value?.entries.map((entry) => html`<${Entry} entry=${entry} />`)}</ol>
        ${value?.entries.length === 0 && html`<${Empty} icon="scroll-text" title=${t('record.empty')} />`}
        <${NextPage} cursor=${value?.cursor} label=${t('search.more')} />
      </div>
    <//>
  `;
}
