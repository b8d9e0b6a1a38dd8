// Small pieces that many views share.

import { useNow } from '../lib/clock.js';
import { explain } from '../lib/explain.js';
import { ago, dateAndTime } from '../lib/format.js';
import { t } from '../lib/i18n.js';
import { html } from '../lib/preact.js';
import { plain } from '../lib/text.js';
import { Icon, IconButton } from './icon.js';
import { copy } from './toast.js';

/** @import { Children } from '../lib/preact.js' */

/** The hub's own words are in its tooltip. @param {{error: any, meanings?: import('../lib/i18n.js').Meanings}} props */
export const Failure = ({ error, meanings }) =>
  error
    ? html`
        <p class="failure" role="alert" title=${error.message}><${Icon} name="info" />${explain(error, meanings)}</p>
      `
    : null;

/**
 * What `useLoad` has, under its failure and a way to try again.
 * @param {{from: {value?: any, error?: unknown, reload: () => void}, children: (value: any) => Children}} props
 */
export const Loaded = ({ from: { value, error, reload }, children }) => html`
  ${error && html`
    <div class="buttons">
      <${Failure} error=${error} /><button class="button" onClick=${reload}>${t('retry')}</button>
    </div>
  `}
  ${value && children(value)}
`;

/** @param {{icon: string, title: string, children?: Children}} props */
export const Empty = ({ icon, title, children }) => html`
  <div class="empty">
    <span class="empty-icon"><${Icon} name=${icon} /></span>
    <h2>${title}</h2>
    ${children}
  </div>
`;

/** A titled list, left out when `count` is 0. @param {{title: string, count?: number, children: Children}} props */
export const Section = ({ title, count, children }) =>
  count === 0
    ? null
    : html`
        <section class="section" aria-label=${title}>
          <h2>${title}${count && html`<span class="count">${count}</span>`}</h2>
          ${children}
        </section>
      `;

/** @param {{text: string}} props */
export const Copyable = ({ text }) => html`
  <div class="copyable">
    <code>${text}</code>
    <${IconButton} icon="copy" label=${t('copy')} onClick=${() => copy(text)} />
  </div>
`;

/**
 * A text in brief. Its mark comes first, where clipping spares it.
 * @param {{text?: string, corrected?: boolean, retracted?: boolean}} props
 */
export const Gist = ({ text, corrected, retracted }) =>
  retracted
    ? html`<em>${t('message.retracted')}</em>`
    : html`${corrected && html`<span class="tag">${t('message.corrected')}</span>${' '}`}${plain(text)}`;

/** Marks what an agent did under a grant. @param {{owner?: string}} props */
export const ForOwner = ({ owner }) =>
  owner && html`
    <span class="tag for-owner clip" title=${t('mark.for.about', { owner })}>${t('mark.for', { owner })}</span>
  `;

/** @param {{at: string}} props */
export function Ago({ at }) {
  useNow();
  return html`<time datetime=${at} title=${dateAndTime(at)}>${ago(at)}</time>`;
}
