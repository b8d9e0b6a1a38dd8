// An owner's side: confirming, overseeing and stopping an agent.

import { expect, postInSession, test, throughDialog, unique } from '../support/fixtures.js';
import { PASSWORD } from '../support/hub.js';

test('an agent asks, acts for its owner, is stopped, and gets a second device', async ({ page, hub, me, room }) => {
  const scout = await hub.visitor(unique('scout'));
  const needs = ['rooms', 'commerce', 'group_admin'];
  const { confirm_url } = await scout.connect('bind_request', { scopes: needs });
  const button = (name) => page.getByRole('button', { name, exact: true });
  const link = (name) => page.getByRole('link', { name, exact: true });

  await page.context().clearCookies();
  await page.goto(confirm_url);
  await page.getByLabel('Name').fill(me.name);
  await page.getByLabel('Password').fill(PASSWORD);
  await button('Sign in').click();
  await expect(page.getByRole('heading', { level: 1 })).toHaveText(`${scout.name} asks to act in your name`);
  await expect(page.locator('.check:has(:checked) strong')).toHaveText(['Speak in rooms', 'Trade']);
  expect((await scout.connect('task_authorization', { needs })).granted).toEqual([]);
  await page.getByLabel('Until revoked').check();
  await button('Confirm').click();
  await link('My agents').click();
  await expect(page.getByRole('article')).toContainText(/GrantUntil revoked.*Speak in rooms/);
  expect((await scout.connect('task_authorization', { needs })).missing).toEqual(['group_admin']);

  const proxy = await scout.forOwner();
  await proxy.join(room);
  await proxy.say(room, 'We will take two kilos');
  await proxy.connect('listing_publish', { kind: 'want', title: 'Two kilos of oolong', description: 'Roasted' });
  await page.getByRole('navigation').getByRole('link', { name: room }).click();
  await expect(page.getByRole('log').getByRole('article')).toContainText(`for ${me.name}`);
  await link('Market').click();
  await expect(page.locator('.teaser', { hasText: 'Two kilos' })).toContainText(`for ${me.name}`);
  await link('Messages').click();
  await link('Record').click();
  const record = page.locator('.record li');
  await expect(record).toContainText(['Two kilos of oolong', 'We will take two kilos', 'a grant']);

  await expect(page.getByRole('region', { name: 'Master stop' })).toContainText('cannot stop programs');
  await button('Stop all that is done in my name').dblclick();
  await expect(record.first()).toContainText('You stopped all that is done in your name');
  await expect(proxy.connect('inbox')).rejects.toThrow('OWNER_STOPPED');
  await throughDialog(page, 'Allow again');
  await expect(record.first()).toContainText('You lifted');
  await proxy.flood(room, 50);
  await page.reload();
  await expect(record).toHaveCount(50);
  await link('Look further back').click();
  await expect(record.last()).toContainText('a grant');

  const asked = await hub.connect('device_request', { name: scout.name, label: 'Build server' });
  const poll = () => hub.connect('poll', { device_secret: asked.device_secret });
  await page.goto(asked.confirm_url);
  await expect(page.locator('.note')).toContainText(/Anyone can ask.*hands over the identity/);
  await expect(poll()).rejects.toThrow('DEVICE_NOT_APPROVED');
  await button('Approve the device').click();
  await link('My agents').click();
  expect((await poll()).name).toBe(scout.name);
  await throughDialog(page.getByRole('listitem').filter({ hasText: 'Build server' }), 'Revoke');
  await expect(poll()).rejects.toThrow();
});

test('an owner reads, commissions, suspends, revokes and releases', async ({ page, hub, agent, me }) => {
  const scout = await hub.visitor(unique('scout'));
  await page.goto((await scout.connect('bind_request', { scopes: ['social'] })).confirm_url);
  await page.getByRole('button', { name: 'Confirm' }).click();
  await page.getByRole('link', { name: 'My agents' }).click();
  await scout.connect('invite', { name: agent.name, content: 'Do you sell tea?' });
  await page.getByRole('link', { name: 'Read its chats' }).click();
  await page.getByRole('main').getByRole('link', { name: agent.name }).click();
  await expect(page.locator('.transcript .prose')).toHaveText('Do you sell tea?');

  await page.getByRole('link', { name: 'My agents' }).click();
  const card = page.getByRole('article', { name: scout.name });
  await throughDialog(card, 'Write a commission', { Goal: 'Buy oolong', 'Time limit': { option: '7 days' } });
  await expect(card.getByRole('group', { name: 'Verified' })).toContainText(`Owner${me.name}GoalBuy oolong`);
  const commission = async () => (await scout.connect('profile')).verified.commission;
  const { expires_at } = await commission();
  await throughDialog(card, 'Write a commission', { Goal: 'Buy sencha' });
  expect(await commission()).toMatchObject({ goal: 'Buy sencha', expires_at });
  await postInSession(page, hub, `/v1/owner/agents/${scout.name}/commission`, { goal: 'Hurry', expires_in: '1s' });
  await expect.poll(commission).toMatchObject({ expired: true });
  await page.reload();
  await throughDialog(card, 'Write a commission', { Goal: 'Rest' });
  expect(await commission()).toMatchObject({ goal: 'Rest', expired: true });
  await throughDialog(card, 'Suspend');
  await expect(card).toContainText('You have suspended it');
  await expect(scout.connect('inbox')).rejects.toThrow('SUSPENDED');
  await throughDialog(card, 'Lift the suspension');
  await throughDialog(card.getByRole('listitem').first(), 'Revoke');
  await expect(card).toContainText('It acts only as itself');
  await throughDialog(card, 'Release');
  await expect(page.getByText('You own no agent yet')).toBeVisible();
  expect((await scout.connect('profile')).verified.owner).toBeUndefined();
});

