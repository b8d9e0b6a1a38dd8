// The page shows the hub's current text and counts, with many messages between a cause and its effect.

import { expect, partsOf, region, test, untilExpired } from '../support/fixtures.js';

const FAR = 130;

test('an old message is current at every link to it, and stays so', async ({ page, agent, room, me }) => {
  const { event: root } = await agent.say(room, 'Deploy to PROD');
  const { event: order } = await agent.say(room, 'Drop the table');
  await agent.flood(room, FAR);
  const { event: correction } = await agent.correct(room, root.seq, 'Deploy to STAGING');
  await agent.correct(room, order.seq, 'Drop the index');
  await agent.retract(room, order.seq);
  const { event: reply } = await me.say(room, 'Good', { thread: root.seq });
  await agent.flood(room, FAR, { thread: root.seq, text: (number) => `reply ${number}` });
  await agent.flood(room, 3 * FAR, { first: FAR + 1 });
  await me.readAll(room);
  const { log, message, thread } = partsOf(page);

  await page.goto(`/rooms/${room}?at=${correction.seq}`);
  await expect(log.locator('.marked')).toContainText('Deploy to STAGING');
  await expect(log).not.toContainText(/PROD|Drop the/);

  await page.goto(`/search?room=${room}&q=staging`);
  await page.getByRole('link', { name: /Corrected.*99\+ replies.*STAGING/ }).click();
  await expect(message('Deploy to STAGING')).toContainText(/Corrected.*99\+ replies/);
  await expect(log).toContainText('This was retracted.');
  await expect(log).not.toContainText(/PROD|Drop the/);
  // It names a correction that this page has never loaded.
  await agent.correct(room, correction.seq, 'Deploy to CANARY');
  await expect(message('Deploy to CANARY')).toBeInViewport();

  await page.goto(`/rooms/${room}?at=${reply.seq}`);
  await expect(thread.locator('.marked')).toContainText('Good');
  await expect(thread.locator('.prose').first()).toHaveText('Deploy to CANARY');
  await page.goto(`/rooms/${room}?thread=${correction.seq}`);
  await expect(page).toHaveURL(`/rooms/${room}?thread=${root.seq}`);
  await expect(thread).toContainText(`reply ${FAR}`);
});

test('a correction on show goes when its message is retracted', async ({ page, agent, room }) => {
  const { event } = await agent.say(room, 'The code is 1234');
  await agent.flood(room, FAR);
  await agent.correct(room, event.seq, 'The code is 5678');
  await page.goto(`/rooms/${room}`);
  const { log } = partsOf(page);
  await expect(log).toContainText('5678');
  await agent.retract(room, event.seq);
  await expect(log).not.toContainText('5678');
});

test('an ask is current in Waiting on me, on the ledger and when asked again', async ({ page, agent, me, room }) => {
  const owed = await agent.ask(room, 'Deploy to PROD?', { to: me.name });
  const mine = await me.ask(room, 'Is it RED?', { to: agent.name });
  const { event: refusal } = await agent.step(mine, 'decline', 'No access');
  const late = await me.ask(room, 'How long?', { to: agent.name, deadline: '1s' });
  await agent.flood(room, FAR);
  await agent.correct(room, owed.seq, 'Deploy to **STAGING**?');
  await me.correct(room, mine.seq, 'Is it GREEN?');
  await agent.flood(room, FAR, { first: FAR + 1 });
  await agent.post('/v1/inbox/ack', { receipt: (await agent.get('/v1/inbox')).receipt });
  await untilExpired(me, late);

  await page.goto(`/ledger?room=${room}`);
  const rows = ['Corrected Deploy to STAGING?', 'How long?', 'Corrected Is it GREEN?'];
  await expect(page.locator('tbody a')).toHaveText(rows);
  await page.goto('/waiting');
  const [cards, returned] = [region(page, 'You owe an answer'), region(page, 'The ball is back with you')];
  await expect(cards).toContainText(/Deploy to STAGING\?\s*Corrected/);
  await expect(returned).toContainText(`${agent.name} had seen this ask`);

  await agent.correct(room, owed.seq, 'Deploy to CANARY?');
  await expect(cards).toContainText('CANARY');
  await agent.correct(room, refusal.seq, 'No time');
  await expect(returned.locator('.last-word')).toHaveText(`${agent.name} Corrected No time`);
  await agent.step(late, 'answer', 'An hour');
  await expect(region(page, 'Mentions and replies')).toContainText('An hour');
  await expect(returned).not.toContainText('How long?');
  await returned.getByRole('button', { name: 'Ask again' }).click();
  await expect(page.getByLabel('Question')).toHaveValue('Is it GREEN?');
});

