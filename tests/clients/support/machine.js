// A user's machine, in a scratch directory: a home, a git checkout, and an environment with nothing of ours in it.

import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import * as fs from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { promisify } from 'node:util';

import { ScriptedModel } from './model.js';
import { Terminal, eventually } from './terminal.js';

const ROOT = resolve(import.meta.dirname, '../../..');
const CLIENTS = resolve(import.meta.dirname, '../node_modules/.bin');
const BUILT = join(process.env.CARGO_TARGET_DIR ?? 'target', 'debug/plenum');
export const PLENUM = resolve(ROOT, process.env.PLENUM_BIN ?? BUILT);

export class Machine {
  #directory = fs.realpathSync(fs.mkdtempSync(join(tmpdir(), 'plenum-clients-')));
  #models = [];
  #terminals = [];
  #log = '';
  home = join(this.#directory, 'home');
  project = join(this.#directory, 'shop');
  env = {
    HOME: this.home,
    // Codex refuses a home within the temporary directory.
    TMPDIR: join(this.#directory, 'tmp'),
    PATH: [CLIENTS, dirname(PLENUM), dirname(process.execPath), '/usr/bin', '/bin'].join(':'),
    LANG: 'C.UTF-8',
    SHELL: '/bin/sh',
  };

  /** It lasts as long as the test `t`, which shows its terminals and logs if it fails. */
  static async create(t) {
    const machine = new Machine();
    t.after(async () => {
      if (!t.passed) t.diagnostic(await machine.screens());
      machine.destroy();
    });
    for (const directory of [machine.home, machine.project, machine.env.TMPDIR]) fs.mkdirSync(directory);
    machine.write('.gitconfig', '[user]\nname = Dana\nemail = dana@example.com\n');
    await machine.run(['git', 'init', '--quiet']);
    await machine.run(['git', 'commit', '--quiet', '--allow-empty', '--message', 'Begin']);
    return machine;
  }

  /** `path` is from the home directory. */
  write(path, text) {
    fs.mkdirSync(dirname(resolve(this.home, path)), { recursive: true });
    fs.writeFileSync(resolve(this.home, path), text);
  }

  /** `path` is from the project. Undefined if there is no such file. */
  read(path) {
    const place = resolve(this.project, path);
    return fs.existsSync(place) ? fs.readFileSync(place, 'utf8') : undefined;
  }

  /** Starts a program that runs on, and returns once it has logged `ready`. */
  async start([program, ...words], ready) {
    const child = spawn(program, words, { cwd: this.project, env: this.env, stdio: ['ignore', 'ignore', 'pipe'] });
    let log = '';
    child.stderr.on('data', (chunk) => ((log += chunk), (this.#log += chunk)));
    const logs = (pattern) => eventually(`${pattern} is logged`, () => pattern.test(log));
    await logs(ready);
    return { logs, end: (signal) => (child.kill(signal), once(child, 'exit')) };
  }

  /** Gives what it printed. */
  async run([program, ...words], { cwd = this.project, input } = {}) {
    const running = promisify(execFile)(program, words, { cwd, env: this.env });
    running.child.stdin.end(input);
    return (await running).stdout;
  }

  /** Starts a model, and leads the client of one of `launchers` to it. */
  async install(launcher, projects = [this.project]) {
    const model = await ScriptedModel.start(launcher.api);
    this.#models.push(model);
    const { files, env } = launcher.configure(model.url, projects);
    for (const [path, text] of Object.entries(files)) this.write(path, text);
    Object.assign(this.env, env);
    return model;
  }

  async terminal(line, cwd = this.project) {
    const socket = join(this.#directory, `terminal-${this.#terminals.length}`);
    this.#terminals.push(await Terminal.open(line, { socket, cwd, env: this.env }));
    return this.#terminals.at(-1);
  }

  screens = async () => [...(await Promise.all(this.#terminals.map((each) => each.screen()))), this.#log].join('\n');

  /** All that was started here, daemons too, known by its home directory. */
  processes() {
    return fs.readdirSync('/proc').flatMap((pid) => {
      try {
        const [environment, words] = ['environ', 'cmdline'].map((file) => this.read(`/proc/${pid}/${file}`));
        const isOurs = environment.split('\0').includes(`HOME=${this.home}`);
        return isOurs ? [{ pid: Number(pid), command: words.replaceAll('\0', ' ') }] : [];
      } catch {
        return [];
      }
    });
  }

  destroy() {
    for (const { pid } of this.processes()) {
      try {
        process.kill(pid, 'SIGKILL');
      } catch {
        // It ended with its parent.
      }
    }
    for (const model of this.#models) model.stop();
    fs.rmSync(this.#directory, { recursive: true, force: true, maxRetries: 5 });
  }
}
