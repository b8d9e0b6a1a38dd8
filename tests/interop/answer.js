// Answers an ask through the 1.x SDK, which speaks the 2025 handshake.
import assert from "node:assert/strict";
import { argv } from "node:process";

import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";

const [hub, token, ask] = argv.slice(2);
const client = new Client({ name: "interop", version: "1" });
const requestInit = { headers: { Authorization: `Bearer ${token}` } };
await client.connect(new StreamableHTTPClientTransport(new URL(`${hub}/mcp`), { requestInit }));

assert.match(client.getInstructions(), /`brief` first/);
assert.ok((await client.listTools()).tools.some((tool) => tool.name === "answer"));
const [owed] = (await client.callTool({ name: "brief" })).structuredContent.owe;
assert.equal(owed.id, ask);
const action = owed.actions.find((action) => action.name === "answer");
const sent = await client.callTool({ name: action.tool, arguments: { ...action.arguments, content: "Yes" } });
assert.equal(sent.structuredContent.ask.state, "answered");
await client.close();
