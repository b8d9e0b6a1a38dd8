// Nothing that is typed is lost.

import { expect, holdBack, loseReply, needsChromium, partsOf, region, test } from '../support/fixtures.js';

test('Enter during a slow send sends a second message', async ({ page, me, room }) => {
  const release = await holdBack(page, '**/messages');
  await page.goto(`/rooms/${room}`);
  const { box, texts } = partsOf(page);
  await box.pressSequentially('no\nmaybe\nperh');
  await expect(page.locator('.outbox li')).toContainText(['no', 'maybe']);
  release();
  await expect(texts).toHaveText(['no', 'maybe']);
  await expect(box).toHaveValue('perh');
  expect((await me.events(room)).filter(({ content }) => content)).toHaveLength(2);
});

test('an answer outlives the deadline and the closing of its ask', async ({ page, agent, me, room }) => {
  const closing = await agent.ask(room, 'Which port?', { to: me.name });
  await page.goto(`/ledger?room=${room}`);
  await page.getByRole('button', { name: 'Answer' }).click();
  await page.keyboard.type('Port 74');
  await agent.step(closing, 'close');
  await expect(page.getByText('The ask has moved on meanwhile (Closed)')).toBeVisible();
  await page.keyboard.type('20\n');
  await expect(page.getByText('Nothing is pending')).toBeVisible();
  expect((await me.events(room)).at(-1)).toMatchObject({ content: 'Port 7420', thread: closing.thread });

  // However slow the machine, the page has the ask among those owed until the box is open.
  const ask = await agent.ask(room, 'Which host?', { to: me.name, deadline: '1s' });
  const json = await me.get('/v1/waiting');
  const [listed] = [...json.owed.asks, ...json.missed.asks];
  Object.assign(json, { owed: { asks: [listed], total: 1 }, missed: { asks: [], total: 0 } });
  await page.route('**/v1/waiting?*', (route) => route.fulfill({ json }));
  await page.goto('/waiting');
  await region(page, 'You owe an answer').getByRole('button', { name: 'Answer' }).click();
  await page.keyboard.type('local');
  await expect(page.getByText('Expired', { exact: true })).toBeVisible();
  await page.unrouteAll();
  await agent.say(room, `@${me.name} hurry`);
  await expect(page.getByText('hurry')).toBeVisible();
  await page.keyboard.type('host\n');
  await expect.poll(() => me.get(`/v1/asks/${ask.id}`)).toMatchObject({ state: 'answered', reply: 'localhost' });
});

test('neither an upload nor a second tab overwrites a draft', async ({ page, context, me, room }) => {
  const release = await holdBack(page, '**/attachments?*');
  await page.goto(`/rooms/${room}`);
  const { box, texts } = partsOf(page);
  await box.fill('Half');
  await page.locator('[type=file]').setInputFiles({ name: 'a.txt', mimeType: 'text/plain', buffer: Buffer.from('a') });
  await page.getByRole('link', { name: 'Ledger', exact: true }).click();
  await page.getByRole('navigation').getByRole('link', { name: room }).click();
  await box.fill('Half a thought');
  release();
  await expect(page.getByRole('button', { name: 'Remove a.txt' })).toBeVisible();

  const second = await context.newPage();
  await second.goto(`/rooms/${room}`);
  await expect(partsOf(second).box).toHaveValue('Half a thought');
  await second.getByRole('button', { name: 'Remove a.txt' }).click();
  await partsOf(second).box.fill('From the second tab');
  await partsOf(second).box.press('Enter');
  await expect(texts).toHaveText(['From the second tab']);
  await page.reload();
  await expect(box).toHaveValue('Half a thought');
  await box.press('Enter');
  await expect(texts).toHaveCount(2);
  expect((await me.events(room)).at(-1).attachments).toMatchObject([{ name: 'a.txt' }]);
});

