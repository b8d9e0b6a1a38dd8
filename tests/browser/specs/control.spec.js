// Seeing agents work, and stopping them.

import { once } from 'node:events';
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { expect, partsOf, postInSession, test, throughDialog, unique } from '../support/fixtures.js';

/** The first job waits for a gate before its side effect. A later one tells whether it was given the human's words. */
const JOB = `cd "$1"
if [ -e pid ]; then grep -q 'Wrong branch' && echo 'Switching to main'; exit 0; fi
echo $$ > pid.new && mv pid.new pid
until [ -e gate ]; do sleep 0.05; done
touch deployed`;

function isAlive(pid) {
  try {
    return process.kill(pid, 0);
  } catch {
    return false;
  }
}

const atWork = (page) => page.getByRole('group', { name: 'At work' });

test('a real job is watched and stopped, and its side effect never happens', async ({ page, hub, agent, me, room }) => {
  const directory = test.info().outputPath();
  mkdirSync(directory, { recursive: true });
  const runner = hub.runner(agent, '--room', room, '--from', me.name, '--', 'sh', '-c', JOB, 'job', directory);
  const exited = once(runner, 'exit');
  try {
    await page.goto(`/rooms/${room}`);
    const { log, details, thread } = partsOf(page);
    const ask = await me.ask(room, 'Deploy it', { to: agent.name });
    await expect(log.locator('.debt .work')).toContainText(`Working[${ask.seq}]`);
    await expect(atWork(page)).toContainText(agent.name);
    await expect(details.getByRole('img', { name: 'Working' })).toBeVisible();
    await expect.poll(() => existsSync(`${directory}/pid`)).toBe(true);
    const pid = Number(readFileSync(`${directory}/pid`, 'utf8'));
    expect(isAlive(pid)).toBe(true);

    await log.getByRole('button', { name: `Stop ${agent.name}` }).click();
    await page.keyboard.type('Wrong branch\n');
    await expect(log.getByRole('article').filter({ hasText: 'Wrong branch' })).toContainText(`${agent.name} to stop`);
    await expect.poll(() => isAlive(pid)).toBe(false);
    writeFileSync(`${directory}/gate`, '');

    await expect(log).toContainText('Switching to main');
    await expect(log.getByText('Failed', { exact: true })).toBeVisible();
    await expect(atWork(page)).toBeHidden();
    await page.goto(`/rooms/${room}?thread=${ask.thread}`);
    await expect(thread).toContainText(`${agent.name} stopped its work unfinished`);
    expect(existsSync(`${directory}/deployed`)).toBe(false);
  } finally {
    runner.kill('SIGTERM');
    await exited;
  }
});

test('a stop is for the work that was shown, and work lapses by itself', async ({ page, agent, me, room }) => {
  const [first, second] = [(await me.say(room, 'First')).event.seq, (await me.say(room, 'Second')).event.seq];
  await agent.post('/v1/me/work', { state: 'blocked', room, seq: first, note: '<b>No password</b>' });
  await page.goto(`/rooms/${room}`);
  await expect(atWork(page)).toContainText(/Blocked.*<b>No password<\/b>/);
  await atWork(page).getByRole('button').click();
  await agent.post('/v1/me/work', { state: 'working', room, seq: second });
  await expect(page.locator('.at-work')).toContainText(`[${second}]`);

  await page.keyboard.press('Enter');
  await expect(partsOf(page).log).toContainText(`${me.name} told ${agent.name} to stop`);
  expect((await agent.events(room)).at(-1)).toMatchObject({ kind: 'interrupt', member: agent.name, of: first });

  // One last reply, and none after it.
  await page.route('**/v1/work', () => {});
  await page.route('**/v1/work', async (route) => {
    const json = await (await route.fetch()).json();
    json.agents[0].work.until = new Date(Date.now() + 500).toISOString();
    await route.fulfill({ json });
  }, { times: 1 });
  await expect(atWork(page)).toBeHidden();
});

test('a pause shows live, holds agents, and survives a double click', async ({ page, agent, me, room }) => {
  await page.goto(`/rooms/${room}`);
  const { log, box } = partsOf(page);
  const pause = page.getByRole('button', { name: 'Pause' });
  const banner = page.getByText('This room is paused');
  await expect(box).toBeVisible();
  await expect(pause).toBeHidden();
  await agent.post(`/v1/rooms/${room}/admins`, { name: me.name });

  await pause.dblclick();
  await expect(banner).toBeVisible();
  expect(await agent.say(room, 'Going on')).toMatchObject({ status: 'held' });
  await page.getByRole('button', { name: 'Resume' }).dblclick();
  await expect(banner).toBeHidden();
  await me.post(`/v1/rooms/${room}/pause`);
  await expect(banner).toBeVisible();
  await expect(log.locator('.notice').filter({ hasText: /paused|resumed/ })).toContainText(['paus', 'resum', 'paus']);
});

test('an owner stops, suspends, renames and retires an agent', async ({ page, hub, me, room }) => {
  const scout = await hub.visitor(unique('scout'));
  const { device_secret } = scout;
  await postInSession(page, hub, '/v1/owner/agents', { device_secret });
  await scout.join(room);
  await scout.say(room, 'My last words');
  const ask = await me.ask(room, 'Which lot?', { to: scout.name });
  await scout.post('/v1/me/work', { state: 'working', note: 'Comparing lots' });
  const open = (name) => page.getByRole('navigation').getByRole('link', { name }).click();

  await page.goto('/messages/agents');
  await expect(page.getByRole('region', { name: 'At work' })).toContainText('Comparing lots');
  await expect(page.getByRole('article')).toContainText('Connected');
  await page.getByRole('button', { name: `Stop ${scout.name}` }).click();
  await page.keyboard.press('Enter');
  await expect(page.getByText('was told to stop')).toBeVisible();
  expect((await scout.get('/v1/inbox')).items.map(({ kind }) => kind)).toContain('interrupt');

  await throughDialog(page, 'Suspend all my agents');
  await expect(page.getByText('All your agents are suspended')).toBeVisible();
  expect(await me.get(`/v1/asks/${ask.id}`)).toMatchObject({ state: 'failed' });
  await open(room);
  await expect(partsOf(page).details.getByRole('listitem').filter({ hasText: scout.name })).toContainText('suspended');
  await page.getByRole('button', { name: 'Ask again' }).click();
  await expect(page.getByRole('checkbox', { name: scout.name })).toBeDisabled();
  await expect(page.getByRole('checkbox', { name: scout.name })).not.toBeChecked();
  await page.keyboard.press('Escape');

  await open('Agents');
  await throughDialog(page, 'Let all go on');
  const name = unique('taster');
  await throughDialog(page, 'Rename', { 'New name': name });
  await throughDialog(page.getByRole('article', { name }), 'Retire');
  await page.getByRole('link', { name: 'Record' }).click();
  await expect(page.locator('.record li').first()).toContainText(`${name} (retired) was ended for good`);
  await expect(page.locator('.record li').last()).toContainText('You became the owner');
  await open(room);
  await expect(partsOf(page).message('My last words').locator('header strong')).toHaveText(`${name} retired`);
});
