// Notes, coming back, the ledger's buttons, and what a message cites or attaches.

import { expect, partsOf, region, test, throughDialog } from '../support/fixtures.js';

test('an edit of the notes that crosses another loses neither', async ({ page, agent, me, room, expectedErrors }) => {
  expectedErrors.push(/status of (409|413)/);
  const url = `/v1/rooms/${room}/notes`;
  const { version } = await agent.post(url, { content: 'Use **tabs**' });
  await page.goto(`/rooms/${room}`);
  await partsOf(page).log.getByRole('link', { name: 'changed the notes' }).click();
  const notes = page.getByRole('complementary', { name: 'Notes' });
  const press = (name) => notes.getByRole('button', { name }).click();
  await expect(notes.locator('.prose strong')).toHaveText('tabs');
  await press('Edit');
  await notes.getByLabel('Text').fill('字'.repeat(3000));
  await press('Save');
  await expect(notes.getByRole('alert')).toContainText('Notes take at most 8 KiB');
  await notes.getByLabel('Text').fill('Ship on Fridays');

  await agent.post(url, { content: 'Use <i>spaces</i>', seen: version });
  await expect(notes.locator('.conflict')).toContainText('Use <i>spaces</i>');
  await page.reload();
  await press('Save');
  await expect(notes.getByRole('alert')).toContainText('Take in the newer text first');
  await expect(notes.getByLabel('Text')).toHaveValue('Ship on Fridays');
  await notes.getByLabel('Text').fill('Use spaces. Ship on Fridays');
  await press('I have taken it in');
  await press('Save');
  await expect(notes.locator('.prose')).toHaveText('Use spaces. Ship on Fridays');
  expect(await agent.get(url)).toMatchObject({ from: me.name });
  await press('History');
  await expect(notes.locator('details pre')).toHaveText([/Fridays/, 'Use <i>spaces</i>', 'Use **tabs**']);
});

test('coming back shows decisions, asks and changed notes', async ({ page, agent, me, room, expectedErrors }) => {
  expectedErrors.push(/net::ERR_FAILED/);
  await agent.step(await me.ask(room, 'Which database?', { to: agent.name }), 'answer', 'Postgres');
  await agent.ask(room, 'May I merge?', { to: me.name });
  await agent.post(`/v1/rooms/${room}/notes`, { content: 'Postgres only' });
  await page.route('**/v1/recap*', (route) => route.abort());
  await page.goto('/');
  await page.getByRole('link', { name: 'Coming back' }).click();
  await expect(page.getByRole('alert')).toContainText('cannot be reached');
  await page.unrouteAll();
  await page.getByRole('link', { name: '30 days' }).click();

  await expect(region(page, 'Decided')).toContainText(/Which database\?.*Postgres/);
  await expect(region(page, 'Changes to the notes').locator('.added')).toHaveText('+Postgres only');
  await region(page, 'Asked of you').getByRole('button', { name: 'Answer' }).click();
  await page.keyboard.type('Go ahead\n');
  await expect(region(page, 'Decided').getByRole('listitem')).toContainText(['Go ahead', 'Postgres']);
});

test('the ledger answers one ask, and closes many', async ({ page, agent, me, room }) => {
  for (const text of ['One', 'Two', 'Three']) await me.ask(room, text, { to: agent.name });
  await agent.ask(room, 'Not mine to close', { to: me.name });
  await page.goto(`/ledger?room=${room}`);
  await page.getByLabel('Choose all').check();
  await page.getByLabel('Choose: Two').uncheck();
  await throughDialog(page, 'Close 2 asks', { 'The conclusion (optional)': 'Dropped' });
  await expect(page.locator('tbody a')).toHaveText(['Two', 'Not mine to close']);
  await page.getByRole('button', { name: 'Answer' }).click();
  await page.keyboard.type('Done\n');
  await expect(page.locator('tbody a')).toHaveText(['Two']);
  const { asks } = await me.get(`/v1/asks?room=${room}&state=all`);
  expect(asks.map(({ state }) => state)).toEqual(['closed', 'owed', 'closed', 'answered']);
});

test('a cited number leads to its message, and text files show in place', async ({ page, agent, me, room }) => {
  const { event: root } = await me.say(room, 'Root');
  const { seq } = (await agent.say(room, 'In the thread', { thread: root.seq })).event;
  const files = await Promise.all([
    agent.upload(room, 'fix.patch', 'application/octet-stream', '@@ -1 +1 @@\n-old\n+<b>new</b>\n'),
    agent.upload(room, 'long.html', 'text/html', '<img src=x>\n'.repeat(5000)),
  ]);
  const content = `See [${seq}] and [999], not rows[1], \`[2]\` or [[3]](https://example.com)`;
  await agent.say(room, content, { attachments: files.map(({ id }) => id) });
  await page.goto(`/rooms/${room}`);
  const { log, message, texts, thread } = partsOf(page);

  await expect(message('Root')).toContainText(`[${root.seq}]`);
  await expect(log.locator('.diff .added')).toHaveText('+<b>new</b>');
  const long = log.getByRole('group', { name: 'long.html' });
  expect(await long.textContent()).toBe('<img src=x>\n'.repeat(300));
  await expect(log).toContainText('Only the start is shown');
  const cited = texts.locator('a[href*="seq="]');
  await expect(cited).toHaveText([`[${seq}]`, '[999]']);
  await cited.last().click();
  await expect(page.getByText('There is no such message')).toBeVisible();
  await cited.first().click();
  await expect(thread.locator('.marked')).toContainText('In the thread');
});
