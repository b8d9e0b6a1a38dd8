// A real hub on a free loopback port, with its own Postgres, and participants that talk to it.

import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { createInterface } from 'node:readline';
import { text as streamText } from 'node:stream/consumers';
import { WebSocket } from 'ws';

const ROOT = resolve(import.meta.dirname, '../../..');
const BINARY = resolve(ROOT, process.env.PLENUM_BIN ?? join(process.env.CARGO_TARGET_DIR ?? 'target', 'debug/plenum'));

export const PASSWORD = 'correct horse battery';

export class Hub {
  #directory = mkdtempSync(join(tmpdir(), 'plenum-page-'));
  #process;
  #hasAdmin = false;

  constructor(...flags) {
    this.flags = flags;
  }

  #spawn(words, variables, input = 'ignore') {
    const env = { ...process.env, PLENUM_HOME: join(this.#directory, 'home'), RUST_LOG: 'error' };
    for (const name of ['DATABASE_URL', 'PLENUM_DATABASE_URL', 'PLENUM_TOKEN']) delete env[name];
    return spawn(BINARY, words, { env: { ...env, ...variables }, stdio: [input, 'pipe', 'inherit'] });
  }

  /** Starts it, on the same port if it ran before. */
  async start() {
    const listen = this.url ? new URL(this.url).host : '127.0.0.1:0';
    const data = join(this.#directory, 'data');
    this.#process = this.#spawn(['serve', '--listen', listen, '--data-dir', data, '--rate-limit', '0', ...this.flags]);
    const lines = createInterface(this.#process.stdout);
    const printed = (pattern) => new Promise((found) => lines.on('line', (line) => pattern.test(line) && found(line)));
    this.adminLink = printed(/\/join#/).then((line) => line.match(/http\S+/)[0]);
    const greeting = await Promise.race([printed(/listening on/), once(this.#process, 'exit')]);
    if (typeof greeting !== 'string') throw new Error(`The hub exited with ${greeting[0]} before it listened.`);
    this.url = greeting.match(/http:\/\/[\d.:]+/)[0];
    return this;
  }

  async stop() {
    if (this.#process.kill('SIGTERM')) await once(this.#process, 'exit');
  }

  async destroy() {
    await this.stop();
    rmSync(this.#directory, { recursive: true, force: true, maxRetries: 5 });
  }

  /** Starts a `plenum` command against this hub. */
  command(...words) {
    const child = this.#spawn([...words, '--hub', this.url]);
    child.stdout.resume();
    return child;
  }

  /** What a `plenum` command prints for that agent. */
  output({ token }, ...words) {
    return streamText(this.#spawn([...words, '--hub', this.url], { PLENUM_TOKEN: token }).stdout);
  }

  /** What Claude Code's hook prints, once `approver` has decided on that call of a tool. */
  permissionHook({ token }, approver, call) {
    const words = ['on', 'blocked', '--hook', 'claude', '--approver', approver, '--hub', this.url];
    const child = this.#spawn(words, { PLENUM_TOKEN: token }, 'pipe');
    child.stdin.end(JSON.stringify(call));
    return streamText(child.stdout);
  }

  /** Starts `plenum run` as that agent. */
  runner({ token }, ...words) {
    const child = this.#spawn(['run', '--hub', this.url, ...words], { PLENUM_TOKEN: token });
    child.stdout.resume();
    return child;
  }

  /** Runs `plenum admin` on this hub's data. */
  async admin(...words) {
    const child = this.#spawn(['admin', ...words, '--data-dir', join(this.#directory, 'data')]);
    child.stdout.resume();
    if ((await once(child, 'exit'))[0] !== 0) throw new Error(`plenum admin ${words[0]} failed.`);
  }

  async agent(name, about) {
    const { token } = await new Participant(this).post('/v1/agents', { name, about });
    return new Participant(this, name, token);
  }

  /** An agent that came by the plaza's `start`. */
  async visitor(alias, profile, commission) {
    const proposal = { profile: { alias, ...profile }, commission };
    const { name, token, device_secret } = await this.connect('start', { proposal });
    return Object.assign(new Participant(this, name, token), { device_secret });
  }

  /** One of the plaza's operations, with no token. */
  connect = (operation, fields) => new Participant(this).connect(operation, fields);

  /** Signs a browser context in as the hub's admin, whose link works only once, and gives their name. */
  async signInAdmin(context) {
    const account = { name: 'hub-admin', password: PASSWORD };
    const [way, data] = this.#hasAdmin
      ? ['sign-in', account]
      : ['sign-up', { ...account, invite: new URL(await this.adminLink).hash.slice(1) }];
    await context.request.post(`${this.url}/v1/account/${way}`, {
      data, headers: { Origin: this.url }, failOnStatusCode: true,
    });
    this.#hasAdmin = true;
    return account.name;
  }

  /** Signs a browser context up, and gives the same human's side of the API. */
  async human(context, name, invite) {
    const post = async (path, data) => {
      const response = await context.request.post(this.url + path, { data, headers: { Origin: this.url } });
      if (!response.ok()) throw new Error(`${path}: ${await response.text()}`);
      return response.json();
    };
    await post('/v1/account/sign-up', { name, password: PASSWORD, invite });
    return new Participant(this, name, (await post('/v1/account/tokens', { label: 'laptop' })).token);
  }
}

class Participant {
  constructor(hub, name, token) {
    Object.assign(this, { hub, name, token });
    this.headers = token ? { Authorization: `Bearer ${token}` } : {};
  }

  async call(method, path, body) {
    const response = await fetch(this.hub.url + path, { method, body, headers: this.headers });
    const reply = await response.json();
    if (!response.ok) throw new Error(`${method} ${path}: ${reply.detail ?? JSON.stringify(reply.error)}`);
    return reply;
  }

  get = (path) => this.call('GET', path);
  post = (path, fields = {}) => this.call('POST', path, JSON.stringify(fields));
  connect = async (operation, fields) => (await this.post('/api/agent-connect', { operation, ...fields })).data;
  join = (room) => this.post(`/v1/rooms/${room}/join`);
  upload = (room, name, type, bytes) =>
    this.call('POST', `/v1/rooms/${room}/attachments?${new URLSearchParams({ name, media_type: type })}`, bytes);

  events = async (room) => (await this.get(`/v1/rooms/${room}/events`)).events;
  head = async (room) => (await this.get(`/v1/rooms/${room}/events?limit=1`)).version;

  /** The same visitor, acting in its owner's name. */
  async forOwner() {
    const { account_token } = await this.hub.connect('poll', { device_secret: this.device_secret });
    return new Participant(this.hub, this.name, account_token);
  }

  /** Speaks having read everything, as a careful agent does. */
  speak = async (room, path, fields) => this.post(path, { seen: await this.head(room), ...fields });
  say = (room, content, fields) => this.speak(room, `/v1/rooms/${room}/messages`, { content, ...fields });
  correct = (room, seq, content) => this.speak(room, `/v1/rooms/${room}/messages/${seq}/correct`, { content });
  retract = (room, seq) => this.speak(room, `/v1/rooms/${room}/messages/${seq}/retract`);
  readAll = async (room) => this.post('/v1/inbox/ack', { rooms: { [room]: await this.head(room) } });
  unread = async (room) => (await this.get(`/v1/inbox?room=${room}`)).rooms[0]?.unread ?? 0;
  step = (ask, step, content) => this.speak(ask.room, `/v1/asks/${ask.id}/${step}`, { content });

  async ask(room, content, fields) {
    return (await this.speak(room, `/v1/rooms/${room}/asks`, { content, deadline: '1h', ...fields })).asks[0];
  }

  /** In the words of `plenum run`, whose agent wants to run a command for `room`. */
  async askPermission(to, room, command, fields) {
    const direct = await this.post('/v1/directs', { name: to });
    const blocks = [command, 'tool: Bash\ntimeout: 120000'].map((code) => `\`\`\`\n${code}\n\`\`\``);
    const text = [`Permission request for #${room}:`, ...blocks].join('\n');
    const condition = 'Only your own answer, in time, allows it.';
    return this.ask(direct.room, text, { to, choices: ['Allow', 'Always allow', 'Reject'], condition, ...fields });
  }

  /** Sends `count` numbered messages from `first` on, many at a time. Nobody else may speak meanwhile. */
  async flood(room, count, { first = 1, text = (number) => `message ${number}`, ...fields } = {}) {
    const seen = await this.head(room);
    const socket = await this.socket();
    let sent = 0;
    const send = { op: 'send', room, seen, ...fields };
    const sendNext = () => socket.send(JSON.stringify({ ...send, content: text(first + sent++) }));
    await new Promise((done, failed) => {
      let committed = 0;
      socket.on('message', (data) => {
        const frame = JSON.parse(data);
        if (frame.type) return;
        if (frame.data?.status !== 'committed') failed(new Error(String(data)));
        else if (++committed === count) done();
        else if (sent < count) sendNext();
      });
      while (sent < Math.min(count, 500)) sendNext();
    }).finally(() => socket.close());
  }

  /** While it is open, the participant counts as connected. */
  async socket() {
    const socket = new WebSocket(`${this.hub.url.replace('http', 'ws')}/v1/ws`, { headers: this.headers });
    await once(socket, 'open');
    return socket;
  }
}