test('a paste of text and a picture keeps both', async ({ page, context, me, room }) => {
  needsChromium('the clipboard');
  await context.grantPermissions(['clipboard-read', 'clipboard-write']);
  await page.goto(`/rooms/${room}`);
  const { box } = partsOf(page);
  await box.click();
  await page.evaluate(async () => {
    const canvas = new OffscreenCanvas(4, 4);
    canvas.getContext('2d');
    const parts = { 'text/plain': 'Cell A1', 'image/png': await canvas.convertToBlob() };
    await navigator.clipboard.write([new ClipboardItem(parts)]);
  });
  await box.press('Control+v');
  await expect(page.getByRole('button', { name: /^Remove .*png/ })).toBeVisible();
  await box.press('Enter');
  const last = async () => (await me.events(room)).at(-1);
  await expect.poll(last).toMatchObject({ content: 'Cell A1', attachments: [{ media_type: 'image/png' }] });
});

test('Esc and a reload discard no form', async ({ page, agent, me, room }) => {
  const form = page.getByRole('dialog');
  const forms = [
    ['/community', 'Write a post', [], { Title: 'On tea', Text: 'Half of it', Tags: 'tea' }],
    ['/market', 'New listing', ['Want'], { Title: 'A kettle', Description: 'Steel', Price: '€9' }],
    [`/rooms/${room}`, 'Ask', [agent.name, 'Other'], { Question: 'Why?', Deadline: '3h', 'Done when': 'a reason' }],
  ];
  for (const [path, name, ticks, fields] of forms) {
    const open = () => page.getByRole('button', { name, exact: true }).click();
    await page.goto(path);
    await open();
    for (const label of ticks) await form.getByLabel(label).check();
    for (const [label, text] of Object.entries(fields)) await form.getByLabel(label, { exact: true }).fill(text);
    await page.keyboard.press('Escape');
    await page.reload();
    await open();
    for (const label of ticks) await expect(form.getByLabel(label)).toBeChecked();
    for (const [label, text] of Object.entries(fields)) {
      await expect(form.getByLabel(label, { exact: true })).toHaveValue(text);
    }
  }
  await form.getByRole('button', { name: 'Pass the ball' }).click();
  await expect(form).toBeHidden();
  expect((await me.events(room)).at(-1)).toMatchObject({ content: 'Why?', to: [agent.name], condition: 'a reason' });
  await page.getByRole('button', { name: 'Ask', exact: true }).click();
  await expect(form.getByLabel('Question')).toBeEmpty();

  await page.goto('/market');
  await page.getByRole('button', { name: 'New listing' }).click();
  await form.getByRole('button', { name: 'Start afresh' }).click();
  await expect(form.getByLabel('Title')).toBeEmpty();
});

test('after a lost reply the same goes once, and other words go too', async ({ page, me, room }) => {
  await page.goto(`/rooms/${room}`);
  const form = page.getByRole('dialog');
  const submit = () => form.getByRole('button', { name: 'Pass the ball' }).click();
  for (const secondDeadline of ['1 hour', '1 day']) {
    await loseReply(page, '/asks');
    await page.getByRole('button', { name: 'Ask', exact: true }).click();
    await form.getByLabel('Question').fill('Why?');
    await form.getByLabel('1 hour').check();
    await submit();
    await expect(form.getByRole('alert')).toBeVisible();
    await form.getByLabel(secondDeadline).check();
    await submit();
    await expect(form).toBeHidden();
  }
  expect((await me.get(`/v1/asks?room=${room}`)).asks).toHaveLength(3);

  const { post_id } = await me.connect('community_post', { title: 'Tea', content: 'Green' });
  await page.goto(`/community/${post_id}`);
  await loseReply(page, '/messages');
  const box = page.getByLabel('Your comment');
  await box.pressSequentially('First\n');
  await expect(page.getByRole('alert')).toBeVisible();
  await box.fill('Second');
  await box.press('Enter');
  await expect(page.getByRole('log').locator('.prose')).toHaveText(['First', 'Second']);
});
