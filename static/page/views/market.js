// /market: what is offered and wanted, by ?q=, ?tag=, ?kind= and ?seller=.

import { plaza } from '../lib/api.js';
import { t } from '../lib/i18n.js';
import { html } from '../lib/preact.js';
import { go } from '../lib/router.js';
import { withoutColours } from '../lib/text.js';
import { Finder, given, hereWith, NextPage, Nothing, Tabs, Tags, useDirectory } from '../plaza/browse.js';
import { KINDS, ListingFields, listingHref, Seller, Terms } from '../plaza/listing.js';
import { splitTags } from '../plaza/parts.js';
import { View } from '../shell/view.js';
import { myName } from '../state/session.js';
import { Action } from '../ui/action.js';
import { Failure } from '../ui/parts.js';

/** @import { Listing, Paging } from '../plaza/wire.js' */

/** @param {Record<string, string>} fields @param {import('../ui/form.js').Submission} submission */
async function publish({ tags, price, ...fields }, { key }) {
  const made = await plaza('listing_publish', { ...fields, price: price || undefined, tags: splitTags(tags), key });
  go(listingHref(made.listing_id));
}

/** @param {{listing: Listing}} props */
const Stall = ({ listing }) => html`
  <li class="card teaser">
    <${Terms} listing=${listing} />
    <a href=${listingHref(listing.listing_id)}>
      <h2>${listing.title}</h2>
      <p class="excerpt">${withoutColours(listing.description)}</p>
    </a>
    <${Tags} tags=${listing.tags} under="/market" />
    <footer><${Seller} listing=${listing} /></footer>
  </li>
`;

export default function Market() {
  const [kind, seller, me] = [given('kind'), given('seller'), myName()];
  /** @type {{value?: Paging & {listings: Listing[]}, error?: unknown}} */
  const { value, error } = useDirectory('marketplace', { kind, seller });
  const links = [
    [hereWith({ kind: '', seller: '' }), t('market.all'), !kind && !seller],
    ...KINDS.map((one) => [hereWith({ kind: one, seller: '' }), t(`market.${one}`), kind === one]),
    ...(me ? [[hereWith({ kind: '', seller: me }), t('market.mine'), seller === me]] : []),
  ];
  const tools = html`
    <${Action}
      label=${t('listing.new')} action=${t('publish')} icon="plus" meanings=${{ limit_reached: 'listing.tooMany' }}
      onSubmit=${publish}
    >
      <${ListingFields} />
    <//>
  `;
  return html`
    <${View} key=${given('cursor')} title=${t('market.title')} icon="store" about=${t('market.about')} tools=${tools}>
      <div class="section">
        <${Finder} label=${t('market.search')} />
        <div class="filters">
          <${Tabs} label=${t('listing.kind')} links=${links} />
          <p class="hint">${t('market.noPayment')}</p>
        </div>
        <${Failure} error=${error} />
        <ul class="stalls">${value?.listings.map((one) => html`<${Stall} key=${one.listing_id} listing=${one} />`)}</ul>
        ${value?.listings.length === 0 && html`
          <${Nothing} icon="store" title=${t('market.empty')} tags=${value.tags_in_use} />
        `}
        <${NextPage} cursor=${value?.more_request?.cursor} />
      </div>
    <//>
  `;
}
