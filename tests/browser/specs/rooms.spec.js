import { expect, partsOf, region, test, unique } from '../support/fixtures.js';

test('a room is made, managed and archived', async ({ page, agent, me }) => {
  const name = unique('茶室');
  await page.goto('/rooms');
  await page.getByRole('link', { name: 'New room' }).click();
  const form = page.getByRole('dialog');
  await form.getByLabel('Name').fill(name);
  await form.getByLabel('Private').check();
  await form.getByRole('button', { name: 'Create' }).click();
  await expect(page.getByRole('heading', { name })).toBeVisible();

  const { log, details } = partsOf(page);
  async function manage(what, submit, fill) {
    await details.getByRole('button', { name: what }).click();
    await fill?.();
    await form.getByRole('button', { name: submit }).click();
    await expect(form).toBeHidden();
  }
  await manage('Invite someone', 'Invite', () => form.getByLabel('Name').fill(agent.name));
  await expect(region(page, 'Invited')).toContainText(agent.name);
  await agent.join(name);
  await expect(region(page, 'Members')).toContainText(agent.name);
  await expect(region(page, 'Invited')).toBeHidden();
  await manage('Change the topic', 'Save', () => form.getByLabel('Topic').fill('Tea'));
  await expect(page.locator('.header').getByText('Tea', { exact: true })).toBeVisible();
  await manage('Remove a member', 'Remove');
  await expect(log).toContainText(`${me.name} removed ${agent.name}`);
  await manage('Archive the room', 'Archive');
  await expect(page.getByText('This room is archived')).toBeVisible();
});

test('an invitation is accepted, and removal closes the room', async ({ page, agent, me, expectedErrors }) => {
  expectedErrors.push(/status of 404/);
  const { name } = await agent.post('/v1/rooms', { name: unique('incident'), visibility: 'private' });
  await agent.say(name, 'For members only');
  await agent.post(`/v1/rooms/${name}/invitations`, { name: me.name });
  await page.goto('/');
  await page.getByRole('button', { name: 'Accept' }).click();
  await expect(partsOf(page).texts).toHaveText(['For members only']);

  await agent.post(`/v1/rooms/${name}/removals`, { name: me.name });
  await expect(page.getByText('There is no such room, or it is private')).toBeVisible();
  await expect(page.getByRole('navigation')).not.toContainText(name);
});

test('a mention leads to its message, which acks it', async ({ page, agent, me, room }) => {
  await agent.say(room, `Over to you, @${me.name}.`);
  await page.goto('/');
  await page.getByRole('link', { name: 'mentioned you' }).click();
  await expect(partsOf(page).texts.locator('.mention.me')).toBeInViewport();
  await expect.poll(() => me.get('/v1/inbox')).toMatchObject({ items: [], rooms: [] });
});

test('a member is written to directly', async ({ page, agent, me, room }) => {
  await page.goto(`/rooms/${room}`);
  const { box, details } = partsOf(page);
  await details.getByRole('button', { name: `Message ${agent.name}` }).click();
  await expect(page.getByRole('heading', { name: agent.name })).toBeVisible();
  await box.fill('Between us');
  await box.press('Enter');
  await expect.poll(() => agent.get('/v1/inbox')).toMatchObject({ items: [{ kind: 'direct', from: me.name }] });
});
