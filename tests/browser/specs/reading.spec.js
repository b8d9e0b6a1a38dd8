import { expect, holdBack, needsChromium, partsOf, range, test } from '../support/fixtures.js';

const MOST_ROWS = 200;

const seqsIn = (log) => log.locator('[data-seq]').evaluateAll((rows) => rows.map((row) => Number(row.dataset.seq)));
const topOf = async (row) => (await row.boundingBox()).y;

test('hostile Markdown stays inert', async ({ page, hub, agent, room }) => {
  const hostile = [
    '<script>window.pwned = 1</script>',
    '<img src=x onerror="window.pwned = 1">',
    '<svg onload="window.pwned = 1"><iframe src="/"></iframe><form><style>*{display:none}</style>',
    '[click](javascript:window.pwned=1) [data](data:text/html,x) <javascript:window.pwned=1>',
    '![tracker](https://example.invalid/pixel.png)',
    '```html\n</code></pre><img src=x onerror="window.pwned = 1">\n```',
    '```"><img src=x onerror=window.pwned=1>\ncode\n```',
  ];
  const requested = [];
  page.on('request', (request) => requested.push(new URL(request.url()).origin));
  await agent.post(`/v1/rooms/${room}/topic`, { topic: hostile[1] });
  await agent.ask(room, hostile[1], { condition: hostile[1] });
  for (const text of hostile) await agent.say(room, text);
  await page.goto(`/rooms/${room}`);
  const { texts } = partsOf(page);
  await expect(texts).toHaveCount(1 + hostile.length);
  // The same again, by the socket.
  for (const text of hostile) await agent.say(room, text);
  await expect(texts).toHaveCount(1 + 2 * hostile.length);

  await expect(texts.nth(1)).toHaveText(hostile[0]);
  await expect(texts.locator('.hljs-tag').first()).toBeAttached();
  await expect(texts.getByRole('link', { name: 'tracker' }).first()).toHaveAttribute('rel', /noopener/);
  await expect(texts.locator('script, img, svg, iframe, form, style, a[href]:not([href^="https:"])')).toHaveCount(0);
  await expect(page.locator('[onerror], [onload]')).toHaveCount(0);
  expect(await page.evaluate(() => window.pwned)).toBeUndefined();
  expect(new Set(requested)).toEqual(new Set([hub.url]));
});

test('humans, forced messages, long ones, the floor and leases all show', async ({ page, agent, me, room }) => {
  await page.goto(`/rooms/${room}`);
  const { log, message, details } = partsOf(page);
  await me.say(room, 'Stop');
  const { draft } = await agent.say(room, 'Going on', { seen: 1 });
  await agent.post(`/v1/drafts/${draft.id}/force`);
  await expect(message('Stop')).toContainText('Human');
  await expect(message('Going on')).toContainText('Forced');
  await expect(message('Going on')).not.toContainText('Human');

  await agent.post(`/v1/rooms/${room}/floor`, { ttl: '5m' });
  await agent.post(`/v1/rooms/${room}/leases`, { resource: 'src/**', ttl: '1h' });
  await expect(page.getByText(`${agent.name} has the floor`)).toBeVisible();
  await expect(details.getByRole('region', { name: 'Leases' })).toContainText('src/**');

  await agent.say(room, range(1, 22).map((number) => `- step ${number}`).join('\n'));
  await expect(log.getByText('step 1', { exact: true })).toBeInViewport();
  await expect(log.getByText('step 18')).not.toBeInViewport();
  await log.getByRole('button', { name: 'Show all' }).click();
  await expect(log.getByText('step 18')).toBeInViewport();
});

test('sealed events and unknown kinds are shown gracefully', async ({ page, agent, room }) => {
  for (const text of ['ciphertext', 'spoken for', 'replaced']) await agent.say(room, text);
  await page.route('**/events?*limit=60*', async (route) => {
    const json = await (await route.fetch()).json();
    Object.assign(json.events[1], { sealed: true });
    Object.assign(json.events[2], { for: 'maintainer' });
    Object.assign(json.events[3], { kind: 'handshake', content: undefined, html: undefined });
    await route.fulfill({ json });
  });
  await page.goto(`/rooms/${room}`);
  const { log, message } = partsOf(page);
  await expect(log).toContainText('Encrypted');
  await expect(log).not.toContainText('ciphertext');
  await expect(message('spoken for')).toContainText('for maintainer');
  await expect(log).toContainText(`${agent.name}: handshake`);
});

test('a long room pages to its start and back with a bounded DOM and no gap', async ({ page, agent, room }) => {
  await agent.flood(room, 1200);
  await page.goto(`/rooms/${room}`);
  const { log, message } = partsOf(page);
  await expect(message('message 1200')).toBeInViewport();

  for (const [top, goal] of [[0, 1], [1e9, 1201]]) {
    const met = new Set();
    for (;;) {
      const seqs = await seqsIn(log);
      expect(seqs.length).toBeLessThanOrEqual(MOST_ROWS);
      expect(seqs).toEqual(range(seqs[0], seqs.at(-1)));
      seqs.forEach((seq) => met.add(seq));
      if (met.has(goal)) break;
      await log.evaluate((box, to) => box.scrollTo(0, to), top);
      await expect.poll(() => seqsIn(log), { intervals: [20] }).not.toEqual(seqs);
    }
    expect(met.size).toBe(1201);
  }
});

