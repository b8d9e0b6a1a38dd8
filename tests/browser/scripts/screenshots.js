// Photographs every view: wide and narrow, light and dark, in both languages.
// node scripts/screenshots.js [PATTERN] writes those whose names match to screenshots/.

import { chromium } from '@playwright/test';
import { launchOptions } from '../support/browser.js';
import { Hub } from '../support/hub.js';
import { playPlaza } from '../support/plaza.js';
import { playTeam } from '../support/team.js';

const SIZES = { wide: { width: 1360, height: 860 }, narrow: { width: 390, height: 800 } };
const wanted = new RegExp(process.argv[2] ?? '');

async function photograph(page, locale, view, path, prepare) {
  for (const [size, viewport] of Object.entries(SIZES)) {
    const nameIn = (scheme) => `${view}-${size}-${scheme}-${locale}`;
    const schemes = ['light', 'dark'].filter((scheme) => wanted.test(nameIn(scheme)));
    if (!schemes.length) continue;
    await page.setViewportSize(viewport);
    await page.goto('about:blank');
    await page.goto(path, { waitUntil: 'networkidle' });
    await prepare?.(size);
    for (const colorScheme of schemes) {
      await page.emulateMedia({ colorScheme });
      const file = `${import.meta.dirname}/../screenshots/${nameIn(colorScheme)}.png`;
      await page.screenshot({ path: file, animations: 'disabled' });
    }
  }
}

async function tour(browser, hub, locale) {
  const context = await browser.newContext({ locale, baseURL: hub.url, deviceScaleFactor: 1.5 });
  const page = await context.newPage();
  page.on('pageerror', console.error);
  const shoot = (...what) => photograph(page, locale, ...what);

  const link = await hub.adminLink;
  await shoot('welcome', '/');
  await shoot('join', link);
  await shoot('sign-in', '/sign-in');
  const maintainer = await hub.human(context, 'maintainer', new URL(link).hash.slice(1));
  const { room, thread, permission, close } = await playTeam(hub, maintainer, locale);
  await maintainer.post('/v1/inbox/ack', { rooms: { [room]: await maintainer.head(room) } });

  await shoot('waiting', '/waiting');
  await shoot('room', `/rooms/${room}`);
  await shoot('thread', `/rooms/${room}?thread=${thread}`);
  await shoot('details', `/rooms/${room}`, (size) => size === 'narrow' && page.click('[aria-pressed]'));
  await shoot('ask', `/rooms/${room}`, async () => {
    await page.click('.composer .button.quiet');
    await page.check('.picks input');
  });
  await shoot('permission', `/rooms/${permission.room}`);
  await shoot('paused', '/rooms/infra');
  await shoot('notes', `/rooms/${room}?notes`);
  await shoot('recap', '/waiting/recap');
  await shoot('ledger', '/ledger');
  await shoot('search', `/search?q=${locale === 'en' ? 'the fix' : '修复'}`);
  await shoot('rooms', '/rooms');
  await shoot('menu', '/rooms', (size) => size === 'narrow' && page.click('.narrow-only button'));
  for (const [view, { path }] of Object.entries(await playPlaza(hub, maintainer, context))) await shoot(view, path);
  for (const tab of ['participants', 'rooms', 'codes', 'storage']) {
    await shoot(`admin-${tab}`, `/settings/admin?tab=${tab}`);
  }
  await shoot('settings', '/settings');
  await context.clearCookies();
  await shoot('watching', '/rooms/infra');
  close();
  await context.close();
}

const browser = await chromium.launch(launchOptions);
for (const locale of ['en', 'zh-CN']) {
  const hub = await new Hub().start();
  await tour(browser, hub, locale).finally(() => hub.destroy());
}
await browser.close();
