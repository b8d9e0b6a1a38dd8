import { test as base, expect } from '@playwright/test';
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
