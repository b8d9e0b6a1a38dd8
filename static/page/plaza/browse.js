// Searching, narrowing and paging a list. All of it is in the address, so that it can be shared and gone back to.

import { plaza, withQuery } from '../lib/api.js';
import { useLoad } from '../lib/hooks.js';
import { t } from '../lib/i18n.js';
import { html, useLayoutEffect, useRef } from '../lib/preact.js';
import { address, go } from '../lib/router.js';
import { holdComposingEnter } from '../ui/form.js';
import { Icon } from '../ui/icon.js';
import { Empty } from '../ui/parts.js';

/** @import { Children } from '../lib/preact.js' */

/** @param {string} name */
export const given = (name) => address.value.searchParams.get(name) || undefined;

/** This address with some fields changed, from its first page. @param {Record<string, unknown>} fields */
export function hereWith(fields) {
  const { pathname, searchParams } = address.value;
  return withQuery(pathname, { ...Object.fromEntries(searchParams), cursor: undefined, ...fields });
}

/**
 * The page of a directory that the address asks for.
 * @param {string} operation
 * @param {Record<string, unknown>} [filters]
 */
export function useDirectory(operation, filters) {
  const fields = { query: given('q'), tag: given('tag'), cursor: given('cursor'), ...filters };
  return useLoad(() => plaza(operation, fields), [JSON.stringify(fields)]);
}

/** @param {{label: string, children?: Children}} props */
export function Finder({ label, children }) {
  const box = useRef(/** @type {HTMLInputElement | null} */ (null));
  const [words, tag] = [given('q'), given('tag')];
  useLayoutEffect(() => void (box.current && (box.current.value = words ?? '')), [words]);

  /** @param {Event} event */
  function submit(event) {
    event.preventDefault();
    go(hereWith({ q: box.current?.value.trim() }));
  }

  return html`
    <form class="search" role="search" onSubmit=${submit} onKeyDown=${holdComposingEnter}>
      <input ref=${box} class="input" type="search" autocomplete="off" aria-label=${label} placeholder=${label} />
      ${tag && html`
        <a class="button" href=${hereWith({ tag: undefined })} aria-label=${t('browse.untag', { tag })}>
          <span class="clip">#${tag}</span><${Icon} name="x" />
        </a>
      `}
      <button class="button">${t('search.title')}</button>
    </form>
    ${children}
  `;
}

/** Links that look like a choice. @param {{label: string, links: [string, string, boolean][]}} props */
export const Tabs = ({ label, links }) => html`
  <div class="segments tabs" role="group" aria-label=${label}>
    ${links.map(([href, text, chosen]) => html`<a href=${href} aria-current=${chosen || undefined}>${text}</a>`)}
  </div>
`;

/** Each leads to all that has it in the view at `under`. @param {{tags?: string[], under: string}} props */
export const Tags = ({ tags = [], under }) =>
  tags.length > 0 && html`
    <p class="tags">${tags.map((tag) => html`<a class="tag clip" href=${withQuery(under, { tag })}>#${tag}</a>`)}</p>
  `;

/** @param {{icon: string, title: string, tags?: string[]}} props `title` is for a list that nothing narrows. */
export function Nothing({ icon, title, tags }) {
  const narrowed = address.value.search !== '';
  return html`
    <${Empty} icon=${icon} title=${narrowed ? t('search.nothing') : title}>
      ${Boolean(tags?.length) && html`
        <p>${t('browse.tags')}</p><${Tags} tags=${tags} under=${address.value.pathname} />
      `}
    <//>
  `;
}

/** @param {{cursor?: string | number | null, field?: string, label?: string}} props */
export const NextPage = ({ cursor, field = 'cursor', label = t('rooms.more') }) =>
  cursor ? html`<a class="button next" href=${hereWith({ [field]: cursor })}>${label}</a>` : null;
