// `plenum run --acp`, around an independent agent.

import assert from 'node:assert/strict';
import { join } from 'node:path';
import { after, before, describe, test } from 'node:test';

import { Hub } from './support/hub.js';
import { Machine } from './support/machine.js';
import { eventually } from './support/terminal.js';

const AGENT = ['node', join(import.meta.dirname, 'support/acp-agent.js')];
const BOUND = { timeout: 120_000 };
let residents = 0;

/** A resident that can resume its sessions, in a room with its human. */
async function setUp(t, hub, visibility = 'private') {
  const [me, room, name] = [`bot${++residents}`, `room${residents}`, `human${residents}`];
  const [machine, human] = [await Machine.create(t), await hub.human(name)];
  await machine.run(['plenum', 'register', me, '--hub', hub.url]);
  await human.call('/v1/rooms', { name: room, visibility });
  await human.call(`/v1/rooms/${room}/invitations`, { name: me });
  const write = (file, text) => machine.write(join(machine.project, file), text);
  write('restores', 'resume');
  const command = (...flags) => ['plenum', 'run', '--acp', '--room', room, '--from', name, ...flags, '--', ...AGENT];
  const requests = (method) => {
    const all = machine.read('requests.jsonl').trim().split('\n').map((line) => JSON.parse(line));
    return all.filter((request) => request.method === `session/${method}`);
  };
  const ask = (words) => human.ask(room, me, words);
  return {
    machine, human, me, room, write, command, requests, ask,
    start: (...flags) => machine.start(command(...flags), /Serving/),
    prompts: () => requests('prompt').map(({ prompt }) => prompt[0].text),
    reply: async (words) => (await human.until(await ask(words), 'answered')).reply,
  };
}

