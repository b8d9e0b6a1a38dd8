// The frame around every view, and the choice of view.

import { withQuery } from '../lib/api.js';
import { useLoad, useMedia } from '../lib/hooks.js';
import { language, t } from '../lib/i18n.js';
import { isEscape } from '../lib/keys.js';
import { classes, html, useEffect, useLayoutEffect } from '../lib/preact.js';
import { address, go } from '../lib/router.js';
import { connection } from '../lib/socket.js';
import { useStore } from '../lib/store.js';
import { mayRead, myName, session } from '../state/session.js';
import { Icon } from '../ui/icon.js';
import { Empty } from '../ui/parts.js';
import { Toast } from '../ui/toast.js';
import { StopDialog } from '../work/stop.js';
import { findRoute } from './routes.js';
import { Sidebar } from './sidebar.js';
import { drawerOpen, View } from './view.js';

/** @import { Route } from './routes.js' */

/** Where to go instead of here, if anywhere. @param {URL} here @param {Route} [route] */
function detour(here, route) {
  if (here.pathname === '/') return myName() ? '/waiting' : '/rooms';
  const allowed = { anyone: true, reader: mayRead(), account: Boolean(myName()) }[route?.access ?? 'anyone'];
  return allowed ? undefined : withQuery('/sign-in', { next: here.pathname + here.search });
}

/** @param {{route: Route, address: URL, params: Record<string, string>}} props */
function Lazy({ route, ...props }) {
  const { value: loaded, error } = useLoad(route.load, [route]);
  if (loaded) return html`<${loaded.default} ...${props} />`;
  // A browser remembers a failed import until the page is loaded again.
  return error && html`
    <${View} title=${t('view.failed')} icon="wifi-off">
      <${Empty} icon="wifi-off" title=${t('problem.unreachable')}>
        <button class="button" onClick=${() => location.reload()}>${t('retry')}</button>
      <//>
    <//>
  `;
}

const NotFound = () => html`
  <${View} title=${t('view.missing')} icon="search">
    <${Empty} icon="search" title=${t('view.missing')}><a class="button" href="/">${t('view.home')}</a><//>
  <//>
`;

function ConnectionNotice() {
  const lost = useStore(connection) === 'lost';
  return html`
    <div class="connection" role="status">
      ${lost && html`<p><${Icon} name="wifi-off" />${t('connection.lost')}</p>`}
    </div>
  `;
}

/** @param {KeyboardEvent} event */
function onShortcut(event) {
  if (isEscape(event)) drawerOpen.set(false);
  if (event.key !== 'k' || !(event.metaKey || event.ctrlKey)) return;
  event.preventDefault();
  go('/search');
}

/** @param {{children: import('../lib/preact.js').Children}} props */
function Frame({ children }) {
  const narrow = useMedia('(width < 760px)');
  const open = useStore(drawerOpen) && narrow;
  useEffect(() => address.watch(() => drawerOpen.set(false)), []);
  useEffect(() => {
    addEventListener('keydown', onShortcut);
    return () => removeEventListener('keydown', onShortcut);
  }, []);
  useLayoutEffect(() => void (open && document.querySelector('nav')?.querySelector('a')?.focus()), [open]);

  return html`
    <div class=${classes('frame', open && 'drawer-open')}>
      <button class="skip button" onClick=${() => document.querySelector('main')?.focus()}>${t('nav.skip')}</button>
      <${Sidebar} />
      ${open && html`<button class="scrim" aria-label=${t('close')} onClick=${() => drawerOpen.set(false)} />`}
      <main tabindex="-1" inert=${open}>${children}</main>
      <${StopDialog} />
    </div>
  `;
}

export function App() {
  const here = useStore(address);
  // Nothing of one reader, or in one language, outlives a change of either.
  const key = `${useStore(session).me?.name}/${useStore(language)}`;
  const found = findRoute(here.pathname);
  const elsewhere = detour(here, found?.route);
  useEffect(() => void (elsewhere && go(elsewhere, { replace: true })), [elsewhere]);
  if (elsewhere) return null;

  const view = found ? html`<${Lazy} ...${found} address=${here} />` : html`<${NotFound} />`;
  return html`
    ${found?.route.bare ? html`<main key=${key} class="bare">${view}</main>` : html`<${Frame} key=${key}>${view}<//>`}
    <${ConnectionNotice} />
    <${Toast} />
  `;
}