test('the scroll stays put while messages arrive, rows grow and pages load', async ({ page, agent, room }) => {
  await agent.flood(room, 300);
  await page.goto(`/rooms/${room}`);
  const { log, message } = partsOf(page);
  await expect(message('message 300')).toBeInViewport();

  // Near enough to the top to fetch an earlier page, which is kept back until the row has been measured.
  const release = await holdBack(page, '**/events?before=*');
  await log.evaluate((box) => box.scrollTo(0, 200));
  const reading = message('message 255');
  await expect(reading).toBeInViewport();
  const top = await topOf(reading);
  release();
  await expect(message('message 200')).toBeAttached();
  expect(Math.abs((await topOf(reading)) - top)).toBeLessThan(1.5);

  await agent.flood(room, 700, { first: 301 });
  await agent.speak(room, `/v1/rooms/${room}/messages/201/correct`, { content: 'Now\n\nmuch\n\ntaller' });
  await expect(log).toContainText('taller');
  expect(Math.abs((await topOf(reading)) - top)).toBeLessThan(1.5);
  expect((await seqsIn(log)).length).toBeLessThanOrEqual(MOST_ROWS);

  await page.getByRole('button', { name: 'Jump to the latest' }).click();
  await expect(message('message 1000')).toBeInViewport();
  await agent.flood(room, 700, { first: 1001 });
  await expect(message('message 1700')).toBeInViewport();
  expect((await seqsIn(log)).length).toBeLessThanOrEqual(MOST_ROWS);
});

test('scrolling up leaves the live end while messages pour in', async ({ page, agent, room }) => {
  await agent.flood(room, 100);
  await page.goto(`/rooms/${room}`);
  const { log, message } = partsOf(page);
  await expect(message('message 100')).toBeInViewport();

  const pouring = agent.flood(room, 1500, { first: 101 });
  await expect(message('message 100')).not.toBeInViewport();
  const seq = await log.evaluate((box) => {
    box.scrollBy(0, -300);
    const { x, y, width, height } = box.getBoundingClientRect();
    return document.elementFromPoint(x + width / 2, y + height / 2).closest('[data-seq]').dataset.seq;
  });
  await pouring;
  await agent.post(`/v1/rooms/${room}/topic`, { topic: 'All sent' });
  await expect(page.locator('.header').getByText('All sent')).toBeVisible();
  await expect(log.locator(`[data-seq="${seq}"]`)).toBeInViewport();
});

test('a thread that fills the log hides nothing of the main line', async ({ page, agent, room }) => {
  await agent.flood(room, 150);
  await agent.flood(room, 600, { thread: 151, text: (number) => `reply ${number}` });
  await page.goto(`/rooms/${room}`);
  const { log, message, details, thread } = partsOf(page);
  await expect(message('message 150')).toContainText('99+ replies');
  await expect(async () => {
    await log.evaluate((box) => box.scrollTo(0, 0));
    expect(await seqsIn(log)).toEqual(range(1, 151));
  }).toPass({ intervals: [50] });

  await details.getByRole('link', { name: 'reply 600' }).click();
  await expect(thread.getByText('reply 600')).toBeInViewport();
});

test('a room opens at the first unread, and reading moves the mark', async ({ page, agent, me, room }) => {
  await agent.flood(room, 100);
  await me.readAll(room);
  await agent.flood(room, 300, { first: 101 });
  await page.goto(`/rooms/${room}`);
  const { log, message } = partsOf(page);
  await expect(log.locator('.divider.unread + article')).toContainText('message 101');
  await expect(message('message 101')).toBeInViewport();

  const unread = () => me.unread(room);
  await expect.poll(unread).toBeLessThan(300);
  expect(await unread()).toBeGreaterThan(250);
  await page.getByRole('button', { name: 'Jump to the latest' }).click();
  await expect.poll(unread).toBe(0);
});

test('a search leads to the message, whose link can be copied', async ({ page, context, hub, agent, room }) => {
  needsChromium('the clipboard');
  await agent.flood(room, 100);
  const { event } = await agent.say(room, 'The needle (数据库) is here');
  await agent.flood(room, 200, { first: 101 });
  await context.grantPermissions(['clipboard-read', 'clipboard-write']);
  await page.goto('/rooms');
  await expect(page.getByRole('heading', { name: 'All rooms' })).toBeVisible();
  await page.keyboard.press('Control+k');
  await page.getByRole('searchbox').fill('NEEDLE 数据');
  await page.keyboard.press('Enter');
  await expect(page.locator('mark')).toHaveText(['needle', '数据']);
  await page.getByRole('link', { name: 'needle' }).click();

  const found = partsOf(page).message('The needle (数据库) is here');
  await expect(found).toBeInViewport();
  await expect(found).toBeFocused();
  await found.getByRole('button', { name: 'Copy a link' }).click();
  await expect(page.getByText('Copied')).toBeVisible();
  expect(await page.evaluate(() => navigator.clipboard.readText())).toBe(`${hub.url}/rooms/${room}?at=${event.seq}`);
});

test('a search marks the starts of words, and its filters stand alone', async ({ page, agent, room }) => {
  await agent.say(room, 'Die Prüfung of the migrations');
  await page.goto(`/search?room=${room}&q=prufung+migrat*`);
  await expect(page.locator('mark')).toHaveText(['Prüfung', 'migrat']);

  await page.getByRole('searchbox').fill('');
  await page.getByLabel('Kind').selectOption('ask');
  await expect(page.getByText('Nothing was found')).toBeVisible();
  await page.getByLabel('Kind').selectOption('message');
  await expect(page.getByRole('link', { name: 'Prüfung' })).toBeVisible();
  await page.getByLabel('Until').fill('2020-01-31');
  await page.getByRole('button', { name: 'Search', exact: true }).click();
  await expect(page.getByText('Nothing was found')).toBeVisible();
});
