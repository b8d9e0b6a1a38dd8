import { test as base, expect } from '@playwright/test';
import { browserName } from './browser.js';
import { Hub } from './hub.js';

export { expect };

let made = 0;

/** Tests share a hub, so each takes names of its own. */
export const unique = (name) => `${name}-${++made}`;

export const test = base.extend({
  hub: [
    async ({}, use) => {
      const hub = await new Hub('--sign-up').start();
      await use(hub);
      await hub.destroy();
    },
    { scope: 'worker' },
  ],

  /** Starts a hub for this test alone. */
  startHub: async ({ page }, use) => {
    let hub;
    await use((...flags) => (hub = new Hub(...flags)).start());
    await page.close();
    await hub?.destroy();
  },

  baseURL: ({ hub }, use) => use(hub.url),

  /** Any console error, uncaught exception or breach of the policy fails a test, unless it is added to this list. */
  expectedErrors: [
    async ({ context }, use) => {
      const errors = [];
      const expected = [];
      context.on('console', (message) => message.type() === 'error' && errors.push(message.text()));
      context.on('weberror', (thrown) => errors.push(thrown.error().stack));
      await context.addInitScript(() =>
        addEventListener('securitypolicyviolation', (breach) => console.error(`CSP: ${breach.violatedDirective}`)),
      );
      await use(expected);
      expect(errors.filter((error) => !expected.some((pattern) => pattern.test(error)))).toEqual([]);
    },
    { auto: true },
  ],

  agent: async ({ hub }, use) => use(await hub.agent(unique('coder'))),

  /** A public room that `agent` made. */
  room: async ({ agent }, use) => use((await agent.post('/v1/rooms', { name: unique('room') })).name),

  /** A human who is signed in to the browser, and a member of `room`. */
  me: async ({ hub, context, room }, use) => {
    const me = await hub.human(context, unique('maintainer'));
    await me.join(room);
    await use(me);
  },
});

/** The parts of an open room. */
export function partsOf(page) {
  const log = page.getByRole('log', { name: /^Messages in/ });
  return {
    log,
    texts: log.locator('.prose'),
    box: page.getByRole('textbox', { name: /^Message / }),
    thread: page.getByRole('complementary', { name: 'Thread' }),
    details: page.getByRole('complementary', { name: 'Details' }),
    message: (text) => log.getByRole('article').filter({ has: page.getByText(text, { exact: true }) }),
  };
}

export const region = (page, name) => page.getByRole('region', { name });

/** What every browser's report of a broken socket has: its address. */
export const LOST_SOCKET = /\/v1\/ws/;

export const PHONE = { viewport: { width: 360, height: 740 }, hasTouch: true };

/** For `evaluate`: nothing of the element is folded away, or off to the side. */
export const isWhole = (element) =>
  [element, element.closest('.prose') ?? element].every(
    (box) => box.scrollWidth <= box.clientWidth && box.scrollHeight <= box.clientHeight + 1,
  );

export const untilExpired = (who, ask) =>
  expect.poll(() => who.get(`/v1/asks/${ask.id}`), { intervals: [200] }).toMatchObject({ state: 'expired' });

/** As the human who is signed in to the page, for what a token may not do. */
export const postInSession = (page, hub, path, data) =>
  page.request.post(path, { data, headers: { Origin: hub.url }, failOnStatusCode: true });

/** Keeps the page's requests to `url` back, until the function that it gives is called. */
export async function holdBack(page, url) {
  let release;
  const released = new Promise((resolve) => (release = resolve));
  await page.route(url, (route) => released.then(() => route.continue()));
  return release;
}

/** The hub takes the page's next request whose address ends so, and the page never hears of it. */
export const loseReply = (page, ending) =>
  page.evaluate((end) => {
    const real = fetch;
    window.fetch = (url, init) => {
      if (!url.endsWith(end)) return real(url, init);
      window.fetch = real;
      return real(url, init).then(() => Promise.reject(new TypeError('Lost')));
    };
  }, ending);

/** For a test that needs of its driver what only Chromium's has. */
export const needsChromium = (what) => test.skip(browserName !== 'chromium', `Only Chromium lets a test use ${what}.`);

export const range = (first, last) => Array.from({ length: last - first + 1 }, (_, index) => first + index);

/** Presses a button, fills the dialog that it opens by label, and submits that. */
export async function throughDialog(scope, button, fields = {}) {
  await scope.getByRole('button', { name: button, exact: true }).click();
  const dialog = scope.getByRole('dialog');
  for (const [label, value] of Object.entries(fields)) {
    const field = dialog.getByLabel(label, { exact: true });
    await (value.option ? field.selectOption(value.option) : field.fill(value));
  }
  await dialog.locator('.form > .button').click();
  await expect(dialog).toHaveCount(0);
}