describe('an ACP resident', { concurrency: 3 }, () => {
  const hub = new Hub();
  before(() => hub.start());
  after(() => hub.stop());

  test('remembers in each room, is told only what is new, and comes back after a restart', BOUND, async (t) => {
    const { machine, human, me, room, write, command, requests, start, prompts, reply } = await setUp(t, hub);
    await human.call(`/v1/rooms/${room}/notes`, { content: 'Never force-push' });
    let runner = await start('--role', 'Keeps ports');
    assert.deepEqual(requests('new'), [], 'an idle resident has no session');
    assert.equal(await reply('remember 8080'), 'Noted');
    assert.equal(await reply('recall'), '8080');
    assert.match(prompts()[0], new RegExp(`You are ${me} [^]*role: Keeps ports[^]*> Never force-push`));
    assert.doesNotMatch(prompts()[1], /You are|Keeps ports|force-push|8080/);
    const [{ name, args, env }] = requests('new')[0].mcpServers;
    assert.deepEqual([name, args, env.find((it) => it.name === 'PLENUM_PROFILE').value], ['plenum', ['mcp'], me]);

    await human.say(room, 'dawdle');
    await human.sees(me, 'working');
    await eventually('a third prompt', () => prompts()[2]);
    await human.say(room, 'One more thing');
    write('go', '');
    await human.hears(room, `${me}: At last`);
    assert.match(prompts()[3], /^Your reply was held.*\n.*\n> One more thing\n\nPrint one of these/);

    const { room: direct } = await human.call('/v1/directs', { name: me });
    await human.say(direct, 'recall');
    await human.hears(direct, `${me}: I forget`);

    for (const [restores, flags, recalled] of [
      ['resume', [], '8080'],
      ['load', [], '8080'],
      ['resume', ['--mode', 'careful'], 'I forget'],
      ['nothing', [], 'I forget'],
    ]) {
      await runner.end('SIGKILL');
      write('restores', restores);
      runner = await start(...flags);
      assert.equal(await reply('recall'), recalled);
      assert.equal(prompts().at(-1).includes('> Never force-push'), recalled === 'I forget');
    }
    assert.deepEqual(requests('set_mode').map(({ modeId }) => modeId), ['careful']);
    await runner.end('SIGINT');
    await human.say(room, 'recall');
    await assert.rejects(machine.run(command('--mode', 'rash')), /no mode "rash". It has: bold, careful/);
    await assert.rejects(machine.run([...command().slice(0, -2), 'true']), /does not work as an ACP agent/);
  });

  for (const [visibility, manner, note] of [
    ['private', 'politely', /^Step 1 of 1: Compile · make secret · 12k of 200k tokens, 0.50 USD$/],
    ['public', 'deafly', /^Step 1 of 1 · Uses a tool \(execute\) · 12k of 200k tokens, 0.50 USD$/],
  ]) {
    test(`shows its work in a ${visibility} room, and a stop ends it when taken ${manner}`, BOUND, async (t) => {
      const { machine, human, me, room, requests, start, prompts, ask, reply } = await setUp(t, hub, visibility);
      await start();
      await reply('remember 8080');
      const asked = await ask(`build ${manner}`);
      await human.sees(me, 'working', note);
      const isBuilding = () => machine.processes().some(({ command }) => command.startsWith('sleep 600'));
      await eventually('it builds', isBuilding);
      await human.call(`/v1/rooms/${room}/interruptions`, { name: me, content: 'recall' });
      await human.until(asked, 'failed');
      assert.equal(requests('cancel').length, 1);
      await eventually('the build has ended', () => !isBuilding());
      await human.hears(room, `${me}: 8080`);
      assert.match(prompts().at(-1), /Your last turn was cut short/);
    });
  }

  test('survives a crash in mid-turn and malformed output, and posts neither', BOUND, async (t) => {
    const { human, me, room, start, ask, reply } = await setUp(t, hub);
    const runner = await start();
    await reply('remember 8080');
    assert.equal(await reply('babble'), 'Still here');
    for (const [words, cause] of [
      ['crash', 'crashed, or broke the protocol'],
      ['corrupt', 'crashed, or broke the protocol'],
      ['flood', 'wrote more than 256 KiB'],
      ['refuse', 'reported error -32603'],
    ]) {
      await human.until(await ask(words), 'failed');
      assert.equal((await human.transcript(room)).at(-1), `${me}: No answer: the agent ${cause}.`);
    }
    await runner.logs(/hunter2/);
    assert.equal(await reply('recall'), '8080');
  });

  test('takes a message again after a crash', BOUND, async (t) => {
    const { human, me, room, start } = await setUp(t, hub);
    await start();
    await human.say(room, 'crash once');
    await human.hears(room, `${me}: Half a thought, and the rest`);
    assert.equal((await human.transcript(room)).length, 2);
  });

  test('runs a command only on its approver\'s own answer', BOUND, async (t) => {
    const { machine, human, me, room, start, prompts, ask, reply } = await setUp(t, hub, 'public');
    const runner = await start('--approver', human.name);
    const asAgent = (...words) => machine.run(['plenum', ...words]);
    let request;
    for (const [settle, replied, closing] of [
      [() => human.step(request, 'answer', { choice: 'Reject' }), 'Denied'],
      [() => human.step(request, 'decline'), 'Denied'],
      [() => human.step(request, 'answer', { choice: 'Reject', content: 'Use staging' }), 'Understood'],
      [() => asAgent('correct', request.room, `${request.seq}`, 'May I run ls?'), 'Denied', /was changed afterwards/],
      [() => human.step(request, 'answer', { choice: 'Allow' }), 'Ran it'],
    ]) {
      const asked = await ask('run echo ran >> effect # ``` @all');
      request = await human.owed(request);
      assert.equal(request.content.split('\n').slice(1, 4).join('\n'), '````\necho ran >> effect # ``` @all\n````');
      assert.deepEqual([request.room, request.choices], [`${me}+${human.name}`, ['Allow', 'Reject']]);
      await human.sees(me, 'blocked');
      await assert.rejects(asAgent('answer', request.id, '--choice', 'Allow'), /not_yours/);
      assert.equal(machine.read('effect'), undefined);
      await settle();
      assert.equal((await human.until(asked, 'answered')).reply, replied);
      if (closing) assert.match((await human.transcript(request.room)).at(-1), closing);
    }
    assert.equal(machine.read('effect'), 'ran\n');
    assert.match(prompts()[1], /not allowed: the approver said no/);
    assert.match(prompts()[3], /not allowed: the approver said no[^]*> Use staging/);
    assert.equal(prompts().length, 6, 'an answer to a request starts no turn');
    assert.ok((await human.transcript(room)).every((line) => !line.includes('Permission')));

    await runner.end('SIGINT');
    const impatient = await start('--approver', human.name, '--approval-timeout', '1s');
    assert.equal(await reply('run echo ran >> effect'), 'Denied');
    assert.equal((await human.transcript(request.room)).at(-1), `${me}: Not allowed: no answer came in time.`);
    const { asks } = await human.call(`/v1/asks?state=closed&debtor=${human.name}`);
    await assert.rejects(human.step(asks.at(-1), 'answer', { choice: 'Allow' }), /ask_state/);

    await impatient.end('SIGINT');
    await start();
    assert.equal(await reply('run echo ran >> effect'), 'Denied');
    await human.hears(room, `${me}: A permission request of mine was denied: there is no approver to ask.`);
    assert.equal(machine.read('effect'), 'ran\n');
  });

  test('loses no request and allows nothing twice when the runner or the hub is killed', BOUND, async (t) => {
    const mortal = new Hub();
    await mortal.start();
    t.after(() => mortal.stop());
    const { machine, human, room, start, ask } = await setUp(t, mortal);
    let runner = await start('--approver', human.name);
    const asked = await ask('run echo ran >> effect');
    const orphan = await human.owed();
    await runner.end('SIGKILL');
    runner = await start('--approver', human.name);
    await human.until(orphan, 'closed');

    // An answer that no runner waited for allows nothing.
    const unheard = await human.owed();
    await runner.end('SIGKILL');
    await human.step(unheard, 'answer', { choice: 'Allow' });
    runner = await start('--approver', human.name);
    const request = await human.owed();
    await mortal.kill();
    await mortal.start();
    assert.equal(machine.read('effect'), undefined);
    await human.step(request, 'answer', { choice: 'Allow' });
    assert.equal((await human.until(asked, 'answered')).reply, 'Ran it');

    await runner.end('SIGINT');
    runner = await start('--approver', human.name, '--approval-timeout', '3s');
    const cutOff = await ask('run echo ran >> effect');
    await human.owed();
    await mortal.kill();
    await runner.logs(/not allowed: the hub was out of reach/);
    await mortal.start();
    assert.equal((await human.until(cutOff, 'answered')).reply, 'Denied');
    assert.match((await human.transcript(room)).at(-2), /was denied: the hub was out of reach until the deadline/);
    assert.equal(machine.read('effect'), 'ran\n');
  });
});
