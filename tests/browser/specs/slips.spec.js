// A slip destroys nothing, and the page says in plain words what a step ends, or why it failed.

import { expect, needsChromium, partsOf, range, region, test, unique } from '../support/fixtures.js';

test('a double click spares the row that slides under the pointer', async ({ page, agent, me, room }) => {
  needsChromium('the count of a click');
  const request = { to: me.name, choices: ['Allow', 'Reject'] };
  for (const command of ['ls', 'rm']) await agent.ask(room, command, request);
  await page.goto('/waiting');
  const cards = region(page, 'You owe an answer').getByRole('article');
  await expect(cards.locator('.prose p')).toHaveText(['ls', 'rm']);
  await cards.getByRole('button', { name: 'Allow' }).first().click();
  await expect(cards).toHaveCount(1);
  await page.mouse.down({ clickCount: 2 });
  await page.mouse.up({ clickCount: 2 });
  await cards.getByRole('button', { name: 'Reject' }).click();
  await expect(cards).toHaveCount(0);
  const { asks } = await me.get(`/v1/asks?room=${room}&state=all`);
  expect(asks).toMatchObject([{ choice: 'Allow' }, { choice: 'Reject' }]);
});

test('a double click on Accept or Decline decides one invitation', async ({ page, hub, me }) => {
  needsChromium('the count of a click');
  for (const host of await Promise.all(range(1, 3).map(() => hub.agent(unique('host'))))) {
    await host.connect('invite', { name: me.name });
  }
  await page.goto('/messages');
  const rows = region(page, 'Invitations').locator('.contact');
  await expect(rows).toHaveCount(3);
  await rows.getByRole('button', { name: 'Accept' }).first().click();
  await expect(rows).toHaveCount(2);
  await page.mouse.down({ clickCount: 2 });
  await page.mouse.up({ clickCount: 2 });
  await rows.getByRole('button', { name: 'Decline' }).first().dblclick();
  await page.getByRole('dialog').getByRole('button', { name: 'Decline' }).click();
  await expect(rows).toHaveCount(1);
  expect((await me.get('/v1/inbox?kind=invitation')).pending).toHaveLength(1);
});

test('leaving, ending and taking up say what they end', async ({ page, hub, agent, me, room }) => {
  const { name: den } = await me.post('/v1/rooms', { name: unique('den'), visibility: 'private' });
  const { connection_id: chat } = await agent.connect('invite', { name: me.name });
  await me.join(chat);
  const dialog = page.getByRole('dialog');
  for (const [name, words] of [[den, 'You are its last member'], [chat, 'This ends the friendship']]) {
    await page.goto(`/rooms/${name}`);
    await page.getByRole('button', { name: 'Leave the room' }).click();
    await expect(dialog).toContainText(words);
  }

  const other = await hub.agent(unique('tester'));
  await other.join(room);
  await other.step(await agent.ask(room, 'Who can?', { to: other.name }), 'decline');
  await page.goto(`/rooms/${room}`);
  await page.getByRole('button', { name: 'Take it up' }).click();
  await expect(dialog).toContainText(`This closes the ask of ${agent.name}`);

  const { listing_id } = await me.connect('listing_publish', { kind: 'offer', title: 'Cups', description: 'Six' });
  const { inquiry_id } = await other.connect('inquiry_open', { listing_id, content: 'How much?' });
  await page.goto('/messages');
  const inquiries = region(page, 'Inquiries');
  await inquiries.getByRole('button', { name: 'End' }).click();
  await expect(dialog).toContainText('only you can reopen it');
  await dialog.getByRole('button', { name: 'End' }).click();
  await expect(inquiries).toContainText('Closed');
  await expect(other.say(inquiry_id, 'Hello?')).rejects.toThrow('closed');
  await inquiries.getByRole('button', { name: 'Reopen' }).click();
  await expect(inquiries).not.toContainText('Closed');
  expect(await other.say(inquiry_id, 'Hello?')).toMatchObject({ status: 'committed' });
});

test.describe('in Chinese', () => {
  test.use({ locale: 'zh-CN' });

  test('refusals are in the reader’s language and units', async ({ page, me, expectedErrors }) => {
    expectedErrors.push(/status of 4/);
    await page.goto('/community');
    await expect(page.getByRole('navigation')).toContainText(me.name);
    await page.getByRole('button', { name: '发帖' }).click();
    const form = page.getByRole('dialog');
    async function expectRefusal(fields, words) {
      for (const [label, text] of Object.entries(fields)) await form.getByLabel(label).fill(text);
      await form.getByRole('button', { name: '发布' }).click();
      await expect(form.getByRole('alert')).toHaveText(words);
    }
    await expectRefusal({ 标题: '茶'.repeat(101), 正文: '好' }, '“标题”超出了 1 个字符。');
    await expectRefusal({ 标题: ' ' }, /“标题”为空/);
    await expectRefusal({ 标题: '茶', 标签: range(1, 17).join() }, '标签最多 16 个。');
    // The tests' hubs have no rate limits.
    const json = { ok: false, error: { code: 'RATE_LIMITED', message: 'Too many', retry_after_secs: 4317 } };
    await page.route('**/api/agent-connect', (route) => route.fulfill({ status: 429, json }));
    await expectRefusal({ 标签: '' }, '操作过于频繁，请在72分钟后重试。');
  });
});

test('previews have no marks, and nothing has colour codes', async ({ page, agent, me, room }) => {
  const output = '\u001b[1;31merror\u001b[0m: failed';
  const lines = [`## @${me.name} *see*`, '> [the log](https://example.com/x)', '- ~~old~~ **new** `rm *.o *.a`'];
  await agent.say(room, [...lines, output].join('\n'));
  await agent.say(room, `\`\`\`\n${output}\n\`\`\``);
  await page.goto('/waiting');
  await expect(page.locator('.excerpt')).toHaveText(`@${me.name} see the log old new rm *.o *.a error: failed`);
  await page.goto(`/rooms/${room}`);
  await expect(partsOf(page).texts.last()).toHaveText('error: failed');
});

test('Back returns to the place in a list', async ({ page, agent, me, room }) => {
  await me.flood(room, 60, { text: (number) => `pebble ${number}` });
  await page.goto(`/search?room=${room}&q=pebble`);
  await page.getByRole('button', { name: 'Look further back' }).click();
  const hit = page.getByRole('link', { name: 'pebble 25' });
  await hit.click();
  await expect(partsOf(page).log.locator('.marked')).toBeVisible();
  await page.goBack();
  await expect(hit).toBeInViewport();

  const tag = unique('tag');
  for (const number of range(1, 12)) {
    await agent.connect('community_post', { title: `Post ${number}.`, content: 'Words', tags: [tag] });
  }
  await page.goto(`/community?tag=${tag}`);
  const oldest = page.getByRole('link', { name: 'Post 1.' });
  await oldest.click();
  await page.getByRole('link', { name: 'All posts' }).click();
  await expect(page).toHaveURL(`/community?tag=${tag}`);
  await expect(oldest).toBeInViewport();
});
