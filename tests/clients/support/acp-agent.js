// An agent on the official TypeScript SDK, which does what the last words in its prompt say.
// It writes each request to `requests.jsonl`. The file `restores` says whether it can `resume` or `load` a session.

import { execSync, spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { EventEmitter, once } from 'node:events';
import { appendFileSync, existsSync, readFileSync, writeFileSync } from 'node:fs';
import { Readable, Writable } from 'node:stream';
import { setTimeout as sleep } from 'node:timers/promises';

import { agent, ndJsonStream } from '@agentclientprotocol/sdk';

const OPTIONS = [
  { optionId: 'yes', name: 'Allow', kind: 'allow_once' },
  { optionId: 'no', name: 'Reject', kind: 'reject_once' },
];
const MODES = { currentModeId: 'bold', availableModes: ['bold', 'careful'].map((id) => ({ id, name: id })) };
const read = (file) => (existsSync(file) ? readFileSync(file, 'utf8') : '');
const chunk = (text) => ({ sessionUpdate: 'agent_message_chunk', content: { type: 'text', text } });
const cancels = new EventEmitter();

const deeds = {
  remember: ({ sessionId }, words) => (writeFileSync(sessionId, words), 'Noted'),
  recall: ({ sessionId }) => read(sessionId) || 'I forget',
  async dawdle() {
    while (!existsSync('go')) await sleep(20);
    return 'At last';
  },
  async run({ sessionId, client, update }, command) {
    await update(chunk('Let me see.'));
    await update({ sessionUpdate: 'tool_call', toolCallId: 'call', title: 'Shell', rawInput: { command } });
    const request = { sessionId, toolCall: { toolCallId: 'call' }, options: OPTIONS };
    const { outcome } = await client.request('session/request_permission', request);
    return outcome.optionId === 'yes' ? (execSync(command), 'Ran it') : 'Denied';
  },
  async build({ update }, manner) {
    await update({ sessionUpdate: 'plan', entries: [{ content: 'Compile', priority: 'high', status: 'in_progress' }] });
    await update({ sessionUpdate: 'usage_update', used: 12000, size: 200000, cost: { amount: 0.5, currency: 'USD' } });
    await update({ sessionUpdate: 'tool_call', toolCallId: 'call', title: 'make secret', kind: 'execute' });
    spawn('sleep', ['600'], { detached: true, stdio: 'ignore' });
    await (manner === 'deafly' ? sleep(600_000) : once(cancels, 'cancel'));
  },
  async crash({ update }, manner) {
    await update(chunk('Half a thought'));
    if (manner === 'once' && existsSync('crashed')) return ', and the rest';
    writeFileSync('crashed', '');
    process.exit(3);
  },
  babble() {
    process.stdout.write('Loading...\n[1]\n{"jsonrpc":"2.0","method":"session/update","params":{"update":7}}\n');
    return 'Still here';
  },
  corrupt: () => (process.stdout.write(Buffer.from([0xff, 0xfe, 10])), sleep(600_000)),
  flood: () => 'x'.repeat(300_000),
  refuse() {
    throw new Error('hunter2');
  },
};

const handlers = {
  initialize() {
    const sessionCapabilities = read('restores') === 'resume' ? { resume: {} } : {};
    return { protocolVersion: 1, agentCapabilities: { loadSession: read('restores') === 'load', sessionCapabilities } };
  },
  'session/new': () => ({ sessionId: `session-${randomUUID()}`, modes: MODES }),
  'session/resume': () => ({}),
  async 'session/load'({ sessionId }, client) {
    await client.notify('session/update', { sessionId, update: chunk('Replayed. ') });
    return {};
  },
  'session/set_mode': () => ({}),
  async 'session/prompt'({ sessionId, prompt: [{ text }] }, client) {
    const update = (news) => client.notify('session/update', { sessionId, update: news });
    const [, deed, words] = [...text.matchAll(/^> (\w+) ?(.*)$/gm)].at(-1) ?? [];
    const otherwise = () => (text.includes('was held') ? 'SEND_AS_IS' : 'Understood');
    const reply = await (deeds[deed] ?? otherwise)({ sessionId, client, update }, words);
    if (reply) await update(chunk(reply));
    return { stopReason: reply ? 'end_turn' : 'cancelled' };
  },
};

const record = (method, params) => appendFileSync('requests.jsonl', `${JSON.stringify({ method, ...params })}\n`);
const app = agent({ name: 'scripted' }).onNotification('session/cancel', ({ params }) => {
  record('session/cancel', params);
  cancels.emit('cancel');
});
for (const [method, handle] of Object.entries(handlers)) {
  app.onRequest(method, ({ params, client }) => (record(method, params), handle(params, client)));
}
process.stdin.on('end', () => process.exit());
app.connect(ndJsonStream(Writable.toWeb(process.stdout), Readable.toWeb(process.stdin)));
