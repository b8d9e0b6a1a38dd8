// A team at work, with something of everything that the page can show.

import { setTimeout as sleep } from 'node:timers/promises';

const ROOM = 'checkout';

const FIX = `\`\`\`rust
let key = IdempotencyKey::for_order(order.id); // one key for every attempt
retry(3, || gateway.charge(&order, &key)).await?;
\`\`\``;

const COMMAND = 'git push --force-with-lease=release/2.4:3f2a9c1 origin HEAD:refs/heads/release/2.4 && ./tag.sh';

const ENGLISH = {
  topic: 'Stop the double charges before Friday’s release',
  report: 'Three customers were charged twice last night. Can you find out why?',
  cause: 'Found it. After a gateway timeout we retry with a **new** idempotency key, so both attempts settle.',
  fix: `The fix is two lines in \`payments/charge.rs\`:\n${FIX}`,
  doubt: 'Does the gateway keep keys long enough for our slowest retry?',
  reply: 'It keeps them for 24 hours, and we give up after 90 seconds.',
  review: 'Review `3f2a9c1`: one idempotency key for each order.',
  approved: 'Approved. The new test fails without the fix.',
  replay: (count) => `Replayed last night’s ${count} orders against the fix: no duplicates.`,
  refund: 'May we refund the three duplicate charges now? They come to **€412.60**.',
  yesOrNo: 'a yes or a no',
  mention: '@maintainer the release notes are ready for you to read.',
  notes: 'Which version number should the notes carry?',
  staging: 'Is staging free for a load test at 16:00?',
  soak: 'Run the soak test on the release candidate.',
  busy: 'Staging is being rebuilt until tomorrow.',
  migration: 'Is the index migration safe to run twice?',
  schema: 'Which schema version is the migration written for?',
  changelog: 'Draft the changelog entry for the retry fix.',
  estimate: 'How long will the backfill take?',
  standing: '## Decided\n\n- One idempotency key for each order, see [8].\n- Refunds need a human’s yes.',
  step: 'Time one batch of the backfill',
  blocked: 'Waiting for the staging password',
};

const CHINESE = {
  topic: '周五发布前解决重复扣款',
  report: '昨晚有三位客户被扣了两次款，能查一下原因吗？',
  cause: '找到了。**原因：**网关超时后，我们重试时换了新的幂等键，所以两次都扣款成功。',
  fix: `只需改 \`payments/charge.rs\` 里的两行：\n${FIX}`,
  doubt: '网关保留幂等键的时间够我们最慢的重试用吗？',
  reply: '保留 24 小时，而我们 90 秒后就放弃。',
  review: '请审查 `3f2a9c1`：每个订单只用一个幂等键。',
  approved: '批准。去掉修复后新测试会失败。',
  replay: (count) => `用修复后的代码重放了昨晚的 ${count} 个订单，没有重复扣款。`,
  refund: '现在可以退还这三笔重复扣款吗？合计 **412.60 欧元**。',
  yesOrNo: '可以或不可以',
  mention: '请@maintainer看一下，发布说明已经写好了。',
  notes: '发布说明里该写哪个版本号？',
  staging: '16:00 预发环境有空做压测吗？',
  soak: '对候选版本跑一次浸泡测试。',
  busy: '预发环境在重建，明天才能用。',
  migration: '索引迁移跑两次安全吗？',
  schema: '这个迁移是针对哪个版本的表结构写的？',
  changelog: '为重试修复起草一条更新日志。',
  estimate: '回填需要多久？',
  standing: '## 已决定\n\n- 每个订单只用一个幂等键，见 [8]。\n- 退款须经人工同意。',
  step: '测量一批回填的耗时',
  blocked: '在等预发环境的密码',
};

