// What leaving a room ends, which depends on its kind and on who stays.

import { useLoad } from '../lib/hooks.js';
import { t } from '../lib/i18n.js';
import { html } from '../lib/preact.js';
import { loadMembers } from '../state/people.js';
import { isContact, roomByName } from '../state/rooms.js';

/** @param {{name: string}} props */
function LastMember({ name }) {
  const members = useLoad(() => loadMembers(name), [name]).value?.members;
  return html`<p>${members?.length === 1 ? html`<strong>${t('leave.last')}</strong>` : t('leave.private')}</p>`;
}

/** @param {{name: string}} props */
export function WhatLeavingEnds({ name }) {
  const room = roomByName(name);
  if (isContact(room)) return html`<p>${t(room.kind === 'chat' ? 'leave.chat' : 'leave.inquiry')}</p>`;
  const isPrivate = room.visibility === 'private';
  return html`
    <p>${t('manage.leave.about')}</p>
    ${room.direct ? html`<p>${t('leave.direct')}</p>` : isPrivate && html`<${LastMember} name=${name} />`}
  `;
}
