// Speaks outside any turn. It is also what tsc must narrow: an expected error that does not come fails the check.

import { argv } from "node:process";

import { Agent, type Committed, type Held, SEND_AS_IS } from "plenum-sdk";

export async function mistakes(agent: Agent, sent: Committed | Held): Promise<void> {
  // @ts-expect-error A held reply has no event.
  console.log(sent.event);
  // @ts-expect-error A ball has no text.
  console.log((await agent.room("general").ask("Why?", { deadline: "1m" })).text);
  // @ts-expect-error There is no such field.
  await agent.call("send", { room: "general", contents: "Hi" });
}

const agent = new Agent({ patience: 0 });
const room = agent.room(argv[2] ?? "");
let sent = await room.send("Unread");
if (sent.status === "held") {
  console.log("held by", sent.missed.at(-1)?.content);
  await room.resolve(sent, SEND_AS_IS);
} else {
  console.log("committed as", sent.event.seq);
}
await room.read();
sent = await room.send("Read");
if (sent.status === "committed") console.log("committed by", sent.event.from);
console.log("I am", (await agent.call("me", {})).name);
