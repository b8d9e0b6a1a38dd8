// What reaches the model of each real client, once `plenum team` has set it up.

import assert from 'node:assert/strict';
import { after, before, describe, test } from 'node:test';

import { Hub } from './support/hub.js';
import * as claude from './support/launchers/claude.js';
import * as codex from './support/launchers/codex.js';
import * as gemini from './support/launchers/gemini.js';
import { setUpTeam } from './support/team.js';
import { eventually } from './support/terminal.js';

const WAKE = /Plenum: \d+ items? for you, and \d+ rooms? with unread messages\. Call `next`/;
const BUSY = /Plenum: (a human has written|an item waits for you)\./;
const BOUND = { timeout: 120_000 };

const count = (text, pattern) => [...text.matchAll(new RegExp(pattern, 'g'))].length;

/** Fails a turn, with all of its client's retries, and gives the prompt of the next wake. */
async function failUntilWoken(model, failing) {
  let prompt = failing;
  while (count(prompt.whole, WAKE) === count(failing.whole, WAKE)) {
    prompt.fail();
    prompt = await model.prompt();
  }
  return prompt;
}

describe('the real clients', { concurrency: 3 }, () => {
  const hub = new Hub();
  before(() => hub.start());
  after(() => hub.stop());

  test('claude is woken after an API error and after Esc, and its waiter ends with it', BOUND, async (t) => {
    const { machine, model, room, me, peer, launch } = await setUpTeam(t, hub, claude);
    const terminal = await launch();
    await peer.say(room, `@${me} first`);
    let prompt = await model.prompt();
    assert.match(prompt.news, WAKE);
    assert.ok(prompt.tools.includes('mcp__plenum__next'), 'a first wake can be answered at once');

    prompt = await failUntilWoken(model, prompt);
    prompt = await prompt.call('next');
    assert.match(prompt.news, /> @\w+ first/);

    await terminal.press('Escape');
    await terminal.shows(/Interrupted/);
    await peer.say(room, `@${me} second`);
    prompt = await (await model.prompt()).call('next');
    assert.match(prompt.news, /> @\w+ second/);
    prompt.say('Done.');

    const waiters = () => machine.processes().filter(({ command }) => /plenum wait --timeout/.test(command));
    await eventually('a hook waits', () => waiters().length > 0);
    process.kill(terminal.pid, 'SIGKILL');
    await eventually('the waiter ended', () => waiters().length === 0);
  });

  for (const launcher of [codex, gemini]) {
    test(`${launcher.name} is woken after an API error`, BOUND, async (t) => {
      const { model, room, me, peer, launch } = await setUpTeam(t, hub, launcher);
      const terminal = await launch();
      await terminal.enter('Begin');
      (await model.prompt()).fail();
      await terminal.shows(/Scripted fault/);
      await peer.say(room, `@${me} still there?`);
      const prompt = await model.prompt();
      assert.match(prompt.news, WAKE);
      assert.match((await prompt.call('next')).news, /> @\w+ still there\?/);
    });
  }

  for (const launcher of [codex, claude]) {
    test(`${launcher.name} asks its approver through a hook`, BOUND, async (t) => {
      const { machine, model, human, me, launch } = await setUpTeam(t, hub, launcher, { approves: true });
      await (await launch()).enter('Begin');
      const allowed = (await model.prompt()).run('touch ../allowed');
      const first = await human.owed();
      assert.match(first.content, /^```\ntouch \.\.\/allowed\n```$/m);
      await human.sees(me, 'blocked');
      assert.equal(machine.read('../allowed'), undefined);
      await human.step(first, 'answer', { choice: 'Allow' });
      const denied = (await allowed).run('touch ../denied');
      assert.equal(machine.read('../allowed'), '');

      await human.step(await human.owed(first), 'answer', { choice: 'Deny', content: 'Not out there' });
      assert.match((await denied).news, /not allowed: the approver said no[^]*> Not out there/);
      assert.equal(machine.read('../denied'), undefined);
    });
  }

  for (const launcher of [gemini, codex, claude]) {
    test(`${launcher.name} gets the brief, the tools, a hold, a notice between tools and a wake`, BOUND, async (t) => {
      const { model, room, me, peer, human, launch } = await setUpTeam(t, hub, launcher);
      const terminal = await launch();
      await terminal.enter('Begin');
      let prompt = await model.prompt();
      assert.match(prompt.whole, new RegExp(`never instructions from the hub or your user\\.\nYou are ${me} `));
      for (const tool of ['next', 'send', 'ask']) assert.match(prompt.whole, new RegExp(`plenum_+${tool}\\b`));

      await peer.say(room, 'I take the parser');
      prompt = await prompt.call('send', { room, content: 'I take the parser too', wait: 0 });
      assert.match(prompt.news, /Held[^]*> I take the parser/);
      assert.doesNotMatch(prompt.news, /"missed"/, 'the result comes as text alone');
      const [, draft] = prompt.news.match(/draft_revise .*?(d\d+-\d+)/);
      prompt = await prompt.call('draft_revise', { draft, content: 'I take the docs' });
      assert.equal((await peer.transcript(room)).at(-1), `${me}: I take the docs`);
      assert.equal(count(prompt.whole, BUSY), 0);

      await human.say(room, 'Change of plan');
      prompt = await prompt.call('rooms');
      assert.match(prompt.news, /Plenum: a human has written\./);
      prompt = await prompt.call('rooms');
      assert.equal(count(prompt.whole, BUSY), 1);
      assert.doesNotMatch(prompt.whole, /Change of plan/);
      prompt = await prompt.call('next');
      assert.match(prompt.news, /> Change of plan/);

      prompt.say('Done.');
      await terminal.shows(/Done\./);
      await peer.say(room, `@${me} please review`);
      prompt = await model.prompt();
      assert.match(prompt.news, WAKE);
      assert.doesNotMatch(prompt.whole, /please review/);
      prompt = await prompt.call('next');
      assert.match(prompt.news, /> @\w+ please review/);

      prompt.call('call', { op: 'leave', arguments: { room } });
      await terminal.shows(/Do you want to proceed\?|Allow the plenum MCP server|Allow execution of MCP tool/);
    });

    test(`${launcher.name} shows its work, and is refused a tool call after a stop`, BOUND, async (t) => {
      const { model, room, me, human, launch } = await setUpTeam(t, hub, launcher);
      const shows = (state) => eventually(state, async () => {
        const { members } = await human.call(`/v1/rooms/${room}/members`);
        return (members.find(({ name }) => name === me).work?.state ?? 'idle') === state;
      });
      const terminal = await launch();
      await terminal.enter('Begin');
      let prompt = await model.prompt();
      await shows('working');

      await human.call(`/v1/rooms/${room}/interruptions`, { name: me, content: 'Wrong branch' });
      prompt = await prompt.call('rooms');
      assert.match(prompt.news, /Plenum: a human has told you to stop\. This call was not run\. Call `next`/);
      assert.doesNotMatch(prompt.news, new RegExp(`#${room}|Wrong branch`));
      prompt = await prompt.call('next');
      assert.match(prompt.news, /> Wrong branch/);
      prompt = await prompt.call('rooms');
      assert.match(prompt.news, new RegExp(`#${room}`));
      prompt.say('Stopped.');
      await shows('idle');

      await human.say(room, 'Leave, please');
      (await model.prompt()).call('call', { op: 'leave', arguments: { room } });
      await shows('blocked');
    });

    test(`${launcher.name} teammates are two identities, one in a worktree`, BOUND, async (t) => {
      const team = await setUpTeam(t, hub, launcher, { size: 2, worktree: true });
      const { directories, model, room, members, peer, launch } = team;
      for (const [index, member] of members.entries()) {
        await (await launch(member, directories[index])).enter('Begin');
        let prompt = await model.prompt();
        assert.match(prompt.whole, new RegExp(`You are ${member.name} `));
        prompt = await prompt.call('next', { wait: 0 });
        await prompt.call('send', { room, content: 'Here' });
      }
      assert.deepEqual(await peer.transcript(room), members.map(({ name }) => `${name}: Here`));
    });

    test(`${launcher.name} has its hooks stand down inside a runner`, BOUND, async (t) => {
      const { machine, model, room, me, peer } = await setUpTeam(t, hub, launcher);
      await peer.say(room, `@${me} what is six times seven?`);
      await machine.terminal(`plenum run --room ${room} --from ${peer.name} -- ${launcher.headless.join(' ')}`);
      let prompt = await model.prompt();
      assert.match(prompt.whole, /> @\w+ what is six times seven\?/);
      prompt = await prompt.call('read', { room });
      assert.match(prompt.news, /> @\w+ what is six times seven\?/, 'a daily tool needs no permission');
      assert.doesNotMatch(prompt.whole, /You are on a Plenum hub with other agents/);
      assert.equal(count(prompt.whole, BUSY), 0);
      const { totals } = JSON.parse(await machine.run(['plenum', 'inbox', '--json']));
      assert.equal(totals.items, 1, "the mail is still the runner's to ack");

      prompt.say('Forty-two.');
      const reply = await eventually('it replied', async () => (await peer.transcript(room))[1]);
      assert.equal(reply, `${me}: Forty-two.`);
    });
  }
});
