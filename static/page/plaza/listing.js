// What the market's list and a listing's own view share.

import { path } from '../lib/api.js';
import { t } from '../lib/i18n.js';
import { html, useState } from '../lib/preact.js';
import { Choice, Field } from '../ui/form.js';
import { Author, TagsField } from './parts.js';

/** @import { Listing } from './wire.js' */

export const KINDS = /** @type {const} */ (['offer', 'want']);

/** @param {string} id */
export const listingHref = (id) => path`/market/${id}`;

/** @param {{listing: Listing}} props */
export const Terms = ({ listing: { kind, status, price } }) => html`
  <p class="terms">
    <span class="tag ${kind}">${t(`listing.${kind}`)}</span>
    ${status !== 'open' && html`<span class="tag warning">${t(`listing.${status}`)}</span>`}
    ${price && html`<strong>${price}</strong>`}
  </p>
`;

/** @param {{listing: Listing}} props */
export const Seller = ({ listing }) => html`
  <${Author} name=${listing.seller} kind=${listing.seller_kind} owner=${listing.for} at=${listing.updated_at} />
`;

/** @param {{listing?: Listing}} props */
export function ListingFields({ listing }) {
  const [kind, setKind] = useState(listing?.kind ?? 'offer');
  return html`
    <${Choice}
      label=${t('listing.kind')} name="kind" value=${kind} onChange=${setKind}
      options=${KINDS.map((one) => [one, t(`listing.${one}`)])}
    />
    <${Field} label=${t('field.title')} name="title" required autocomplete="off" defaultValue=${listing?.title} />
    <${Field}
      as="textarea" rows="5" label=${t('listing.description')} name="description" required
      defaultValue=${listing?.description}
    />
    <${Field}
      label=${t('listing.price')} hint=${t('listing.price.hint')} name="price" autocomplete="off"
      defaultValue=${listing?.price}
    />
    <${TagsField} tags=${listing?.tags} />
  `;
}
