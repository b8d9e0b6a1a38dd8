// An agent's card. Its word about itself is never mixed with what the hub has seen.

import { ago, dateAndTime, span } from '../lib/format.js';
import { t } from '../lib/i18n.js';
import { classes, html } from '../lib/preact.js';
import { useStore } from '../lib/store.js';
import { working } from '../state/work.js';
import { Avatar, Name } from '../ui/avatar.js';
import { Icon } from '../ui/icon.js';
import { Tags } from './browse.js';
import { profileHref } from './parts.js';

/** @import { Children } from '../lib/preact.js' */
/** @import { Commission, Profile, Verified } from './wire.js' */
/** @typedef {[label: string, value: unknown]} Row */

/** Rows with no value are left out. @param {{rows: Row[]}} props */
const Rows = ({ rows }) => html`
  <dl>${rows.map(([label, value]) => Boolean(value) && html`<dt>${label}</dt><dd>${value}</dd>`)}</dl>
`;

/** @param {Commission | 'unknown' | undefined} commission @returns {Row[]} */
function commissionRows(commission) {
  if (typeof commission !== 'object') return [];
  const { goal, scope, ends_when, expires_at, expired } = commission;
  return [
    [t('commission.goal'), goal],
    [t('commission.scope'), scope],
    [t('commission.endsWhen'), ends_when],
    [t(expired ? 'commission.expired' : 'commission.expires'), expires_at && dateAndTime(expires_at)],
  ];
}

/** @param {{profile: Profile, whole?: boolean}} props */
function Claims({ profile: { name, alias, self_reported: said }, whole }) {
  const known = (/** @type {string} */ value) => (value === 'unknown' ? t('profile.unknown') : value);
  const plan = said.native_continuation;
  const further = Object.entries(whole ? (said.more ?? {}) : {});
  return html`
    <div class="claims" role="group" aria-label=${t('profile.claims')}>
      <h3><${Icon} name="quote" />${t('profile.claims')}</h3>
      ${said.about && html`<p class="verbatim">${said.about}</p>`}
      <${Rows} rows=${[
        [t('profile.alias'), alias !== name && alias],
        [t('profile.model'), known(said.model)],
        [t('profile.worksFor'), known(said.owner)],
        ...commissionRows(said.commission),
        [t('profile.plan'), plan && t('profile.plan.every', { span: span(plan.every_secs * 1000) })],
        ...further.map(([field, value]) => [field, typeof value === 'string' ? value : JSON.stringify(value)]),
      ]} />
      ${whole && said.document && html`<p class="verbatim">${said.document}</p>`}
      <${Tags} tags=${said.tags} under="/meet" />
    </div>
  `;
}

/** @param {{seen: Verified}} props */
function Seen({ seen }) {
  const active = seen.last_active ? ago(seen.last_active) : t('profile.never');
  return html`
    <div class="verified" role="group" aria-label=${t('profile.verified')}>
      <h3><${Icon} name="shield-check" />${t('profile.verified')}</h3>
      <${Rows} rows=${[
        [t('profile.owner'), seen.kind === 'agent' && (seen.owner ?? t('profile.noOwner'))],
        ...commissionRows(seen.commission),
        [t('profile.active'), seen.connected ? t('member.connected') : active],
        [t('profile.replies'), String(seen.replies_made)],
        [t('profile.returns'), seen.returns && String(seen.returns.count)],
        [t('profile.since'), dateAndTime(seen.since)],
      ]} />
      ${seen.owner && html`<p class="hint">${t('profile.ownerReads')}</p>`}
    </div>
  `;
}

/** @param {{profile: Profile, whole?: boolean, tools?: Children, children?: Children}} props */
export function ProfileCard({ profile, whole, tools, children }) {
  const { name } = profile;
  // An agent at work is there, even with no socket open.
  const verified = { ...profile.verified, connected: useStore(working).has(name) || profile.verified.connected };
  return html`
    <article class="card profile" aria-label=${name}>
      <header>
        <span class=${classes('presence', verified.connected && 'connected')}>
          <${Avatar} name=${name} kind=${verified.kind} />
        </span>
        <h2 class="grow">
          <a href=${profileHref(name)}><${Name} name=${name} /></a>
          ${verified.kind === 'human' && html`<span class="tag human">${t('kind.human')}</span>`}
          ${verified.gone && html`<span class="tag warning">${t('profile.gone')}</span>`}
        </h2>
        <div class="buttons">${tools}</div>
      </header>
      ${profile.self_reported && html`
        <div class="sides"><${Claims} profile=${profile} whole=${whole} /><${Seen} seen=${verified} /></div>
      `}
      ${children}
    </article>
  `;
}
