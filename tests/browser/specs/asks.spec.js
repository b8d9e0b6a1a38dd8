import { expect, partsOf, PHONE, range, region, test, unique, untilExpired } from '../support/fixtures.js';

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
  await log.getByRole('button', { name: 'Answer with words' }).click();
  await page.keyboard.type('It has the fix\n');
  await expect(log.getByRole('button', { name: 'Answer', exact: true })).toBeDisabled();
  await log.getByLabel('<b>release</b>').check();
  await log.getByRole('textbox').press('Enter');

  await expect(log.getByText('Chosen <b>release</b>')).toBeVisible();
  const answer = { kind: 'answer', ask: ask.id, choice: '<b>release</b>', content: 'It has the fix' };
  expect((await agent.events(room)).at(-1)).toMatchObject(answer);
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
  await expect(log).toContainText(`There is no sign that ${agent.name} saw this ask`);
  await page.getByRole('link', { name: 'Waiting on me' }).click();
  await region(page, 'The ball is back with you').getByRole('button', { name: 'Ask again' }).click();
  await expect(form.getByLabel('Question')).toHaveValue('Is it safe?');
  await expect(form.getByLabel(agent.name)).not.toBeChecked();
  await form.getByLabel(agent.name).check();
  await form.getByLabel('1 hour').check();
  await form.getByRole('button', { name: 'Pass the ball' }).click();

  const countdown = region(page, 'You are waiting on').getByText(/59m \d\ds left/);
  await expect(countdown).not.toHaveText(await countdown.textContent());
  const { asks } = await me.get(`/v1/asks?room=${room}&state=all`);
  expect(asks).toMatchObject([{ state: 'closed' }, { state: 'owed', debtor: agent.name, thread: asks[0].thread }]);
});

test('an ask that expired while I was away is answered late', async ({ page, agent, me, room }) => {
  const ask = await agent.ask(room, 'Which version?', { to: me.name, deadline: '1s' });
  await untilExpired(agent, ask);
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

test('the ledger finds the circles that the command line finds, and drops no name', async ({ page, hub, room }) => {
  const cast = await Promise.all(range(1, 14).map(() => hub.agent(unique('peer'))));
  const { name: other } = await cast[0].post('/v1/rooms', { name: unique('other') });
  await Promise.all(cast.flatMap((one) => [one.join(room), one.join(other)]));
  const circles = [cast.slice(0, 2), cast.slice(2)];
  for (const circle of circles) {
    for (const [place, one] of circle.entries()) {
      const to = circle[(place + 1) % circle.length].name;
      await one.ask(one === cast[0] ? other : room, 'Ready?', { to });
    }
  }
  await cast[1].ask(room, 'From one circle into the other', { to: cast[2].name });
  const printed = await hub.output(cast[0], 'pending', '--room', room, '--state', 'owed', '--json');
  const named = JSON.parse(printed).circles.map((names) => new Intl.ListFormat('en').format(names));
  expect(named).toHaveLength(2);

  await page.goto(`/ledger?room=${room}`);
  const sentences = named.map((names) => `${names} are waiting on each other in a circle.`);
  await expect(page.locator('.failure')).toHaveText(sentences);
  await page.getByRole('button', { name: 'more names' }).click();
  for (const { name } of cast) await expect(page.getByRole('figure')).toContainText(name);

  await page.setViewportSize(PHONE.viewport);
  const waits = page.getByRole('list', { name: 'Who waits on whom' }).getByRole('listitem');
  await expect(waits.filter({ hasText: `${cast[1].name} is waiting` })).toContainText([/In a circle/]);
});
