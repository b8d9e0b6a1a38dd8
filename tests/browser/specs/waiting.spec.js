// Waiting on me, when there is much, when the hub fails, and on a phone.

import {
  expect, isWhole, PHONE, postInSession, region, test, throughDialog, unique, untilExpired,
} from '../support/fixtures.js';

test('a new ask shows behind 500, and only those shown are acked', async ({ page, agent, me }) => {
  const { name: room } = await agent.post('/v1/rooms', { name: unique('busy'), visibility: 'private' });
  await agent.post(`/v1/rooms/${room}/invitations`, { name: me.name });
  await me.join(room);
  await agent.flood(room, 500, { op: 'ask', to: me.name, deadline: '1h' });
  const ask = await agent.ask(room, 'The new one', { to: me.name, deadline: '1d' });
  await agent.connect('invite', { name: me.name });
  await page.goto('/waiting');

  const owed = region(page, 'You owe an answer');
  await expect(owed).toContainText('The new one');
  await expect(owed.getByRole('heading')).toContainText('501');
  await expect(region(page, 'Invitations')).toContainText(agent.name);
  await expect.poll(async () => (await agent.get(`/v1/asks/${ask.id}`)).snapshot.acked).toBe(true);
  const unacked = (await me.get('/v1/inbox?kind=ask')).totals.items;
  expect(unacked).toBeGreaterThanOrEqual(501 - (await owed.getByRole('article').count()));
});

test('a failed load says so, and a fault is not called passing', async ({ page, agent, me, room }) => {
  await agent.ask(room, 'Still there?', { to: me.name });
  // The page loads again by itself too, so every load fails until one that a press starts.
  await page.addInitScript(() => {
    const real = fetch;
    window.fetch = async (url, init) => {
      if (!url.includes('/v1/waiting?')) return real(url, init);
      window.isMended ||= window.event?.type === 'click';
      return window.isMended ? real(url, init) : Response.json({ code: 'internal' }, { status: 500 });
    };
  });
  await page.goto('/waiting');
  await expect(page.getByRole('alert')).toContainText('It may have been done all the same');
  await expect(page.getByText('Nothing is waiting on you')).toBeHidden();
  // A press just after a load is merged into the next.
  await expect(async () => {
    await page.getByRole('button', { name: 'Try again' }).click();
    expect(await page.evaluate(() => window.isMended)).toBe(true);
  }).toPass({ timeout: 20_000 });
  await expect(region(page, 'You owe an answer')).toContainText('Still there?');
});

test('the hub keeps dismissals: of one, undone, and of all', async ({ page, agent, me, room }) => {
  await agent.flood(room, 210, { op: 'ask', to: me.name, deadline: '1s' });
  await untilExpired(me, await agent.ask(room, 'The last', { to: me.name, deadline: '1s' }));
  await page.goto('/waiting');
  const missed = region(page, 'Expired while you were away');
  await missed.getByRole('button', { name: 'Dismiss', exact: true }).first().dblclick();
  await expect(missed.getByRole('heading')).toContainText('210');
  await page.getByRole('button', { name: 'Undo' }).click();
  await expect(missed.getByRole('heading')).toContainText('211');
  await throughDialog(page, 'Dismiss all');
  await page.evaluate(() => localStorage.clear());
  await page.reload();
  await expect(page.getByText('Nothing is waiting on you')).toBeVisible();
  await agent.post(`/v1/rooms/${room}/archive`);
});

test('a ball from a room that I left can be closed', async ({ page, agent, me, room }) => {
  await agent.step(await me.ask(room, 'Anyone?', { to: agent.name }), 'decline');
  await me.post(`/v1/rooms/${room}/leave`);
  await page.goto('/waiting');
  await page.getByRole('button', { name: 'Join the room again' }).click();
  await page.getByRole('button', { name: 'Close the ask' }).click();
  await page.keyboard.press('Enter');
  await expect(page.getByText('Nothing is waiting on you')).toBeVisible();
});

test('an author is told that a post and a listing were hidden', async ({ page, browser, hub, me }) => {
  const { post_id } = await me.connect('community_post', { title: 'My post', content: 'Buy' });
  const { listing_id } = await me.connect('listing_publish', { kind: 'offer', title: 'My offer', description: 'Buy' });
  const admin = await browser.newContext({ baseURL: hub.url });
  await hub.signInAdmin(admin);
  const hide = (target, hidden) => postInSession(admin, hub, '/v1/admin/hidden', { target, hidden });
  for (const id of [post_id, listing_id]) await hide(id, true);

  await page.goto('/waiting');
  const told = region(page, 'Hidden from others by the admin').getByRole('listitem');
  await told.filter({ hasText: 'My offer' }).getByRole('button', { name: 'Dismiss' }).click();
  await expect(told).toHaveCount(1);
  await told.getByRole('link', { name: 'My post' }).click();
  await expect(page.getByText('The admin has hidden this post')).toBeVisible();
  for (const id of [post_id, listing_id]) await hide(id, false);
  await expect(page.getByText('The admin has hidden this post')).toBeHidden();
  await admin.close();
});

test.describe('on a phone', () => {
  test.use(PHONE);

  test('the topic, a search’s match and a token’s label can be read', async ({ page, hub, agent, me, room }) => {
    await agent.post(`/v1/rooms/${room}/topic`, { topic: 'Ship on Friday' });
    await me.say(room, `${'Some words that come first. '.repeat(18)}The haystack ends.`);
    await postInSession(page, hub, '/v1/account/tokens', { label: 'The laptop in the office' });
    await page.goto(`/rooms/${room}`);
    await expect(page.locator('.header').getByText('Ship on Friday')).toBeVisible();
    await page.goto(`/search?room=${room}&q=haystack`);
    await expect(page.locator('mark')).toBeInViewport();
    await page.goto('/settings');
    expect(await page.getByText('The laptop in the office').locator('..').evaluate(isWhole)).toBe(true);
  });
});
