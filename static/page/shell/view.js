import { t } from '../lib/i18n.js';
import { useKeptScroll } from '../lib/place.js';
import { html, useEffect } from '../lib/preact.js';
import { Store, useStore } from '../lib/store.js';
import { viewTitle } from '../state/attention.js';
import { countWaiting, waiting } from '../state/inbox.js';
import { Icon, IconButton } from '../ui/icon.js';

/** @import { Children } from '../lib/preact.js' */

/** On a narrow screen the sidebar is a drawer. */
export const drawerOpen = new Store(false);

/** Names the tab. @param {string} title */
export const useTitle = (title) => useEffect(() => viewTitle.set(title), [title]);

/** @param {{title: string, icon: string, about?: string, children?: Children}} props */
export function Header({ title, icon, about, children }) {
  useTitle(title);
  const calling = countWaiting(useStore(waiting)) > 0;
  return html`
    <header class="header">
      <span class="narrow-only">
        <${IconButton} icon="menu" label=${t('nav.open')} onClick=${() => drawerOpen.set(true)} />
        ${calling && html`<span class="ball" />`}
      </span>
      <h1><${Icon} name=${icon} /><span class="clip">${title}</span></h1>
      <p class="about clip" title=${about}>${about}</p>
      ${children}
    </header>
  `;
}

/**
 * A header above one scrolling column.
 * @param {{title: string, icon: string, about?: string, tools?: Children, wide?: boolean, children: Children}} props
 */
export const View = ({ title, icon, about, tools, wide, children }) => html`
  <${Header} title=${title} icon=${icon} about=${about}>${tools}<//>
  <div class="scroller" ref=${useKeptScroll()}><div class="column ${wide ? 'wide' : ''}">${children}</div></div>
`;
