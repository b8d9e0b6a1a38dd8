// A machine on which `plenum team` has set up agents of one client, in a room with another agent and a human.

import { Machine } from './machine.js';

let teams = 0;

/** With `approves`, the human is asked for their permissions. */
export async function setUpTeam(t, hub, launcher, { size = 1, worktree = false, approves = false } = {}) {
  const number = ++teams;
  const machine = await Machine.create(t);
  const directories = [machine.project, ...(worktree ? [`${machine.project}-worktree`] : [])];
  if (worktree) await machine.run(['git', 'worktree', 'add', '--quiet', directories[1]]);
  const model = await machine.install(launcher, directories);

  const room = `room${number}`;
  const seats = ['ann', 'ben'].slice(0, size).map((name) => `${name}${number}:${launcher.name}`);
  const [peer, human] = [await hub.agent(`peer${number}`), await hub.human(`human${number}`)];
  const flags = ['--room', room, '--hub', hub.url, '--json', ...(approves ? ['--approver', human.name] : [])];
  const { members } = JSON.parse(await machine.run(['plenum', 'team', ...seats, ...flags]));
  for (const guest of [peer, human]) {
    await machine.run(['plenum', 'invite', room, guest.name, '--profile', members[0].name]);
    await guest.join(room);
  }

  let launches = 0;
  /** Runs the line that `team` printed for a member, until the client takes input. */
  async function launch(member = members[0], directory = machine.project) {
    const terminal = await machine.terminal([member.launch, ...launcher.terminalFlags].join(' '), directory);
    await launcher.getReady(terminal, ++launches === 1);
    return terminal;
  }
  return { machine, directories, model, room, members, me: members[0].name, peer, human, launch };
}
