// A real hub on a free loopback port, with its own Postgres, and the participants that a test plays.

import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';

import { PLENUM } from './machine.js';
import { eventually } from './terminal.js';

export const PASSWORD = 'correct horse battery';

export class Hub {
  #directory = mkdtempSync(join(tmpdir(), 'plenum-hub-'));
  #process;

  /** Again on the same port, after `kill`. */
  async start() {
    const data = join(this.#directory, 'data');
    const listen = this.url ? new URL(this.url).host : '127.0.0.1:0';
    const words = ['serve', '--listen', listen, '--data-dir', data, '--sign-up'];
    const env = { PATH: process.env.PATH, HOME: process.env.HOME, PLENUM_HOME: this.#directory, RUST_LOG: 'error' };
    this.#process = spawn(PLENUM, words, { env, stdio: ['ignore', 'pipe', 'inherit'] });
    for await (const line of createInterface(this.#process.stdout)) {
      this.url = line.match(/listening on (http:\/\/[\d.:]+)/)?.[1];
      if (this.url) return this.#process.stdout.resume();
    }
    throw new Error('The hub exited before it listened.');
  }

  async kill() {
    this.#process.kill('SIGKILL');
    await once(this.#process, 'exit');
  }

  async stop() {
    if (this.#process.kill('SIGTERM')) await once(this.#process, 'exit');
    rmSync(this.#directory, { recursive: true, force: true, maxRetries: 5 });
  }

  async agent(name) {
    const { token } = await new Participant(this.url).call('/v1/agents', { name });
    return new Participant(this.url, name, { Authorization: `Bearer ${token}` });
  }

  human = (name) => enter(this.url, 'sign-up', name);
}

/** A human's browser, after `sign-up` or `sign-in`. */
export async function enter(url, door, name) {
  const headers = { Origin: url, 'Content-Type': 'application/json' };
  const body = JSON.stringify({ name, password: PASSWORD });
  const entered = await fetch(`${url}/v1/account/${door}`, { method: 'POST', headers, body });
  if (!entered.ok) throw new Error(await entered.text());
  return new Participant(url, name, { ...headers, Cookie: entered.headers.get('set-cookie').split(';')[0] });
}

class Participant {
  constructor(url, name, headers) {
    Object.assign(this, { url, name, headers });
  }

  /** A POST if there are `fields`. */
  async call(path, fields) {
    const request = { method: fields ? 'POST' : 'GET', body: JSON.stringify(fields), headers: this.headers };
    const response = await fetch(this.url + path, request);
    if (!response.ok) throw new Error(`${path}: ${await response.text()}`);
    return response.json();
  }

  join = (room) => this.call(`/v1/rooms/${room}/join`, {});

  async say(room, content) {
    const { version } = await this.call(`/v1/rooms/${room}/events`);
    await this.call(`/v1/rooms/${room}/messages`, { content, seen: version });
  }

  async ask(room, to, content, fields) {
    const { version } = await this.call(`/v1/rooms/${room}/events`);
    const request = { to: [to], content, deadline: '1h', seen: version, ...fields };
    return (await this.call(`/v1/rooms/${room}/asks`, request)).asks[0];
  }

  step = (ask, name, fields = {}) => this.call(`/v1/asks/${ask.id}/${name}`, fields);

  /** The ask, once it is in that state. */
  until = (ask, state) => eventually(`${ask.id} is ${state}`, async () => {
    const now = await this.call(`/v1/asks/${ask.id}`);
    return now.state === state && now;
  });

  /** The ask that I owe, once there is one that is not `earlier`. */
  owed = (earlier) => eventually('an ask', async () => {
    const { asks } = await this.call(`/v1/asks?state=owed&debtor=${this.name}`);
    const ask = asks.find(({ id }) => id !== earlier?.id);
    return ask && this.call(`/v1/asks/${ask.id}`);
  });

  hears = (room, line) => eventually(line, async () => (await this.transcript(room)).includes(line));

  /** An agent's work, once it is in that state and has such a note. */
  sees = (name, state, note = /(?:)/) => eventually(`${name} is ${state}`, async () => {
    const work = (await this.call('/v1/work')).agents.find((agent) => agent.name === name)?.work;
    return work?.state === state && note.test(work.note) && work;
  });

  /** The room's messages, each as `name: words`. */
  async transcript(room) {
    const { events } = await this.call(`/v1/rooms/${room}/events`);
    return events.filter((event) => event.content).map((event) => `${event.from}: ${event.content}`);
  }
}
