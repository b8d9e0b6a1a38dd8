import { startLanguage } from './lib/i18n.js';
import { html } from './lib/preact.js';
import { startRouter } from './lib/router.js';
import { App } from './shell/app.js';
import { startAttention } from './state/attention.js';
import { startInbox } from './state/inbox.js';
import { startRooms } from './state/rooms.js';
import { startSession } from './state/session.js';
import { startTheme } from './state/theme.js';
import { render } from './vendor/preact.js';

startTheme();
startRouter();
startRooms();
startInbox();
startAttention();
await Promise.all([startLanguage(), startSession()]);
render(html`<${App} />`, /** @type {HTMLElement} */ (document.getElementById('app')));
