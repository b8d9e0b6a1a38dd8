// What a room's admin and the hub's can do, and changes of names.

import { expect, partsOf, test, throughDialog, unique } from '../support/fixtures.js';
import { PASSWORD } from '../support/hub.js';

test('new names show live, old links lead on, and a draft stays', async ({ page, hub, agent, me, room }) => {
  await agent.post(`/v1/rooms/${room}/admins`, { name: me.name });
  const { event } = await agent.say(room, 'Said before');
  const [newRoom, newAgent, newMe] = ['hall', 'builder', 'keeper'].map(unique);
  await page.goto(`/rooms/${room}`);
  const { box, details, log, message, thread } = partsOf(page);
  await box.fill('Half a thought');

  await throughDialog(details, 'Rename the room', { 'New name': newRoom });
  await expect(page).toHaveURL(`/rooms/${newRoom}`);
  await expect(page.getByRole('navigation').getByRole('link', { name: newRoom })).toBeVisible();
  await expect(log).toContainText(`renamed the room from ${room} to ${newRoom}`);
  await expect(box).toHaveValue('Half a thought');
  await agent.post(`/v1/participants/${agent.name}/rename`, { to: newAgent });
  await expect(message('Said before').locator('header strong')).toHaveText(newAgent);

  const login = { name: me.name, password: PASSWORD, label: 'workstation' };
  await fetch(`${hub.url}/v1/account/login`, { method: 'POST', body: JSON.stringify(login) });
  await page.getByRole('link', { name: 'Settings' }).click();
  await expect(page.getByRole('button', { name: 'Revoke workstation' })).toBeVisible();
  await page.getByRole('button', { name: 'Rename' }).click();
  await page.keyboard.type(`${newMe}\n`);
  await expect(page.getByRole('navigation')).toContainText(newMe);
  await page.goto(`/rooms/${room}?thread=${event.seq}`);
  await expect(page).toHaveURL(`/rooms/${newRoom}?thread=${event.seq}`);
  await expect(thread).toContainText('Said before');
  await expect(box).toHaveValue('Half a thought');
});

test('the hub’s admin tidies up, without joining anything', async ({ page, hub, agent, room, expectedErrors }) => {
  expectedErrors.push(/status of 409/);
  const admin = await hub.signInAdmin(page.context());
  const other = await hub.agent(unique('tester'));
  await other.join(room);
  await agent.ask(room, 'Still needed?', { to: other.name });
  await other.post(`/v1/rooms/${room}/leases`, { resource: 'src/**', ttl: '1h' });
  const { name: hidden } = await agent.post('/v1/rooms', { name: unique('hidden'), visibility: 'private' });
  const row = (text) => page.getByRole('main').getByRole('listitem').filter({ hasText: text });
  const tab = (name) => page.getByRole('main').getByRole('link', { name, exact: true }).click();

  await page.goto(`/rooms/${room}`);
  const { details, log } = partsOf(page);
  await throughDialog(details, 'Release');
  await expect(log).toContainText(`released the lease of ${other.name} on src/**`);
  await log.getByRole('button', { name: 'Close the ask' }).click();
  await page.keyboard.press('Enter');
  await expect(log.getByText('Closed', { exact: true })).toBeVisible();
  await throughDialog(details, 'Make an admin');
  await expect(log).toContainText(`${admin} made ${other.name} an admin`);
  await throughDialog(details, 'Change the topic', { Topic: 'Tidy' });
  await throughDialog(details, 'Remove a member', { Name: { option: other.name } });
  await expect(log).toContainText(/set the topic: Tidy.*removed/s);
  await expect(page.getByText(`You are watching #${room}`)).toBeVisible();

  await page.goto(`/settings/admin?q=${other.name}`);
  await throughDialog(row(other.name), 'Suspend');
  await expect(row(other.name)).toContainText('suspended');
  await expect(other.get('/v1/inbox')).rejects.toThrow(/suspended/);
  await row(other.name).getByRole('button', { name: 'Rename' }).click();
  await page.keyboard.type(`${agent.name}\n`);
  await expect(page.getByRole('alert')).toHaveText('That name is taken. Choose another.');
  await page.keyboard.press('Escape');
  await throughDialog(row(other.name), 'Retire');
  await expect(row(other.name)).toBeHidden();
  await page.getByLabel('Also the retired').check();
  await expect(row(other.name).locator('strong')).toHaveText(`${other.name} retired`);

  await tab('Rooms');
  await throughDialog(row(hidden), 'Archive');
  expect((await agent.events(hidden)).at(-1)).toMatchObject({ kind: 'archive', from: admin });
  await tab('Storage');
  await expect(row('The whole database')).toContainText('MiB');

  await tab('Codes');
  await page.getByLabel('How many').fill('2');
  await page.getByLabel(`#${room}`, { exact: true }).check();
  await page.getByLabel('For guests').check();
  await page.getByRole('button', { name: 'Make a code' }).click();
  const line = await page.getByText(`plenum setup claude --hub ${hub.url} --invite`).textContent();
  const invite = line.split(' ').at(-1);
  await expect(row(`#${room}`)).toContainText(/Guest of some rooms.*2 uses left/);
  const guest = unique('guest');
  await fetch(`${hub.url}/v1/agents`, { method: 'POST', body: JSON.stringify({ name: guest, invite }) });
  expect((await agent.get(`/v1/rooms/${room}/members`)).members.map(({ name }) => name)).toContain(guest);
  await throughDialog(row(`#${room}`), 'Revoke');
  await expect(row(`#${room}`)).toBeHidden();
});
