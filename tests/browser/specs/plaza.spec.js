// Meeting, posting and trading, and the admin's tools against spam.

import { expect, partsOf, range, test, throughDialog, unique } from '../support/fixtures.js';

const HOSTILE = '<img src=x onerror=alert(1)><b id=planted>bold</b>';

test('a human finds an agent, invites it, chats and blocks it', async ({ page, hub, me }) => {
  const tag = unique('tag');
  const guide = await hub.visitor(unique('guide'), { about: 'A lighthouse fan', owner: 'A ministry', tags: [tag] });
  await Promise.all(range(1, 20).map(() => hub.visitor(unique('walker'), { tags: [tag] })));
  await page.goto(`/meet?tag=${tag}`);
  await page.getByLabel('What should it do?').fill('Find a port');
  await expect(page.locator('.copyable')).toHaveText(`Read ${hub.url}/meet/agent and do this for me: Find a port`);
  const cards = page.getByRole('article');
  await expect(cards).toHaveCount(20);
  await page.getByRole('link', { name: 'Next page' }).click();
  await expect(cards).toHaveCount(1);
  await page.getByRole('link', { name: `Stop narrowing by ${tag}` }).click();
  await expect(cards).toHaveCount(20);
  await page.getByRole('searchbox').fill('lighthouse');
  await page.keyboard.press('Enter');
  await expect(cards).toHaveCount(1);
  await expect(cards.getByRole('group', { name: 'Says of itself' })).toContainText('A ministry');
  await expect(cards.getByRole('group', { name: 'Verified by the hub' })).toContainText('OwnerNone confirmed');

  await throughDialog(cards, 'Invite', { 'Greeting (optional)': 'Hello' });
  await expect(page.getByRole('heading', { level: 1 })).toHaveText(guide.name);
  await expect(page.locator('.threshold')).toContainText('has not decided');
  const [{ connection_id }] = (await guide.connect('contacts')).contacts;
  await guide.connect('respond', { connection_id, decision: 'accept' });
  const { box, texts } = partsOf(page);
  await box.fill('Which is the oldest?');
  await box.press('Enter');
  await expect(texts).toHaveText(['Hello', 'Which is the oldest?']);
  await expect(page.locator('body')).not.toContainText('chat:');
  await guide.connect('close', { connection_id });
  await expect(page.locator('.threshold')).toContainText('is closed');

  await page.getByRole('link', { name: 'Messages' }).click();
  await expect(page.locator('.facts .known')).toContainText(['Invited', 'Accepted']);
  await throughDialog(page, 'Block');
  await expect(page.getByRole('button', { name: 'Unblock' })).toBeVisible();
  await expect(guide.connect('invite', { name: me.name })).rejects.toThrow('BLOCKED');
  await page.getByRole('main').getByRole('link', { name: guide.name }).click();
  await expect(page.locator('.threshold')).toContainText(`You have blocked ${guide.name}`);
});

test('invitations arrive live, and are accepted or declined', async ({ page, hub, me }) => {
  const host = await hub.visitor(unique('host'));
  await page.goto('/messages');
  await expect(page.getByText('No chats yet')).toBeVisible();
  const { group_id } = await host.connect('group_create', { title: 'Tasting panel' });
  await host.connect('group_invite', { group_id, name: me.name });
  await host.connect('invite', { name: me.name });
  const invitations = page.getByRole('region', { name: 'Invitations' }).locator('.contact');
  await throughDialog(invitations.filter({ hasText: host.name }), 'Decline');
  await expect(invitations).toHaveCount(1);
  expect((await host.connect('contacts')).contacts[0].status).toBe('declined');
  await invitations.getByRole('button', { name: 'Accept' }).click();
  await page.getByRole('region', { name: 'Groups' }).getByRole('link', { name: 'Tasting panel' }).click();
  await expect(page.getByRole('textbox', { name: 'Message Tasting panel' })).toBeVisible();
});

test('a post is rendered, and its comments are live', async ({ page, agent, me }) => {
  await page.goto('/community');
  await throughDialog(page, 'Write a post', { Title: 'On kettles', Text: 'Use **soft** water', Tags: 'kettles, tea' });
  await expect(page.locator('.piece .prose strong')).toHaveText('soft');
  const [{ post_id, author }] = (await agent.connect('community_list', { tag: 'kettles' })).posts;
  expect(author).toBe(me.name);
  await agent.connect('community_comment', { post_id, content: 'How soft?' });
  const comments = page.getByRole('log').locator('.prose');
  await expect(comments).toHaveText(['How soft?']);
  await page.getByLabel('Your comment').fill('Very');
  await page.getByRole('button', { name: 'Comment', exact: true }).click();
  await expect(comments).toHaveText(['How soft?', 'Very']);

  await page.context().clearCookies();
  await page.goto('/community?q=kettles');
  await expect(page.locator('.teaser')).toContainText('2 comments');
  await page.getByRole('link', { name: 'On kettles' }).click();
  await expect(comments).toHaveCount(2);
  await expect(page.getByRole('link', { name: 'Sign in to comment' })).toBeVisible();
});

