// A chat, a group or an inquiry as a row, and what can be done about it.

import { plaza } from '../lib/api.js';
import { isUnderWay } from '../lib/contact-status.js';
import { t } from '../lib/i18n.js';
import { classes, html } from '../lib/preact.js';
import { useStore } from '../lib/store.js';
import { WhatLeavingEnds } from '../room/leaving.js';
import { refreshInbox } from '../state/inbox.js';
import { join, refreshRooms, rooms } from '../state/rooms.js';
import { Action } from '../ui/action.js';
import { Avatar } from '../ui/avatar.js';
import { DeclineInvitation } from '../ui/decline.js';
import { Icon } from '../ui/icon.js';
import { Ago } from '../ui/parts.js';
import { attempt } from '../ui/toast.js';

/** @import { Children } from '../lib/preact.js' */
/** @import { Contact } from './wire.js' */

const FACTS = /** @type {const} */ (['invited', 'accepted', 'delivered', 'replied']);

/** It waits for the reader's decision. @param {Contact} contact */
export const isInvitation = ({ status, direction }) => status === 'pending' && direction !== 'sent';

/** Four separate times: none is inferred from another. @param {{contact: Contact}} props */
const Facts = ({ contact: { facts, listing_id } }) =>
  facts && html`
    <ul class="facts">
      ${FACTS.slice(listing_id ? 2 : 0).map((fact) => html`
        <li class=${classes(facts[fact] && 'known')}>
          <${Icon} name=${facts[fact] ? 'check' : 'circle-dashed'} />${t(`fact.${fact}`)}${' '}
          ${facts[fact] ? html`<${Ago} at=${facts[fact]} />` : html`<span class="unseen">${t('fact.no')}</span>`}
        </li>
      `)}
    </ul>
  `;

/** @param {{contact: Contact, href: string, children?: Children}} props */
export function ContactRow({ contact, href, children }) {
  const { name, title, status } = contact;
  const settled = isUnderWay(status);
  return html`
    <li class="contact">
      ${name ? html`<${Avatar} name=${name} />` : html`<span class="tile"><${Icon} name="users" /></span>`}
      <div class="grow">
        <p class="source">
          <a href=${href}><strong>${title ?? name}</strong></a>
          ${title && name}
          ${!settled && html`<span class="tag">${t(`contact.${status}`)}</span>`}
        </p>
        <${Facts} contact=${contact} />
      </div>
      <div class="buttons">${children}</div>
    </li>
  `;
}

/** @param {{contact: Contact, onChange: () => void}} props */
export function ContactSteps({ contact, onChange }) {
  const { connection_id, group_id, listing_id, name, status } = contact;
  const hasLeft = useStore(rooms)?.every((room) => room.name !== connection_id);
  /** @param {string} operation @param {string} [decision] */
  const step = (operation, decision) => async () => {
    await plaza(operation, { ...(group_id ? { group_id } : { connection_id }), decision });
    for (const refresh of [onChange, refreshRooms, refreshInbox]) refresh();
  };
  /** @param {'close' | 'block' | 'group_leave'} operation */
  const asking = (operation) => html`
    <${Action}
      key=${operation} label=${t(`contact.${operation}`)} title=${t(`contact.${operation}.title`, { name })}
      look="quiet" danger onSubmit=${step(operation)}
    >
      ${operation === 'block'
        ? html`<p>${t('contact.block.about')}</p>`
        : html`<${WhatLeavingEnds} name=${connection_id} />`}
    <//>
  `;

  if (status === 'blocked') {
    return html`<button class="button" onClick=${attempt(step('unblock'))}>${t('contact.unblock')}</button>`;
  }
  if (isInvitation(contact)) {
    const respond = group_id ? 'group_respond' : 'respond';
    return html`
      ${!group_id && asking('block')}
      <${DeclineInvitation} onSubmit=${step(respond, 'decline')} />
      <button class="button primary" onClick=${attempt(step(respond, 'accept'))}>${t('waiting.accept')}</button>
    `;
  }
  if (group_id) return status === 'member' && asking('group_leave');
  const reopen = attempt(() => join(connection_id).then(onChange));
  return html`
    ${listing_id && status === 'closed' && hasLeft && html`
      <button class="button" onClick=${reopen}>${t('inquiry.reopen')}</button>
    `}
    ${(isUnderWay(status) || status === 'pending') && asking('close')}${asking('block')}
  `;
}
