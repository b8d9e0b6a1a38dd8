// `plenum notify`, with a real ntfy server.

import assert from 'node:assert/strict';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { json } from 'node:stream/consumers';
import { after, before, describe, test } from 'node:test';

import { Hub, PASSWORD } from './support/hub.js';
import { Machine } from './support/machine.js';
import { Phone, startNtfy } from './support/ntfy.js';
import { eventually } from './support/terminal.js';

const BOUND = { timeout: 120_000 };
const CHOICES = { choices: ['Yes', 'Always', 'Later', 'No'] };
let humans = 0;

describe('the notifier', { concurrency: 3 }, () => {
  const hub = new Hub();
  before(() => hub.start());
  after(() => hub.stop());

  async function setUp(t) {
    const [room, names] = [`room${++humans}`, [`human${humans}`, `bot${humans}`]];
    const [machine, human, bot] = [await Machine.create(t), await hub.human(names[0]), await hub.agent(names[1])];
    await machine.run(['plenum', 'login', human.name, '--hub', hub.url], { input: PASSWORD });
    await human.call('/v1/rooms', { name: room });
    await bot.join(room);
    async function subscribe(...flags) {
      const shown = await machine.run(['plenum', 'notify', 'setup', '--server', await startNtfy(t), ...flags]);
      assert.match(shown, /█[^]*Whoever has that address/);
      return new Phone(shown.match(/http:\S+\/plenum-\w{28}$/m)[0]);
    }
    const start = (...flags) => machine.start(['plenum', 'notify', '--after', '0.3s', ...flags], /Telling/);
    return { machine, human, bot, room, subscribe, start };
  }

  test('merges what stays unacked, tells it once, and by default sends no text', BOUND, async (t) => {
    const { human, bot, room, subscribe, start } = await setUp(t);
    const phone = await subscribe();
    await bot.say(room, `@${human.name} seen already`);
    await human.call('/v1/inbox/ack', { receipt: (await human.call('/v1/inbox')).receipt });
    await bot.say(room, `@${human.name} secret mention`);
    await bot.ask(room, human.name, 'secret question', { choices: ['secret yes', 'secret no'] });
    await bot.step(await human.ask(room, bot.name, 'secret of mine'), 'decline');
    const notifier = await start();
    const { message, click } = await phone.shows(/^3 things wait for you/);
    assert.deepEqual(message.split('\n'), [
      `${bot.name} mentioned you in #${room}`,
      `${bot.name} asks you in #${room}`,
      `An ask of yours came back in #${room}`,
    ]);
    assert.equal(click, `${hub.url}/waiting`);

    await notifier.logs(/Sent/);
    await notifier.end('SIGKILL');
    await start();
    const { seq } = await bot.ask(room, human.name, 'secret again', CHOICES);
    assert.equal((await phone.shows(/Open the page/)).click, `${hub.url}/rooms/${room}?seq=${seq}`);
    assert.equal((await phone.notices()).length, 2);
    assert.doesNotMatch(JSON.stringify(await phone.notices()), /secret|actions/);
  });

  test('has buttons that work once, for that ask as it was shown, also while it is down', BOUND, async (t) => {
    const { human, bot, room, subscribe, start } = await setUp(t);
    const phone = await subscribe('--with-text');
    const [first, second, changed, closed] = [
      await bot.ask(room, human.name, 'Ship it?', CHOICES),
      await bot.ask(room, human.name, 'Tag it?', CHOICES),
      await bot.ask(room, human.name, 'List it?', CHOICES),
      await bot.ask(room, human.name, 'Keep it?', CHOICES),
    ];
    await bot.ask(room, human.name, `Long${'\n'.repeat(20)}and hidden`, CHOICES);
    let notifier = await start();
    assert.equal((await phone.shows(/Long/)).actions, undefined, 'what cannot be shown whole has no buttons');
    const notice = await phone.shows(/Ship it\?\nThe page has more choices/);
    assert.deepEqual(notice.actions.map(({ label }) => label), ['Yes', 'Always', 'No']);

    await notifier.end('SIGKILL');
    await fetch(notice.actions[0].url, { method: 'POST', body: `${second.id} Yes` });
    await phone.tap(notice, 'No');
    await phone.tap(notice, 'Yes');
    notifier = await start();
    assert.equal((await human.until(first, 'answered')).choice, 'No');

    await bot.call(`/v1/rooms/${room}/messages/${changed.seq}/correct`, { content: 'Delete it?', seen: closed.seq });
    await bot.step(closed, 'close');
    await phone.tap(await phone.shows(/List it/), 'Yes');
    await phone.shows(/did not count\nThe question has been changed/);
    await phone.tap(await phone.shows(/Keep it/), 'Yes');
    await phone.shows(/did not count\nThe ask is already closed/);

    // A new set-up ends the old buttons.
    const stale = await phone.shows(/Tag it/);
    const renewed = await subscribe('--with-text');
    await notifier.logs(/Telling[^]*Telling/);
    await phone.tap(stale, 'Yes');
    const last = await bot.ask(room, human.name, 'Done?', CHOICES);
    await renewed.tap(await renewed.shows(/Done\?/), 'Always');
    await human.until(last, 'answered');
    const { events } = await human.call(`/v1/rooms/${room}/events`);
    const answers = events.filter(({ kind }) => kind === 'answer').map(({ ask, from, choice }) => [ask, from, choice]);
    assert.deepEqual(answers, [[first.id, human.name, 'No'], [last.id, human.name, 'Always']]);
  });

  test('hands a notice to a command until that succeeds, as in the example', BOUND, async (t) => {
    const { machine, human, bot, room, start } = await setUp(t);
    const posted = [];
    const slack = createServer(async (request, response) => {
      response.writeHead(posted.push(await json(request)) === 1 ? 503 : 200).end();
    });
    await once(slack.listen(0, '127.0.0.1'), 'listening');
    t.after(() => slack.close());
    machine.env.SLACK_WEBHOOK_URL = `http://127.0.0.1:${slack.address().port}`;
    await assert.rejects(machine.run(['plenum', 'notify']), /plenum notify setup/);
    const example = join(import.meta.dirname, '../../examples/notify-slack.sh');
    const notifier = await start('--exec', example, '--with-text', '--link', 'hub.example.com');
    await bot.say(room, `@${human.name} $(touch pwned) <!channel>`);
    await notifier.logs(/not sent[^]*Sent/);
    assert.deepEqual((await eventually('a second try', () => posted[1])).text.split('\n'), [
      `${bot.name} mentioned you in #${room}`,
      `@${human.name} $(touch pwned) &lt;!channel&gt;`,
      `https://hub.example.com/rooms/${room}?seq=3`,
    ]);
    assert.equal(machine.read('pwned'), undefined);
  });
});
