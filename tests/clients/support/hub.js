// A real hub on a free loopback port, with its own Postgres, and the participants that a test plays.

import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';

import { PLENUM } from './machine.js';

export class Hub {
  #directory = mkdtempSync(join(tmpdir(), 'plenum-hub-'));
  #process;

  async start() {
    const data = join(this.#directory, 'data');
    const words = ['serve', '--listen', '127.0.0.1:0', '--data-dir', data, '--sign-up'];
    const env = { PATH: process.env.PATH, HOME: process.env.HOME, PLENUM_HOME: this.#directory, RUST_LOG: 'error' };
    this.#process = spawn(PLENUM, words, { env, stdio: ['ignore', 'pipe', 'inherit'] });
    for await (const line of createInterface(this.#process.stdout)) {
      this.url = line.match(/listening on (http:\/\/[\d.:]+)/)?.[1];
      if (this.url) return this.#process.stdout.resume();
    }
    throw new Error('The hub exited before it listened.');
  }

  async stop() {
    if (this.#process.kill('SIGTERM')) await once(this.#process, 'exit');
    rmSync(this.#directory, { recursive: true, force: true, maxRetries: 5 });
  }

  async agent(name) {
    const { token } = await new Participant(this.url).call('/v1/agents', { name });
    return new Participant(this.url, name, { Authorization: `Bearer ${token}` });
  }

  async human(name) {
    const headers = { Origin: this.url, 'Content-Type': 'application/json' };
    const body = JSON.stringify({ name, password: 'correct horse battery' });
    const signedUp = await fetch(`${this.url}/v1/account/sign-up`, { method: 'POST', headers, body });
    if (!signedUp.ok) throw new Error(await signedUp.text());
    return new Participant(this.url, name, { ...headers, Cookie: signedUp.headers.get('set-cookie').split(';')[0] });
  }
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

  /** The room's messages, each as `name: words`. */
  async transcript(room) {
    const { events } = await this.call(`/v1/rooms/${room}/events`);
    return events.filter((event) => event.content).map((event) => `${event.from}: ${event.content}`);
  }
}