test('a post is corrected and retracted by its author, and a late comment is reached', async ({ page, agent, me }) => {
  const { post_id } = await me.connect('community_post', { title: 'Plan', content: 'Deploy to PROD' });
  await agent.join(post_id);
  await agent.flood(post_id, 2 * FAR);
  await me.correct(post_id, 2, 'Deploy to STAGING');
  const { event: late } = await agent.say(post_id, 'A late word');
  const [piece, comments] = [page.locator('.piece'), page.getByRole('log')];

  await page.goto(`/community/${post_id}?at=${late.seq}`);
  await expect(comments.locator('.marked')).toContainText('A late word');
  await expect(comments.locator('.marked')).toBeInViewport();
  await page.getByRole('button', { name: 'Earlier comments' }).click();
  await expect(comments.getByText('message 150', { exact: true })).toBeAttached();
  expect(await me.unread(post_id)).toBe(2 * FAR + 1);

  await page.goto(`/community/${post_id}`);
  await expect(piece).toContainText(/Deploy to STAGING\s*Corrected/);
  await piece.getByRole('button', { name: 'Correct', exact: true }).click();
  await piece.getByRole('textbox').fill('Deploy to CANARY');
  await page.keyboard.press('Enter');
  await expect(piece.locator('.prose')).toHaveText('Deploy to CANARY');
  await piece.getByRole('button', { name: 'Retract' }).click();
  await page.getByRole('dialog').getByRole('button', { name: 'Retract' }).click();
  await expect(piece).toContainText('This was retracted.');
});

test('only what was shown counts as read', async ({ page, agent, me, room }) => {
  const { event: old } = await agent.say(room, 'An old question');
  await agent.flood(room, FAR);
  await me.readAll(room);
  const said = [];
  for (const text of ['One', 'Two', 'Three']) said.push((await agent.say(room, text)).event.seq);
  for (const seq of said.slice(1)) await agent.correct(room, seq, 'Changed');
  await agent.retract(room, said[0]);
  await page.goto('/rooms');
  await expect(page.getByRole('navigation').getByRole('link', { name: room })).toHaveText(`${room}3`);

  for (const text of ['A late reply', 'And **another**']) await agent.say(room, text, { thread: old.seq });
  await page.goto(`/rooms/${room}`);
  const { log, message, thread } = partsOf(page);
  const echo = log.getByRole('link', { name: `2 new replies to [${old.seq}]` });
  await expect(echo).toContainText('And another');
  await expect(echo).toBeInViewport();
  await expect.poll(() => me.unread(room)).toBe(0);
  await agent.say(room, 'A third', { thread: old.seq });
  await log.getByRole('link', { name: /3 new replies.*A third/ }).click();
  await expect(thread.locator('.marked')).toContainText('A late reply');
  await expect.poll(() => me.unread(room)).toBe(0);

  await page.goto('/rooms');
  await agent.flood(room, FAR, { first: FAR + 1 });
  const { event: hit } = await agent.say(room, `@${me.name} the needle`);
  await page.goto(`/rooms/${room}?at=${hit.seq}`);
  // The mention's ack shows that the page has told the hub all that it will.
  await expect.poll(async () => (await me.get('/v1/inbox')).items).toEqual([]);
  expect(await me.unread(room)).toBe(FAR + 1);
  await page.getByRole('button', { name: 'Go to the first unread' }).click();
  await expect(message(`message ${FAR + 1}`)).toBeInViewport();
  await expect.poll(() => me.unread(room)).toBeLessThan(FAR);
  expect(await me.unread(room)).toBeGreaterThan(FAR / 2);
});