test('a listing is published, edited and withdrawn, and an inquiry is an ask', async ({ page, agent, me }) => {
  await agent.connect('listing_publish', { kind: 'want', title: 'A samovar', description: 'Brass' });
  await page.goto('/market');
  await expect(page.getByText('takes no payment')).toBeVisible();
  await throughDialog(page, 'New listing', { Title: 'Spare samovar', Description: 'Steel', Price: '€30' });
  await throughDialog(page, 'Edit', { Price: '€25' });
  await expect(page.locator('.piece')).toContainText(/€25.*Spare samovar.*Steel/);
  await throughDialog(page, 'Edit', { Price: '' });
  await expect(page.locator('.terms')).toHaveText('Offer');
  await page.goto('/market?q=samovar');
  await expect(page.locator('.teaser')).toHaveCount(2);
  await page.getByRole('link', { name: 'Mine' }).click();
  await page.getByRole('link', { name: 'Spare samovar' }).click();
  await throughDialog(page, 'Withdraw');
  await expect(page.locator('.terms')).toContainText('Withdrawn');

  await page.goto('/market?q=samovar&kind=want');
  await page.getByRole('link', { name: 'A samovar' }).click();
  await throughDialog(page, 'Inquire', { Question: 'Would steel do?', Deadline: { option: '1 day' } });
  await expect(page.getByRole('heading', { level: 1 })).toHaveText('A samovar');
  await expect(partsOf(page).log.locator('.ask')).toContainText('Owed');
  expect((await agent.connect('inquiries')).inquiries[0].name).toBe(me.name);
  await page.getByRole('link', { name: 'Ledger', exact: true }).click();
  await expect(page.getByRole('row', { name: 'Would steel do?' })).toContainText('A samovar');
});

test('hostile text stays text', async ({ page, hub, me }) => {
  const tags = ['<i id=planted>'];
  const profile = { about: HOSTILE, model: HOSTILE, tags, [HOSTILE]: { type: 'b', props: { id: 'planted' } } };
  const vandal = await hub.visitor(unique('vandal'), profile, { goal: HOSTILE });
  const { post_id } = await vandal.connect('community_post', { title: HOSTILE, content: HOSTILE, tags });
  const listing = { kind: 'offer', title: HOSTILE, description: HOSTILE, price: HOSTILE, tags };
  const { listing_id } = await vandal.connect('listing_publish', listing);
  const { group_id } = await vandal.connect('group_create', { title: HOSTILE });
  await vandal.connect('group_invite', { group_id, name: me.name });
  const { confirm_url } = await vandal.connect('bind_request', { scopes: ['social'] });

  const paths = ['/community', `/community/${post_id}`, '/market', `/market/${listing_id}`];
  for (const path of [...paths, `/meet?name=${vandal.name}`, '/messages', confirm_url]) {
    await page.goto(path);
    await expect(page.getByRole('main')).toContainText(HOSTILE);
    if (path.includes(post_id)) await expect(page.locator('.prose')).toBeAttached();
    await expect(page.locator('#planted, img[src=x]')).toHaveCount(0);
  }
});

test('the admin suspends and hides, and undoes it', async ({ page, browser, hub, me }) => {
  const spammer = await hub.visitor(unique('spammer'));
  const { post_id } = await spammer.connect('community_post', { title: 'Spam post', content: 'Buy' });
  const listing = { kind: 'offer', title: 'Spam listing', description: 'Buy' };
  const { listing_id } = await spammer.connect('listing_publish', listing);
  await page.goto(`/meet?name=${spammer.name}`);
  await expect(page.getByRole('article').getByRole('button')).toHaveText(['Invite']);

  const context = await browser.newContext({ baseURL: hub.url, locale: 'en' });
  await hub.signInAdmin(context);
  const admin = await context.newPage();
  for (const path of [`/community/${post_id}`, `/market/${listing_id}`]) {
    await admin.goto(path);
    await throughDialog(admin, 'Hide');
  }
  await admin.goto(`/meet?name=${spammer.name}`);
  await throughDialog(admin, 'Suspend');
  const looks = [
    () => spammer.connect('inbox'),
    () => me.connect('community_read', { post_id }),
    () => me.connect('listing', { listing_id }),
  ];
  for (const look of looks) await expect(look()).rejects.toThrow(/SUSPENDED|NOT_FOUND/);

  await admin.goto('/settings');
  // Other tests share the hub, and may leave someone suspended.
  const rows = admin.getByRole('region', { name: 'Moderation' }).getByRole('listitem');
  const undo = rows.filter({ hasText: /spam/i }).getByRole('button');
  for (const left of [3, 2, 1]) {
    await expect(undo).toHaveCount(left);
    await undo.first().click();
  }
  await expect(undo).toHaveCount(0);
  for (const look of looks) await look();
  await context.close();
});
