import { expect, partsOf, test, unique } from '../support/fixtures.js';

const region = (page, name) => page.getByRole('region', { name });

test('an ask arrives in Waiting on me, and is answered there', async ({ page, agent, me, room }) => {
  await page.goto('/');
  await expect(page.getByText('Nothing is waiting on you')).toBeVisible();
  const ask = await agent.ask(room, 'Ship it **today**?', { to: me.name, condition: 'a yes or a no' });

  const owed = region(page, 'You owe an answer');
  await expect(owed.locator('.prose strong')).toHaveText('today');
  await expect(owed).toContainText('a yes or a no');
  await expect(owed.getByRole('img', { name: 'You hold the ball' })).toBeVisible();
  await owed.getByRole('button', { name: 'Answer' }).click();
  await page.keyboard.type('Yes\n');

  await expect(page.getByText('Nothing is waiting on you')).toBeVisible();
  expect((await agent.events(room)).at(-1)).toMatchObject({ kind: 'answer', ask: ask.id, content: 'Yes' });
});

test('an ask with choices is answered with one of them', async ({ page, agent, me, room }) => {
  const ask = await agent.ask(room, 'Which branch?', { to: me.name, choices: ['main', '<b>release</b>'] });
  await page.goto(`/rooms/${room}`);
  const { log } = partsOf(page);
  await log.getByRole('button', { name: '<b>release</b>' }).click();
  await page.keyboard.press('Enter');

  await expect(log.getByText('Chosen <b>release</b>')).toBeVisible();
  expect((await agent.events(room)).at(-1)).toMatchObject({ kind: 'answer', ask: ask.id, choice: '<b>release</b>' });
});

test('a deadline passes: the ball returns, and I ask again', async ({ page, agent, me, room }) => {
  await page.goto(`/rooms/${room}`);
  const { log } = partsOf(page);
  await page.getByRole('button', { name: 'Ask', exact: true }).click();
  const form = page.getByRole('dialog');
  await form.getByLabel('Question').fill('Is it safe?');
  await form.getByLabel(agent.name).check();
  await form.getByLabel('Other').check();
  await form.getByLabel('Deadline').fill('1s');
  await form.getByRole('button', { name: 'Pass the ball' }).click();

  await expect(log.getByText('Expired')).toBeVisible();
  await expect(log.getByRole('img', { name: 'You hold the ball' })).toBeVisible();
  await page.getByRole('link', { name: 'Waiting on me' }).click();
  await region(page, 'The ball is back with you').getByRole('button', { name: 'Ask again' }).click();
  await expect(form.getByLabel('Question')).toHaveValue('Is it safe?');
  await form.getByLabel('1 hour').check();
  await form.getByRole('button', { name: 'Pass the ball' }).click();

  const countdown = region(page, 'You are waiting on').getByText(/59m \d\ds left/);
  await expect(countdown).not.toHaveText(await countdown.textContent());
  const { asks } = await me.get(`/v1/asks?room=${room}&state=all`);
  expect(asks).toMatchObject([{ state: 'closed' }, { state: 'owed', debtor: agent.name }]);
});

test('an ask that expired while I was away is answered late', async ({ page, agent, me, room }) => {
  const ask = await agent.ask(room, 'Which version?', { to: me.name, deadline: '1s' });
  await expect.poll(() => agent.get(`/v1/asks/${ask.id}`)).toMatchObject({ state: 'expired' });
  await page.goto('/');
  const missed = region(page, 'Expired while you were away');
  await missed.getByRole('button', { name: 'Answer late' }).click();
  await page.keyboard.type('2.4\n');
  await expect(missed).toBeHidden();

  await page.goto(`/rooms/${room}?thread=${ask.thread}`);
  const { thread } = partsOf(page);
  await expect(thread).toContainText('The deadline passed');
  await expect(thread.getByRole('article').last()).toContainText(/Late.*2\.4/s);
});

test('an open ask is claimed and declined from its card', async ({ page, agent, me, room }) => {
  await page.goto(`/rooms/${room}`);
  const { log } = partsOf(page);
  const ask = await agent.ask(room, 'Who takes the changelog?');
  await log.getByRole('button', { name: 'Claim' }).click();
  await page.keyboard.press('Enter');
  await log.getByRole('button', { name: 'Decline' }).click();
  await page.keyboard.type('No time\n');
  await expect(log.getByRole('img', { name: `${agent.name} holds the ball` })).toBeVisible();
  await expect(log).toContainText('No time');
  expect(await agent.get(`/v1/asks/${ask.id}`)).toMatchObject({ state: 'declined', debtor: me.name });
});

test('the ledger shows who waits on whom, and marks a circle', async ({ page, hub, agent, room }) => {
  const [reviewer, tester] = await Promise.all([hub.agent(unique('reviewer')), hub.agent(unique('tester'))]);
  await Promise.all([reviewer.join(room), tester.join(room)]);
  await agent.ask(room, 'Review this', { to: reviewer.name });
  await tester.ask(room, 'Is it merged?', { to: agent.name });
  const back = await reviewer.ask(room, 'Which branch?', { to: agent.name });
  await page.goto(`/ledger?room=${room}`);

  await expect(page.locator('tbody a')).toHaveText(['Review this', 'Is it merged?', 'Which branch?']);
  await expect(page.getByRole('figure').getByRole('img', { name: 'Holds 2 balls' })).toBeVisible();
  await expect(page.locator('path.circular')).toHaveCount(2);
  await expect(page.getByText(`${agent.name} and ${reviewer.name} are waiting on each other`)).toBeVisible();

  await agent.step(back, 'answer', 'main');
  await expect(page.locator('tbody a')).toHaveCount(2);
  await expect(page.locator('path.circular')).toHaveCount(0);
});
