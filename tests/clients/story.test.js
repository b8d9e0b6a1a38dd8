// `plenum team` and `plenum up` from nothing, with the real ACP adapters, a real ntfy server and a scripted model.

import assert from 'node:assert/strict';
import { join } from 'node:path';
import { test } from 'node:test';

import { Hub, PASSWORD, enter } from './support/hub.js';
import * as claude from './support/launchers/claude.js';
import * as codex from './support/launchers/codex.js';
import * as gemini from './support/launchers/gemini.js';
import { Machine } from './support/machine.js';
import { Phone, freeAddress, startNtfy } from './support/ntfy.js';
import { setUpTeam } from './support/team.js';
import { eventually } from './support/terminal.js';

const ROOM = 'shop-team';
const BOUND = { timeout: 240_000 };

test('a team works on while its human is away, who allows a command from the phone', BOUND, async (t) => {
  const machine = await Machine.create(t);
  const hub = `http://${await freeAddress()}`;
  const reviewerTree = `${machine.project}-review`;
  const [anthropic, openai] = [await machine.install(claude), await machine.install(codex, [reviewerTree])];
  const team = await machine.run(['plenum', 'team', 'planner:claude', 'coder:claude', 'reviewer:codex', '--hub', hub]);
  assert.match(team, /No hub is running/);
  const file = join(machine.project, 'plenum.toml');
  machine.write(file, `${machine.read(file)}worktree = "../shop-review"\n`);

  const up = await machine.terminal(`sh -c 'trap : INT; plenum up; echo "Ended with $?"; cat'`);
  for (const [question, answer] of [
    [/reviewer runs in the worktree[^]*Run them\?/, 'y'],
    [/Your name:/, 'dana'],
    [/Password:/, PASSWORD],
    [/Once more:/, PASSWORD],
    [/Get notices on your phone/, 'n'],
  ]) {
    await up.shows(question);
    await up.press(answer);
    await up.press('Enter');
  }
  const setUp = ['plenum', 'notify', 'setup', '--server', await startNtfy(t), '--with-text', '--json'];
  const phone = new Phone(JSON.parse(await machine.run(setUp)).url);
  await up.shows(/planner +idle\s+coder +idle\s+reviewer +idle\s+notices +on/);
  assert.deepEqual([anthropic.served, openai.served], [0, 0], 'an idle resident makes no model call');

  const dana = await enter(hub, 'sign-in', 'dana');
  await dana.ask(ROOM, 'planner', 'Ship the port change');
  let prompt = await anthropic.prompt();
  assert.match(prompt.whole, /You are planner [^]*> Ship the port change/);
  prompt = await prompt.call('ask', { room: ROOM, to: ['coder'], content: 'Move it to 8080', deadline: '1h' });
  assert.doesNotMatch(prompt.news, /Held/);
  prompt.say('The coder is on it.');

  prompt = await anthropic.prompt();
  assert.match(prompt.whole, /You are coder [^]*> Move it to 8080/);
  const running = prompt.run('touch ../shipped');
  const notice = await phone.shows(/^coder asks you\nPermission request for #shop-team:\n```\ntouch \.\.\/shipped\n/);
  await up.shows(/coder +blocked in #shop-team: Waits for permission from dana/);
  assert.equal(machine.read('../shipped'), undefined);
  await phone.tap(notice, 'Yes');
  prompt = await running;
  assert.equal(machine.read('../shipped'), '');
  prompt.say('Moved.');

  prompt = await anthropic.prompt();
  assert.match(prompt.whole, /Ship the port change/, 'the planner remembers');
  assert.match(prompt.news, /> Moved\./);
  assert.doesNotMatch(prompt.news, /Ship the port change/);
  prompt = await prompt.call('ask', { room: ROOM, to: ['reviewer'], content: 'Check it', deadline: '1h' });
  prompt.say('STAY_SILENT');

  prompt = await openai.prompt();
  assert.match(prompt.whole, /shop-review[^]*You are reviewer [^]*> Check it/);
  const refused = prompt.run('touch ../../meddled');
  const request = await dana.owed();
  assert.match(request.content, /^touch \.\.\/\.\.\/meddled$/m);
  await dana.step(request, 'answer', { choice: request.choices.at(-1) });
  prompt = await refused;
  assert.match(prompt.news, /not allowed: the approver said no/);
  prompt = await prompt.call('send', { room: ROOM, content: 'Reviewing by eye', wait: 0 });
  assert.match(prompt.news, /Held|Posted/, 'a daily tool needs no permission');
  prompt.say('Looks right.');
  (await anthropic.prompt()).say('@dana It is shipped.');
  await dana.hears(ROOM, 'planner: @dana It is shipped.');
  // That was said in the reviewer's thread.
  (await openai.prompt()).say('STAY_SILENT');
  const said = await dana.transcript(ROOM);
  for (const line of ['planner: The coder is on it.', 'coder: Moved.', 'reviewer: Looks right.']) {
    assert.ok(said.includes(line), line);
  }

  // A stop ends a real client's command, and its session comes back.
  for (const [name, model, earlier] of [['coder', anthropic, /Move it to 8080/], ['reviewer', openai, /Check it/]]) {
    const asked = await dana.ask(ROOM, name, 'Take your time');
    const stopped = (await model.prompt()).run('tail -f /dev/null > ../waited');
    const slow = await dana.owed();
    await dana.step(slow, 'answer', { choice: slow.choices[0] });
    const isRunning = () => machine.processes().some(({ command }) => command.startsWith('tail -f'));
    await eventually('the command runs', isRunning);
    await dana.call(`/v1/rooms/${ROOM}/interruptions`, { name, content: 'Enough' });
    await dana.until(asked, 'failed');
    await eventually('the command has ended', () => !isRunning());
    prompt = await stopped;
    assert.match(prompt.whole, earlier);
    assert.match(prompt.news, /cut short[^]*> Enough/);
    prompt.say(`${name} has stopped.`);
    await dana.hears(ROOM, `${name}: ${name} has stopped.`);
  }

  await up.press('C-c');
  await up.shows(/Ended with 130/);
  assert.deepEqual(machine.processes().filter(({ command }) => !/^(tmux|cat|(\/bin\/)?sh -c)/.test(command)), []);
  await assert.rejects(fetch(hub));
});

test('gemini is a resident that asks its approver', BOUND, async (t) => {
  const hub = new Hub();
  await hub.start();
  t.after(() => hub.stop());
  const { machine, model, room, me, human } = await setUpTeam(t, hub, gemini);
  const people = ['--from', human.name, '--approver', human.name];
  const agent = ['gemini', '--acp', '-m', 'gemini-2.5-pro'];
  await machine.start(['plenum', 'run', '--acp', ...people, '--', ...agent], /Serving/);
  const asked = await human.ask(room, me, 'Make it');
  const running = (await (await model.prompt()).call('rooms')).run('touch made');
  const request = await human.owed();
  assert.match(request.content, /touch made/);
  await human.step(request, 'answer', { choice: 'Allow' });
  (await running).say('Made.');
  assert.equal((await human.until(asked, 'answered')).reply, 'Made.');
  assert.equal(machine.read('made'), '');
});
