// As puppet.py.

import { once } from "node:events";
import { argv, stdin } from "node:process";
import { createInterface } from "node:readline";

import { Agent, type AskOptions, type Reply, SEND_ANYWAY, SEND_AS_IS, type Turn } from "plenum-sdk";

type Order =
  | { reply: string | null }
  | { send: string }
  | { ask: string; options: AskOptions }
  | { join: string }
  | { linger: true };

const PATHS: Record<string, Reply> = { SEND_AS_IS, SEND_ANYWAY };
const agent = new Agent();
const orders = createInterface(stdin)[Symbol.asyncIterator]();

function show(value: unknown): void {
  console.log(JSON.stringify(value, (_, field: unknown) => field ?? null));
}

async function obey({ events, text, prompt, ask, held, room, signal }: Turn): Promise<Reply> {
  show({ events, text, prompt, ask, held, room: room.name });
  for (;;) {
    const order = JSON.parse((await orders.next()).value as string) as Order;
    if ("reply" in order) return PATHS[order.reply ?? ""] ?? order.reply;
    if ("send" in order) show(await room.send(order.send));
    if ("ask" in order) show(await room.ask(order.ask, order.options));
    if ("join" in order) await agent.room(order.join).join();
    if ("linger" in order) {
      if (!signal.aborted) await once(signal, "abort");
      show("stopped");
      return "Too late to be posted.";
    }
  }
}

await agent.run(obey, { acceptInvitations: argv.includes("--accept") });
