// A program in a terminal, by way of a tmux server of its own.

import { execFile } from 'node:child_process';
import { setTimeout as sleep } from 'node:timers/promises';
import { promisify } from 'node:util';

const PATIENCE_MS = 60_000;

/** Polls until `check` gives something. */
export async function eventually(what, check) {
  for (const deadline = Date.now() + PATIENCE_MS; Date.now() < deadline; await sleep(100)) {
    const found = await check();
    if (found) return found;
  }
  throw new Error(`It never happened that ${what}.`);
}

export class Terminal {
  #tmux;

  /** Runs `line` as a shell would. */
  static async open(line, { socket, cwd, env }) {
    const terminal = new Terminal();
    const tmux = (...words) => promisify(execFile)('tmux', ['-f', '/dev/null', '-S', socket, ...words], { cwd, env });
    terminal.#tmux = async (...words) => (await tmux(...words)).stdout;
    await tmux('new-session', '-d', '-x', '160', '-y', '60', `exec env ${line}`, ';', 'set', 'remain-on-exit', 'on');
    terminal.pid = Number(await terminal.#tmux('display-message', '-p', '#{pane_pid}'));
    return terminal;
  }

  screen = () => this.#tmux('capture-pane', '-p');
  shows = (pattern) => eventually(`the screen showed ${pattern}`, async () => pattern.test(await this.screen()));
  press = (key) => this.#tmux('send-keys', key);
  close = () => this.#tmux('kill-server');

  /** A dialog that has just opened drops the keys that come too soon. */
  pressUntil = (key, pattern) =>
    eventually(`the screen showed ${pattern}`, async () => {
      if (pattern.test(await this.screen())) return true;
      await this.press(key);
      await sleep(1000);
      return false;
    });

  async enter(words) {
    await this.#tmux('send-keys', '-l', words);
    await this.shows(new RegExp(words));
    // An Enter that comes at once is taken for part of a paste.
    await sleep(400);
    await this.press('Enter');
  }
}
