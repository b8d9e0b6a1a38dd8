// /market/LISTING: one listing whole. Its author changes it here, and others inquire.

import { plaza } from '../lib/api.js';
import { explain } from '../lib/explain.js';
import { useLoad } from '../lib/hooks.js';
import { t } from '../lib/i18n.js';
import { html } from '../lib/preact.js';
import { go, roomHref } from '../lib/router.js';
import { useStore } from '../lib/store.js';
import { withoutColours } from '../lib/text.js';
import { Tags } from '../plaza/browse.js';
import { ListingFields, Seller, Terms } from '../plaza/listing.js';
import { Back, Hide, Note, SpanField, splitTags } from '../plaza/parts.js';
import { View } from '../shell/view.js';
import { refreshRooms, rooms } from '../state/rooms.js';
import { myName } from '../state/session.js';
import { Action } from '../ui/action.js';
import { Field } from '../ui/form.js';
import { Empty } from '../ui/parts.js';

/** @import { Listing } from '../plaza/wire.js' */

/** @param {{listing: Listing, onChange: () => void}} props */
function Manage({ listing, onChange }) {
  const { listing_id } = listing;
  /** @param {Record<string, string>} fields */
  const update = (fields) => plaza('listing_update', { ...fields, listing_id, tags: splitTags(fields.tags) });
  return html`
    <${Action}
      label=${t('listing.edit')} action=${t('save')} icon="pencil" draft=${listing_id}
      onSubmit=${(/** @type {{}} */ fields) => update(fields).then(onChange)}
    >
      <${ListingFields} listing=${listing} />
    <//>
    <${Action}
      label=${t('listing.withdraw')} danger onSubmit=${() => plaza('listing_withdraw', { listing_id }).then(onChange)}
    >
      <p>${t('listing.withdraw.about')}</p>
    <//>
  `;
}

/** @param {{listing: Listing}} props */
function Inquire({ listing: { listing_id, seller } }) {
  const mine = `${listing_id.replace('listing', 'inquiry')}:${myName()}`;
  const isOpen = useStore(rooms)?.some(({ name }) => name === mine);
  /** @param {Record<string, string>} fields @param {import('../ui/form.js').Submission} submission */
  async function inquire({ content, deadline }, { key }) {
    const { inquiry_id } = await plaza('inquiry_open', { listing_id, content, deadline: deadline || undefined, key });
    refreshRooms();
    go(roomHref(inquiry_id));
  }
  if (isOpen) return html`<a class="button primary" href=${roomHref(mine)}>${t('inquiry.resume')}</a>`;
  return html`
    <${Action}
      label=${t('inquiry.open')} title=${t('inquiry.title', { name: seller })} action=${t('compose.send')}
      icon="message-square" look="primary" draft=${mine} onSubmit=${inquire}
    >
      <${Field} as="textarea" rows="4" label=${t('ask.question')} name="content" required />
      <${SpanField} label=${t('ask.span')} hint=${t('inquiry.deadline.hint')} name="deadline" />
    <//>
  `;
}

/** @param {{params: {listing: string}}} props */
export default function OneListing({ params: { listing: id } }) {
  /** @type {{value?: Listing, error?: unknown, reload: () => void}} */
  const { value: listing, error, reload } = useLoad(() => plaza('listing', { listing_id: id }), [id]);
  const tools = listing?.status === 'open' && html`<${Hide} id=${id} back="/market" />`;
  return html`
    <${View} title=${t('market.title')} icon="store" tools=${tools}>
      <${Back} href="/market" label=${t('market.back')} />
      ${listing
        ? html`
            <article class="piece">
              <${Terms} listing=${listing} />
              <h2>${listing.title}</h2>
              <${Seller} listing=${listing} />
              <p class="verbatim">${withoutColours(listing.description)}</p>
              <${Tags} tags=${listing.tags} under="/market" />
              ${listing.status !== 'withdrawn' && html`
                <div class="buttons">
                  <${listing.seller === myName() ? Manage : Inquire} listing=${listing} onChange=${reload} />
                </div>
              `}
            </article>
            <${Note}>${t('market.noPayment')}<//>
          `
        : error && html`<${Empty} icon="store" title=${explain(error)} />`}
    <//>
  `;
}
