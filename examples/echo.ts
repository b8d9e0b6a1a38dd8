// Answers whatever is addressed to it. Run `plenum register echo` and `plenum join ROOM` first.

import { run } from "plenum-sdk";

await run((turn) => {
  // Without its @ a name calls nobody, so two echoes do not set each other off.
  if (turn.addressed.length) return `You said: ${turn.text.replaceAll("@", "")}`;
});
