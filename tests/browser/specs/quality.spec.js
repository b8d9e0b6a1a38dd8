// What must hold of the page as a whole.

import { readFileSync } from 'node:fs';
import AxeBuilder from '@axe-core/playwright';
import { expect, partsOf, test } from '../support/fixtures.js';
import { playPlaza } from '../support/plaza.js';
import { playTeam } from '../support/team.js';

const FIRST_LOAD_BYTES = 175_000;
/** What a change of width and colours can break. */
const RULES_OF_LOOKS = ['color-contrast', 'button-name', 'link-name', 'scrollable-region-focusable'];

async function expectSound(page, runOnly) {
  const axe = new AxeBuilder({ page }).setLegacyMode().options({ resultTypes: ['violations'], runOnly });
  const { violations } = await axe.analyze();
  const serious = violations.filter(({ impact }) => impact === 'serious' || impact === 'critical');
  expect.soft(serious.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html}`)), page.url()).toEqual([]);

  const tooWide = await page.locator('html, .header, .scroller, .log, .foot').evaluateAll((boxes) =>
    boxes.filter((box) => box.scrollWidth > box.clientWidth).map((box) => box.className),
  );
  expect.soft(tooWide, page.url()).toEqual([]);
}

test('every view is accessible and fits, wide and light, and narrow and dark', async ({ page, startHub }) => {
  test.slow();
  const hub = await startHub();
  await page.emulateMedia({ reducedMotion: 'reduce' });
  async function check(path, ready, act) {
    await page.setViewportSize({ width: 1360, height: 860 });
    await page.emulateMedia({ colorScheme: 'light' });
    await page.goto(new URL(path, hub.url).href);
    await act?.();
    await expect(page.locator(ready).first()).toBeVisible();
    await expectSound(page);
    await page.setViewportSize({ width: 360, height: 740 });
    await page.emulateMedia({ colorScheme: 'dark' });
    await expectSound(page, RULES_OF_LOOKS);
  }

  const link = await hub.adminLink;
  await check('/', '.welcome');
  await check(link, '.entrance');
  await check('/sign-in', '.entrance');
  await check('/confirm#code', 'text=Ask the hub’s admin for an invitation link');
  const maintainer = await hub.human(page.context(), 'maintainer', new URL(link).hash.slice(1));
  const team = await playTeam(hub, maintainer);
  await check('/waiting', '.last-word');
  await check(`/rooms/${team.room}`, '.debt.mine');
  await check(`/rooms/${team.room}?thread=${team.thread}`, '.thread .court');
  await check('/rooms/general', '.picks label', () => page.getByRole('button', { name: 'Ask', exact: true }).click());
  await check('/ledger', '.picture');
  await check('/rooms/infra', '.debt .work');
  await check(`/rooms/${team.room}?notes`, '.notes .prose');
  await check('/waiting/recap', '.diff');
  await check('/settings/admin', '.roll li');
  await check('/settings/admin?tab=codes', '.picks label');
  await check('/search?q=fix', 'mark');
  await check('/rooms', '.list');
  await check('/settings', '.list li');
  team.close();

  const views = await playPlaza(hub, maintainer, page.context());
  for (const { path, ready } of Object.values(views)) await check(path, ready);
});

test('on a phone, the menu leads to a room and a thread covers it', async ({ page, agent, me, room }) => {
  const { event } = await agent.say(room, 'Root');
  await me.say(room, 'Reply', { thread: event.seq });
  await page.setViewportSize({ width: 360, height: 740 });
  await page.goto('/');
  await page.getByRole('button', { name: 'Open the menu' }).click();
  await page.getByRole('link', { name: room }).click();
  await expect(page.getByRole('navigation')).toBeHidden();

  const { log, thread } = partsOf(page);
  await log.getByRole('link', { name: '1 reply' }).click();
  await expect(thread).toContainText('Reply');
  await expect(log).toBeHidden();
  await page.goBack();
  await expect(log).toBeVisible();
});

test('the first load is small, and the highlighter waits for code', async ({ page, agent, me, room }) => {
  await me.say(room, 'Plain words');
  await page.goto(`/rooms/${room}`);
  const { texts } = partsOf(page);
  await expect(texts).toHaveCount(1);
  const loaded = () => page.evaluate(() => performance.getEntries().map((entry) => entry.toJSON()));
  const names = (await loaded()).map(({ name }) => name).join();
  expect(names).toContain('views/room.js');
  expect(names).not.toMatch(/highlight|zh\.js|settings|plaza\//);

  await agent.say(room, '```rust\nfn main() {}\n```');
  await expect(texts.locator('.hljs-keyword')).toHaveText('fn');
  // Each address counts once, or a slow machine would add more of the polls.
  const sizes = new Map((await loaded()).toReversed().map(({ name, transferSize = 0 }) => [name, transferSize]));
  const bytes = [...sizes.values()].reduce((sum, size) => sum + size);
  expect(bytes).toBeGreaterThan(0);
  expect(bytes).toBeLessThan(FIRST_LOAD_BYTES);
});

test('both languages have the same keys, and take the same values', async () => {
  async function valuesByKey(file) {
    const source = readFileSync(new URL(`../../../static/page/strings/${file}`, import.meta.url), 'base64');
    const strings = (await import(`data:text/javascript;base64,${source}`)).default;
    return Object.entries(strings).map(([key, text]) => [key, [...new Set(text.match(/\{\w+\}/g))].sort()]);
  }
  const english = await valuesByKey('en.js');
  expect(english).toContainEqual(['room.write', ['{room}']]);
  expect(await valuesByKey('zh.js')).toEqual(english);
});