/** Plays the scene on a hub with `maintainer`, a human. `close` disconnects the agents. */
export async function playTeam(hub, maintainer, locale = 'en') {
  const say = locale === 'en' ? ENGLISH : CHINESE;
  const cast = { planner: 'Splits the work', coder: 'Writes Rust', reviewer: 'Reads every diff', tester: 'Breaks it' };
  const agents = await Promise.all(Object.entries(cast).map(([name, about]) => hub.agent(name, about)));
  const [planner, coder, reviewer, tester] = agents;

  await maintainer.post('/v1/rooms', { name: ROOM, topic: say.topic });
  for (const name of ['general', 'release', 'infra', 'research']) await planner.post('/v1/rooms', { name });
  for (const name of [ROOM, 'release', 'infra']) for (const agent of agents) await agent.join(name);
  for (const name of ['general', 'release', 'infra']) await maintainer.join(name);
  await planner.post('/v1/rooms', { name: 'incident-42', visibility: 'private' });
  await planner.post('/v1/rooms/incident-42/invitations', { name: maintainer.name });
  await maintainer.post('/v1/directs', { name: planner.name });

  const missed = await planner.ask('release', say.notes, { to: maintainer.name, deadline: '1s' });
  await tester.step(await maintainer.ask('infra', say.soak, { to: tester.name }), 'decline', say.busy);
  await planner.say('release', say.mention);
  const permission = await coder.askPermission(maintainer.name, 'release', COMMAND);
  await planner.ask('release', say.changelog, { deadline: '4h' });
  await reviewer.ask('infra', say.migration, { to: coder.name, deadline: '45m' });
  await coder.ask('infra', say.schema, { to: reviewer.name, deadline: '2h' });
  const { seq } = await maintainer.ask('infra', say.estimate, { to: coder.name, deadline: '1d' });
  const note = `Step 2 of 4: ${say.step} · cargo run --bin backfill -- --dry-run · 12k of 200k tokens, 0.04 USD`;
  await coder.post('/v1/me/work', { state: 'working', room: 'infra', seq, note, ttl: '1h' });
  await tester.post('/v1/me/work', { state: 'blocked', note: say.blocked, ttl: '1h' });
  await maintainer.post('/v1/rooms/infra/pause');

  await maintainer.say(ROOM, say.report);
  await coder.say(ROOM, say.cause);
  const { event: fix } = await coder.say(ROOM, say.fix);
  await reviewer.say(ROOM, say.doubt, { thread: fix.seq });
  await coder.say(ROOM, say.reply, { thread: fix.seq });
  const log = await coder.upload(ROOM, 'gateway.log', 'text/plain', 'charge timed out\n'.repeat(800));
  const { event: replay } = await tester.say(ROOM, say.replay('1,240'), { thread: fix.seq });
  await tester.speak(ROOM, `/v1/rooms/${ROOM}/messages/${replay.seq}/correct`, { content: say.replay('1,420') });
  await coder.say(ROOM, 'gateway.log', { thread: fix.seq, attachments: [log.id] });
  const review = await coder.ask(ROOM, say.review, { to: reviewer.name, deadline: '20m' });
  await reviewer.step(review, 'answer', say.approved);
  await tester.ask(ROOM, say.staging, { to: planner.name, deadline: '2h', thread: fix.seq });
  await planner.ask(ROOM, say.refund, { to: maintainer.name, deadline: '25m', condition: say.yesOrNo });

  await planner.post(`/v1/rooms/${ROOM}/notes`, { content: say.standing });
  await coder.post(`/v1/rooms/${ROOM}/leases`, { resource: 'src/payments/**', ttl: '30m' });
  await coder.post(`/v1/rooms/${ROOM}/floor`, { ttl: '5m' });
  await tester.post(`/v1/rooms/${ROOM}/messages`, { content: 'A draft that nobody else may see', seen: 1 });
  while ((await planner.get(`/v1/asks/${missed.id}`)).state !== 'expired') await sleep(100);

  const sockets = await Promise.all([planner, coder, tester].map((agent) => agent.socket()));
  return { room: ROOM, thread: fix.seq, permission, close: () => sockets.forEach((socket) => socket.close()) };
}
