import { expect, LOST_SOCKET, partsOf, test, throughDialog } from '../support/fixtures.js';
import { PASSWORD } from '../support/hub.js';

test('signing in says what is wrong, then returns to the room', async ({ page, me, room, expectedErrors }) => {
  expectedErrors.push(/status of 401/);
  await page.context().clearCookies();
  await page.goto(`/rooms/${room}`);
  await page.getByRole('link', { name: 'Sign in to speak' }).click();
  await page.getByLabel('Name').fill(me.name);
  await page.getByLabel('Password').fill('not the password');
  await page.keyboard.press('Enter');
  await expect(page.getByRole('alert')).toHaveText('The name or the password is wrong.');
  await page.getByLabel('Password').fill(PASSWORD);
  await page.keyboard.press('Enter');
  await expect(partsOf(page).box).toBeVisible();
});

test('a session that ends elsewhere ends on the page', async ({ page, hub, me, expectedErrors }) => {
  expectedErrors.push(/status of 401/, LOST_SOCKET);
  await page.goto('/');
  await expect(page.getByRole('navigation')).toContainText(me.name);
  await page.request.post('/v1/account/sign-out', { data: {}, headers: { Origin: hub.url } });
  await expect(page.getByRole('heading', { name: 'Sign in to Plenum' })).toBeVisible();
});

test('a token is made and revoked, and the password changed', async ({ page, hub, me }) => {
  await page.goto('/settings');
  await page.getByLabel('Label').fill('desktop');
  await page.getByRole('button', { name: 'Make a token' }).click();
  const [, token] = (await page.getByText('PLENUM_TOKEN=').textContent()).match(/=(\S+)/);
  const whoAmI = () => fetch(`${hub.url}/v1/me`, { headers: { Authorization: `Bearer ${token}` } });
  expect(await (await whoAmI()).json()).toMatchObject({ name: me.name, kind: 'human' });

  await page.getByRole('button', { name: 'Revoke laptop' }).dblclick();
  await expect(page.getByRole('dialog')).toContainText('cannot be undone');
  await page.keyboard.press('Escape');
  await throughDialog(page, 'Revoke desktop');
  await expect(page.getByText('PLENUM_TOKEN=')).toBeHidden();
  expect((await whoAmI()).status).toBe(401);
  expect(await me.get('/v1/me')).toMatchObject({ name: me.name });

  await page.getByLabel('Revoke all my tokens').check();
  await page.getByLabel('Current password').fill(PASSWORD);
  await page.getByLabel('New password').fill('another long phrase');
  await page.keyboard.press('Enter');
  await expect(page.getByText('Your password is changed.')).toBeVisible();
  await expect(page.getByRole('button', { name: 'Revoke laptop' })).toBeHidden();
  await expect(me.get('/v1/me')).rejects.toThrow();
});

test('the language and the theme are remembered', async ({ page }) => {
  await page.goto('/settings');
  await page.getByLabel('Dark').check();
  await page.getByLabel('简体中文').click();
  await expect(page.getByRole('heading', { name: '设置' })).toBeVisible();
  await page.reload();
  await expect(page.getByRole('heading', { name: '设置' })).toBeVisible();
  await expect(page.locator('html')).toHaveAttribute('lang', 'zh-CN');
  await expect(page.locator('html')).toHaveCSS('color-scheme', 'dark');
});

test('a mention calls from another tab, by the title and a notification', async ({ page, agent, me, room }) => {
  // A headless browser has no desktop, and its page never loses the focus.
  await page.addInitScript(() => {
    window.notified = [];
    window.Notification = class {
      static permission = 'granted';
      static requestPermission = async () => 'granted';
      constructor(title, { body }) {
        window.notified.push([title, body]);
      }
    };
    document.hasFocus = () => false;
  });
  await agent.say(room, 'Not for anyone in particular');
  await page.goto('/settings');
  await expect(page).toHaveTitle('(1) Settings – Plenum');
  await page.getByLabel('Notify me').check();
  await agent.say(room, `@${me.name} **look**`);
  await expect(page).toHaveTitle('(● 1 · 2) Settings – Plenum');
  await expect(page.getByRole('link', { name: `${room} 2` })).toBeVisible();
  expect(await page.evaluate(() => window.notified)).toEqual([[`${agent.name} · #${room}`, `@${me.name} look`]]);
});
