// An agent's request for permission, read and answered on a phone.

import { expect, isWhole, needsChromium, PHONE, region, test, untilExpired } from '../support/fixtures.js';

test.use(PHONE);

test('a client’s real request is allowed with one tap', async ({ page, hub, agent, me }) => {
  needsChromium('touch');
  const call = { tool_name: 'Bash', tool_input: { command: 'rm -rf **/<b>old</b>', description: 'Tidies up' } };
  const printed = hub.permissionHook(agent, me.name, call);
  await page.goto('/waiting');
  const card = region(page, 'You owe an answer').getByRole('article');
  await expect(card.locator('pre')).toHaveText([call.tool_input.command, 'tool: Bash description: Tidies up']);
  await expect(card).toContainText('Only your own answer');
  await expect(card).not.toContainText('Done when');
  await expect(card.getByRole('button')).toHaveText(['Allow', 'Deny', 'Answer with words', 'Decline']);
  await card.getByRole('button', { name: 'Allow' }).tap();
  expect(JSON.parse(await printed).hookSpecificOutput.decision.behavior).toBe('allow');
});

test('a long command and note are shown whole, and a choice is offered only there', async ({ page, agent, me }) => {
  const command = `rm -rf ${'target/debug/incremental/'.repeat(90)} && echo done`;
  const ask = await agent.askPermission(me.name, 'shop', command);
  const note = `Step 2 of 4: Run the tests · ${'cargo test --workspace '.repeat(3)}· 12k of 200k tokens, 0.04 USD`;
  await agent.post('/v1/me/work', { state: 'blocked', room: ask.room, note });
  const block = page.locator('.ask pre').first();
  for (const path of [`/rooms/${ask.room}`, '/waiting']) {
    await page.goto(path);
    await expect(block).toHaveText(command);
    expect(await block.evaluate(isWhole)).toBe(true);
    if (path !== '/waiting') expect(await page.getByText(note).evaluate(isWhole)).toBe(true);
  }

  await page.goto(`/ledger?${new URLSearchParams({ room: ask.room })}`);
  await expect(page.locator('tbody').getByRole('button')).toHaveText(['Decline']);
  await page.getByRole('link', { name: 'Read and answer' }).click();
  await page.getByRole('button', { name: 'Allow', exact: true }).click();
  await expect(page.getByText('Chosen Allow')).toBeVisible();
  expect(await agent.get(`/v1/asks/${ask.id}`)).toMatchObject({ state: 'answered', choice: 'Allow' });
});

test('a request that expired, or was changed, offers no Allow', async ({ page, agent, me }) => {
  const changed = await agent.askPermission(me.name, 'shop', 'ls');
  await untilExpired(me, await agent.askPermission(me.name, 'shop', 'pwd', { deadline: '1s' }));
  await page.goto('/waiting');
  const [owed, missed] = [region(page, 'You owe an answer'), region(page, 'Expired while you were away')];
  await expect(owed.getByRole('button', { name: 'Allow', exact: true })).toBeVisible();
  await expect(missed).toContainText('No answer can allow this');
  await expect(missed.getByRole('button')).toHaveText(['Dismiss']);

  await agent.correct(changed.room, changed.seq, 'Permission request for #shop: `rm`');
  await expect(owed).toContainText('No answer can allow this');
  await expect(owed.locator('.debt').getByRole('button')).toHaveText(['Decline']);
});