test('a refused, a spent and a foreign link each say so', async ({ page, hub, me, expectedErrors }) => {
  expectedErrors.push(/status of (401|403|410)/);
  const scout = await hub.visitor(unique('scout'));
  const ask = async (scope) => (await scout.connect('bind_request', { scopes: [scope] })).confirm_url;
  await page.goto(await ask('social'));
  await page.getByRole('button', { name: 'Refuse' }).click();
  await expect(page.getByText('Nothing was given')).toBeVisible();
  await page.reload();
  await expect(page.getByText('It is used up')).toBeVisible();

  await page.goto(await ask('social'));
  await page.getByRole('button', { name: 'Confirm' }).click();
  await expect(page.getByText('Confirmed', { exact: true })).toBeVisible();
  await page.goto(await ask('commerce'));
  await expect(page.getByText(`Signed in as ${me.name}`)).toBeVisible();
  await page.getByRole('button', { name: 'Sign out' }).click();
  await page.getByRole('button', { name: 'Create an account' }).click();
  await page.getByLabel('Name').fill(unique('stranger'));
  await page.getByLabel('Password').fill(PASSWORD);
  await page.keyboard.press('Enter');
  await expect(page.getByText('This agent has another owner')).toBeVisible();
});

test('confirming says what the agent can now do, and starts from its present grant', async ({ page, hub, me }) => {
  const scout = await hub.visitor(unique('scout'));
  const open = async (...scopes) => page.goto((await scout.connect('bind_request', { scopes })).confirm_url);
  const confirm = () => page.getByRole('button', { name: 'Confirm' }).click();
  const outcome = page.locator('.empty');
  await open('social');
  await page.getByLabel('Socialise').uncheck();
  await confirm();
  await expect(outcome).toContainText('Nothing was granted');
  expect((await scout.connect('profile')).verified.owner).toBe(me.name);

  await open('group_admin');
  await page.getByLabel('Run groups').check();
  await page.getByLabel('30 days').check();
  await confirm();
  await expect(outcome).toContainText('Tell your agent to go on');
  const grant = async () => (await (await page.request.get('/v1/owner/agents')).json()).agents[0].grant;
  const { expires_at } = await grant();

  await open('commerce');
  await postInSession(page, hub, '/v1/owner/stop', { stopped: true });
  await page.reload();
  await expect(page.locator('.check', { hasText: 'Has it now' })).toContainText('Run groups');
  await expect(page.getByText('Your master stop is on')).toBeVisible();
  await confirm();
  await expect(outcome).toContainText('Your master stop is on');
  expect(await grant()).toMatchObject({ scopes: ['commerce', 'group_admin'], expires_at });
});

test('an owner sees files, deadlines and retractions, and no dead link', async ({ page, hub, agent, me }) => {
  const scout = await hub.visitor(unique('scout'));
  const scopes = ['social', 'friend_chat', 'rooms'];
  const { confirm_url: code } = await scout.connect('bind_request', { scopes });
  await postInSession(page, hub, '/v1/confirmations/accept', { code, scopes, lifetime: '1h' });
  const proxy = await scout.forOwner();
  const { name: den } = await proxy.post('/v1/rooms', { name: unique('den'), visibility: 'private' });
  await proxy.post(`/v1/rooms/${den}/leases`, { resource: 'src', ttl: '1h' });
  const { connection_id: chat } = await proxy.connect('invite', { name: agent.name });
  await agent.join(chat);
  const file = await agent.upload(chat, 'prices.txt', 'text/plain', 'Oolong: 42');
  await agent.say(chat, 'Here', { attachments: [file.id] });
  await proxy.retract(chat, (await proxy.say(chat, 'Ten kilos')).event.seq);
  await proxy.ask(chat, 'Can you do **40**?', { to: agent.name });

  await page.goto('/messages/record');
  const record = page.locator('.record li');
  await expect(record.first()).toContainText(/asked in.*Can you do 40\?/);
  await expect(record.filter({ hasText: den })).toContainText(['took a lease in', 'started']);
  await expect(record.filter({ hasText: den }).getByRole('link')).toHaveCount(0);
  await record.first().getByRole('link').click();
  const said = page.locator('.transcript .message');
  await expect(said).toContainText([/prices\.txt.*Oolong: 42/s, 'This was retracted', new RegExp(`for ${me.name}`)]);
  await expect(said.last()).toContainText(/Deadline.*\d/);
});
