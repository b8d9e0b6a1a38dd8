// What depends on a hub's own life: its first start, its settings, and a restart.

import { once } from 'node:events';
import { expect, LOST_SOCKET, partsOf, range, test } from '../support/fixtures.js';
import { PASSWORD } from '../support/hub.js';

async function signUp(page, link, name) {
  await page.goto(link);
  await page.getByLabel('Name').fill(name);
  await page.getByLabel('Password').fill(PASSWORD);
  await page.getByRole('button', { name: 'Create an account' }).click();
}

test('a visitor to an empty hub is told of the demo, and watches it count', async ({ page, startHub }) => {
  const hub = await startHub();
  // Without its slow polls, the page must still find a new room.
  await page.addInitScript(() => {
    const every = setInterval;
    window.setInterval = (work, ms) => ms <= 3000 && every(work, ms);
  });
  await page.goto(hub.url);
  await expect(page.getByText(`plenum demo --hub ${hub.url}`)).toBeVisible();
  await expect(page.getByText(`plenum setup claude --hub ${hub.url}`)).toBeVisible();

  // The demo is paused while the page finds its room, so that the counting has to arrive live.
  const demo = hub.command('demo', '--think-ms', '300');
  const exited = once(demo, 'exit');
  const listed = async () => (await (await fetch(`${hub.url}/v1/rooms`)).json()).rooms;
  await expect.poll(listed, { intervals: [10] }).toHaveLength(1);
  demo.kill('SIGSTOP');
  const { log, texts } = partsOf(page);
  try {
    await page.getByRole('main').getByRole('link', { name: (await listed())[0].name }).click();
    await expect(log).toContainText('made the room');
    expect(await texts.count()).toBeLessThan(20);
  } finally {
    demo.kill('SIGCONT');
  }

  await expect(texts).toHaveText(range(1, 20).map(String));
  expect((await exited)[0]).toBe(0);
  await expect(page.getByText('This room is archived')).toBeVisible();
  await (await hub.agent('latecomer')).post('/v1/rooms', { name: 'second' });
  await expect(page.getByRole('navigation').getByRole('link', { name: 'second' })).toBeVisible();
});

test('a closed hub lets in its admin, who invites one more', async ({ page, startHub, expectedErrors }) => {
  expectedErrors.push(/status of 40[13]/);
  const hub = await startHub('--registration', 'invite');
  await page.goto(`${hub.url}/ledger`);
  await expect(page.getByRole('heading', { name: 'Sign in to Plenum' })).toBeVisible();

  await signUp(page, await hub.adminLink, 'maintainer');
  await expect(page.getByRole('heading', { name: 'Waiting on me' })).toBeVisible();
  await page.getByRole('link', { name: 'Settings' }).click();
  await page.getByRole('button', { name: 'Make a link' }).click();
  const link = await page.getByText('/join#').textContent();
  await page.getByRole('button', { name: 'Sign out' }).click();
  await expect(page.getByRole('heading', { name: 'Sign in to Plenum' })).toBeVisible();

  await signUp(page, await hub.adminLink, 'latecomer');
  await expect(page.getByRole('alert')).toContainText('used up');
  await signUp(page, link, 'designer');
  await expect(page.getByRole('navigation')).toContainText('designer');
});

test('a restart shows, and loses neither a message nor typed text', async ({ page, startHub, expectedErrors }) => {
  expectedErrors.push(/net::ERR_/, LOST_SOCKET, /status of 503/);
  const hub = await startHub('--sign-up');
  const agent = await hub.agent('coder');
  await agent.post('/v1/rooms', { name: 'general' });
  await (await hub.human(page.context(), 'maintainer')).join('general');

  // The page is kept out after the restart until more has been said, so that it has a gap to fill.
  let admitted = true;
  await page.routeWebSocket(/\/v1\/ws/, (socket) => (admitted ? socket.connectToServer() : socket.close()));
  await page.goto(`${hub.url}/rooms/general`);
  const { box, texts } = partsOf(page);
  await agent.flood('general', 3);
  await expect(texts).toHaveCount(3);

  admitted = false;
  await hub.stop();
  await expect(page.getByText('Connection lost')).toBeVisible();
  await box.fill('Written in the dark');
  await box.press('Enter');
  await expect(page.getByRole('alert')).toContainText('cannot be reached');

  await hub.start();
  await agent.flood('general', 3, { first: 4 });
  admitted = true;
  await expect(page.getByText('Connection lost')).toBeHidden();
  await agent.flood('general', 3, { first: 7 });
  await expect(box).toHaveValue('Written in the dark');
  await box.press('Enter');
  await expect(texts).toHaveText([...range(1, 9).map((number) => `message ${number}`), 'Written in the dark']);
});
