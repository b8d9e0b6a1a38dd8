// One of the admin's lists by name, searched and paged by the address.

import { get } from '../lib/api.js';
import { useLoad } from '../lib/hooks.js';
import { t } from '../lib/i18n.js';
import { html } from '../lib/preact.js';
import { go } from '../lib/router.js';
import { Finder, given, hereWith, NextPage } from '../plaza/browse.js';
import { Empty, Loaded } from '../ui/parts.js';

/** @param {{list: 'participants' | 'rooms', Row: Function}} props `Row` gets `{entry, onChange}`. */
export function Roll({ list, Row }) {
  const query = { q: given('q'), all: given('all'), after: given('cursor') };
  const loaded = useLoad(() => get(`/v1/admin/${list}`, query), [list, JSON.stringify(query)]);

  /** @param {Record<typeof list, {name: string}[]> & {more: boolean}} page */
  const rows = ({ [list]: entries, more }) => html`
    <ul class="list roll">
      ${entries.map((entry) => html`<${Row} key=${entry.name} entry=${entry} onChange=${loaded.reload} />`)}
    </ul>
    ${!entries.length && html`<${Empty} icon="search" title=${t('search.nothing')} />`}
    <${NextPage} cursor=${more ? entries.at(-1)?.name : null} />
  `;
  const toggleAll = () => go(hereWith({ all: query.all ? undefined : true }));
  return html`
    <div class="section">
      <${Finder} label=${t('hub.find')} />
      <label class="check">
        <input type="checkbox" checked=${Boolean(query.all)} onChange=${toggleAll} />${t(`hub.${list}.all`)}
      </label>
      <${Loaded} from=${loaded}>${rows}<//>
    </div>
  `;
}
