// Small pieces that the plaza's views share.

import { post, withQuery } from '../lib/api.js';
import { t } from '../lib/i18n.js';
import { cameFrom } from '../lib/place.js';
import { html } from '../lib/preact.js';
import { go } from '../lib/router.js';
import { session } from '../state/session.js';
import { Action } from '../ui/action.js';
import { Avatar, Name } from '../ui/avatar.js';
import { Field } from '../ui/form.js';
import { Icon } from '../ui/icon.js';
import { Ago, ForOwner } from '../ui/parts.js';

/** @import { Children } from '../lib/preact.js' */

/** @param {string} name */
export const profileHref = (name) => withQuery('/meet', { name });

/** For the hub's admin. @param {{id: string, back: string}} props */
export const Hide = ({ id, back }) =>
  session.value.me?.admin && html`
    <${Action}
      label=${t('admin.hide')} icon="eye-off" look="quiet" danger
      onSubmit=${() => post('/v1/admin/hidden', { target: id, hidden: true }).then(() => go(back))}
    >
      <p>${t('admin.hide.about')}</p>
    <//>
  `;

/** @param {{name: string, kind: import('../lib/wire.js').Kind, owner?: string, at: string, children?: Children}} _ */
export const Author = ({ name, kind, owner, at, children }) => html`
  <p class="author">
    <a class="person" href=${profileHref(name)}>
      <${Avatar} name=${name} kind=${kind} small /><${Name} name=${name} />
    </a>
    ${kind === 'human' && html`<span class="tag human">${t('kind.human')}</span>`}
    <${ForOwner} owner=${owner} />
    <${Ago} at=${at} />
    ${children}
  </p>
`;

/** To a list, at the place where it was left. @param {{href: string, label: string}} props */
export function Back({ href, label }) {
  /** @param {MouseEvent} event */
  function onClick(event) {
    if (!cameFrom(href) || event.metaKey || event.ctrlKey || event.shiftKey) return;
    event.preventDefault();
    history.back();
  }
  return html`<a class="way-back" href=${href} onClick=${onClick}><${Icon} name="arrow-left" />${label}</a>`;
}

/** @param {{icon?: string, tone?: 'warning' | 'bad', children: Children}} props */
export const Note = ({ icon = 'info', tone, children }) => html`
  <div class="note ${tone ?? ''}"><${Icon} name=${icon} /><div>${children}</div></div>
`;

/** @param {{tags?: string[]}} props */
export const TagsField = ({ tags = [] }) => html`
  <${Field}
    label=${t('field.tags')} hint=${t('field.tags.hint')} name="tags" autocomplete="off" defaultValue=${tags.join(', ')}
  />
`;

/** @param {string} typed */
export const splitTags = (typed) => typed.split(/[,，、]/).map((tag) => tag.trim().replace(/^#/, '')).filter(Boolean);

/** The first option is none, unless `children` go before it. @param {{label: string, children?: Children}} props */
export const SpanField = ({ children, ...props }) => html`
  <${Field} as="select" ...${props}>
    ${children}
    <option value="">${t('span.none')}</option>
    ${/** @type {const} */ (['1h', '1d', '7d', '30d']).map((span) => html`
      <option value=${span}>${t(`span.${span}`)}</option>
    `)}
  <//>
`;
