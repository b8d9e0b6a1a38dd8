// As counters.py.

import { argv } from "node:process";

import { run, type Turn } from "plenum-sdk";

function count(turn: Turn): string | undefined {
  const number = Number(turn.events.at(-1)?.content) + 1;
  return number <= 100 ? String(number) : undefined;
}

await Promise.all(argv.slice(2).map((token) => run(count, { token })));
