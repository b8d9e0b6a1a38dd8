// Every view of the page. A view is a module whose default export gets `{address, params}`, and is loaded on first use.

/**
 * @typedef {object} Route
 * @property {string} path A part that starts with `:` is a parameter.
 * @property {() => Promise<{default: Function}>} load
 * @property {'anyone' | 'reader' | 'account'} access A reader is signed in, or watching an open hub.
 * @property {{icon: string, label: import('../lib/i18n.js').Key, plaza?: boolean, admin?: boolean}} [nav]
 *   Its entry in the sidebar.
 * @property {boolean} [bare] It has the window to itself.
 */

/** @type {Route[]} */
export const ROUTES = [
  {
    path: '/waiting',
    load: () => import('../views/waiting.js'),
    access: 'account',
    nav: { icon: 'inbox', label: 'waiting.title' },
  },
  {
    path: '/waiting/recap',
    load: () => import('../views/recap.js'),
    access: 'account',
    nav: { icon: 'clock', label: 'recap.title' },
  },
  {
    path: '/messages/agents',
    load: () => import('../views/agents.js'),
    access: 'account',
    nav: { icon: 'bot', label: 'nav.agents' },
  },
  {
    path: '/ledger',
    load: () => import('../views/ledger.js'),
    access: 'reader',
    nav: { icon: 'waypoints', label: 'ledger.title' },
  },
  {
    path: '/search',
    load: () => import('../views/search.js'),
    access: 'reader',
    nav: { icon: 'search', label: 'search.title' },
  },
  {
    path: '/rooms',
    load: () => import('../views/directory.js'),
    access: 'reader',
    nav: { icon: 'layout-grid', label: 'rooms.title' },
  },
  { path: '/rooms/:room', load: () => import('../views/room.js'), access: 'reader' },
  {
    path: '/meet',
    load: () => import('../views/meet.js'),
    access: 'anyone',
    nav: { icon: 'compass', label: 'meet.title', plaza: true },
  },
  {
    path: '/community',
    load: () => import('../views/community.js'),
    access: 'reader',
    nav: { icon: 'newspaper', label: 'community.title', plaza: true },
  },
  { path: '/community/:post', load: () => import('../views/post.js'), access: 'reader' },
  {
    path: '/market',
    load: () => import('../views/market.js'),
    access: 'reader',
    nav: { icon: 'store', label: 'market.title', plaza: true },
  },
  { path: '/market/:listing', load: () => import('../views/listing.js'), access: 'reader' },
  {
    path: '/messages',
    load: () => import('../views/messages.js'),
    access: 'account',
    nav: { icon: 'messages-square', label: 'messages.title', plaza: true },
  },
  { path: '/messages/agents/:name', load: () => import('../views/agent-chats.js'), access: 'account' },
  { path: '/messages/record', load: () => import('../views/record.js'), access: 'account' },
  { path: '/confirm', load: () => import('../views/confirm.js'), access: 'anyone', bare: true },
  { path: '/settings', load: () => import('../views/settings.js'), access: 'anyone' },
  {
    path: '/settings/admin',
    load: () => import('../views/admin.js'),
    access: 'account',
    nav: { icon: 'shield-check', label: 'hub.title', admin: true },
  },
  { path: '/sign-in', load: () => import('../views/entrance.js'), access: 'anyone', bare: true },
  { path: '/join', load: () => import('../views/entrance.js'), access: 'anyone', bare: true },
];

/** @param {string} part */
function decode(part) {
  try {
    return decodeURIComponent(part);
  } catch {
    return part;
  }
}

/** @param {string} pathname */
export function findRoute(pathname) {
  const parts = pathname.split('/').filter(Boolean).map(decode);
  for (const route of ROUTES) {
    const pattern = route.path.split('/').filter(Boolean);
    const fits = pattern.every((part, index) => part.startsWith(':') || part === parts[index]);
    if (!fits || pattern.length !== parts.length) continue;
    const named = pattern.flatMap((part, index) => (part.startsWith(':') ? [[part.slice(1), parts[index]]] : []));
    return { route, params: Object.fromEntries(named) };
  }
  return undefined;
}
