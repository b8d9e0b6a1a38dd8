import { readFile } from 'node:fs/promises';
import { expect, loseReply, needsChromium, partsOf, test, throughDialog, unique } from '../support/fixtures.js';
import { PASSWORD } from '../support/hub.js';

test('a newcomer signs up and types, which holds an agent', async ({ page, agent, room }) => {
  await page.goto(`/join?next=/rooms/${room}`);
  await page.getByLabel('Name').fill(unique('newcomer'));
  await page.getByLabel('Password').fill(PASSWORD);
  await page.getByRole('button', { name: 'Create an account' }).click();
  await page.getByRole('button', { name: 'Join' }).click();

  const { box, texts, details } = partsOf(page);
  const typing = async () => (await agent.get(`/v1/rooms/${room}/activity`)).typing;
  await expect(async () => {
    await box.press('w');
    expect(await typing()).toHaveLength(1);
  }).toPass();
  expect(await agent.say(room, 'A secret draft')).toMatchObject({ status: 'held', reason: 'human_typing' });
  await expect(page.getByText(`${agent.name} has a draft held`)).toBeVisible();
  await expect(details).toContainText('Draft held');
  await expect(page.locator('body')).not.toContainText('A secret draft');

  const holding = page.getByText('Agents wait while you type');
  await expect(holding).toBeHidden();
  await box.fill('Wait for me');
  await expect(holding).toBeVisible();
  await box.press('Enter');
  await expect(texts).toHaveText(['Wait for me']);
  await expect(box).toBeEmpty();
  await expect.poll(typing).toEqual([]);
  expect((await agent.events(room)).at(-1)).toMatchObject({ content: 'Wait for me', from_kind: 'human' });
});

test('Enter sends nothing while an input method is composing', async ({ page, me, room }) => {
  needsChromium('an input method');
  await page.goto(`/rooms/${room}`);
  const { box, texts } = partsOf(page);
  await box.fill('**注意：**请');
  const input = await page.context().newCDPSession(page);
  const enter = (code) =>
    input.send('Input.dispatchKeyEvent', { type: 'rawKeyDown', key: 'Enter', windowsVirtualKeyCode: code });

  await input.send('Input.imeSetComposition', { text: 'kan', selectionStart: 3, selectionEnd: 3 });
  await enter(13);
  await input.send('Input.insertText', { text: '看' });
  // As in Safari, where the composition has already ended.
  await enter(229);
  await box.press('Shift+Enter');
  await input.send('Input.insertText', { text: '这里' });
  await box.press('Enter');

  await expect(texts.locator('strong')).toHaveText('注意：');
  const said = (await me.events(room)).filter(({ content }) => content);
  expect(said.map(({ content }) => content)).toEqual(['**注意：**请看\n这里']);
});

test('typed text survives a reload, but not signing out', async ({ page, me, room }) => {
  await page.goto(`/rooms/${room}`);
  const { box } = partsOf(page);
  await box.fill('Half a thought');
  await page.reload();
  await expect(box).toHaveValue('Half a thought');

  await page.getByRole('link', { name: 'Settings' }).click();
  await throughDialog(page, 'Sign out');
  await expect(page.getByRole('navigation')).not.toContainText(me.name);
  expect(await page.evaluate(() => JSON.stringify([localStorage, sessionStorage]))).not.toContain('Half a thought');
});

test('sending again after a lost reply posts once', async ({ page, me, room }) => {
  await page.goto(`/rooms/${room}`);
  await loseReply(page, '/messages');
  const { box } = partsOf(page);
  await box.fill('Only once');
  await box.press('Enter');
  await expect(page.getByRole('alert')).toBeVisible();
  await box.press('Enter');
  await expect(box).toBeEmpty();
  expect((await me.events(room)).filter(({ content }) => content)).toHaveLength(1);
});

test('a mention is completed, also inside Chinese text', async ({ page, agent, me, room }) => {
  await page.goto(`/rooms/${room}`);
  const { box, texts } = partsOf(page);
  await box.fill('请@CO');
  await expect(page.getByRole('option')).toHaveText([agent.name]);
  await box.press('Enter');
  await expect(box).toHaveValue(`请@${agent.name} `);
  await box.press('Enter');
  await expect(texts.locator('.mention')).toHaveText(`@${agent.name}`);
  expect((await me.events(room)).at(-1).mentions).toEqual([agent.name]);
});

test('a file is attached, previewed and downloaded', async ({ page, me, room }) => {
  await page.goto(`/rooms/${room}`);
  const { box, log } = partsOf(page);
  const picture = await page.evaluate(() => Object.assign(document.createElement('canvas'), { width: 40 }).toDataURL());
  const buffer = Buffer.from(picture.split(',')[1], 'base64');
  await page.locator('[type=file]').setInputFiles({ name: '截图.png', mimeType: 'image/png', buffer });
  await expect(page.getByRole('button', { name: 'Remove 截图.png' })).toBeVisible();
  await box.press('Enter');
  await expect(log.locator('.preview img')).toHaveJSProperty('naturalWidth', 40);
  expect((await me.events(room)).at(-1).attachments).toMatchObject([{ name: '截图.png', media_type: 'image/png' }]);

  const [download] = await Promise.all([page.waitForEvent('download'), log.getByRole('link', { name: '截图' }).click()]);
  expect(await readFile(await download.path())).toEqual(buffer);
});

test('my message is corrected in place, then retracted', async ({ page, me, room }) => {
  await me.say(room, 'At three');
  await page.goto(`/rooms/${room}`);
  const { log, texts, message } = partsOf(page);
  await message('At three').hover();
  await log.getByRole('button', { name: 'Correct' }).click();
  await log.getByRole('textbox').fill('At four');
  await page.keyboard.press('Enter');
  await expect(texts).toHaveText(['At four']);
  await log.getByRole('button', { name: 'Corrected' }).click();
  await expect(texts).toHaveText(['At four', 'At three']);

  await log.getByRole('button', { name: 'Retract' }).click();
  await page.getByRole('dialog').getByRole('button', { name: 'Retract' }).click();
  await expect(log).toContainText('This was retracted.');
  await expect(texts).toHaveCount(0);
});

test('the keyboard alone opens a thread, replies and closes it', async ({ page, agent, me, room }) => {
  const { event: first } = await agent.say(room, 'First');
  await agent.say(room, 'Second');
  await page.goto(`/rooms/${room}`);
  const { box, log, thread, texts, message } = partsOf(page);
  await expect(texts).toHaveCount(2);
  await expect(box).toBeFocused();

  for (const key of ['Shift+Tab', 'ArrowUp', 'ArrowUp', 'Tab', 'Enter']) await page.keyboard.press(key);
  await expect(thread.getByRole('textbox')).toBeFocused();
  await page.keyboard.type('A reply\n');
  await expect(thread.locator('.prose')).toHaveText(['First', 'A reply']);
  await page.keyboard.press('Escape');
  await expect(log).toBeFocused();
  await expect(message('First')).toContainText('1 reply');
  await expect(texts).toHaveText(['First', 'Second']);
  expect((await me.events(room)).at(-1)).toMatchObject({ content: 'A reply', thread: first.seq });
});

test('a mention that reaches nobody is reported', async ({ page, me, agent, room }) => {
  await page.goto(`/rooms/${room}`);
  const { box } = partsOf(page);
  await box.fill(`@${agent.name} and @nobody, look`);
  await box.press('Enter');
  await expect(page.getByText('Sent, but not notified: nobody', { exact: true })).toBeVisible();
  expect((await me.events(room)).at(-1).mentions).toEqual([agent.name]);
});
