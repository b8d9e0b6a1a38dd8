// A real ntfy server on loopback, and a phone that is subscribed to it.

import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createServer } from 'node:net';

import { eventually } from './terminal.js';

export async function freeAddress() {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const address = `127.0.0.1:${server.address().port}`;
  await once(server.close(), 'close');
  return address;
}

/** It lasts as long as the test `t`. Gives its address. */
export async function startNtfy(t) {
  const address = await freeAddress();
  const flags = ['--listen-http', address, '--visitor-request-limit-exempt-hosts', '127.0.0.1'];
  const server = spawn('ntfy', ['serve', '--config', '/dev/null', ...flags], { stdio: 'ignore' });
  t.after(() => server.kill('SIGKILL'));
  await eventually('ntfy listens', () => fetch(`http://${address}/v1/health`).catch(() => false));
  return `http://${address}`;
}

export class Phone {
  /** `url` is the topic's, as the set-up shows it. */
  constructor(url) {
    this.url = url;
  }

  /** All so far, but for the set-up's own. */
  async notices() {
    const lines = (await (await fetch(`${this.url}/json?poll=1&since=all`)).text()).trim().split('\n');
    return lines.slice(1).map((line) => JSON.parse(line));
  }

  shows = (pattern) => eventually(`the phone shows ${pattern}`, async () => {
    return (await this.notices()).find(({ title, message }) => pattern.test(`${title}\n${message}`));
  });

  /** Does what the app does for an `http` action. */
  async tap(notice, label) {
    const { url, method = 'POST', body } = notice.actions.find((action) => action.label === label);
    const reply = await fetch(url, { method, body });
    if (!reply.ok) throw new Error(await reply.text());
  }
}
