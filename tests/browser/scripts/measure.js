// Measures the page: its first load, typing under 200 messages a second, and paging through a long room.
// node scripts/measure.js [MESSAGES], where MESSAGES is the long room's length.

import { setTimeout as sleep } from 'node:timers/promises';
import { chromium } from '@playwright/test';
import { launchOptions } from '../support/browser.js';
import { Hub } from '../support/hub.js';

const PER_SECOND = 200;
const SECONDS = 20;
const LONG_ROOM = Number(process.argv[2] ?? 100_000);

/** Every tenth message has a block of code. */
const text = (number) =>
  `Step **${number}** is done: see \`src/ledger/writer.rs\` for the retry.` +
  (number % 10 ? '' : '\n```rust\nlet key = Key::for_order(order.id);\n```');

function spread(values) {
  const sorted = values.toSorted((one, other) => one - other);
  const at = (share) => Math.round(sorted[Math.floor((sorted.length - 1) * share)]);
  return `median ${at(0.5)} ms, p99 ${at(0.99)} ms, worst ${at(1)} ms (n = ${sorted.length})`;
}

async function firstLoad(page, agent) {
  await agent.say('live', 'Hello');
  const loaded = async (what, selector) => {
    await page.waitForSelector(selector);
    const sizes = await page.evaluate(() => performance.getEntries().map((entry) => entry.transferSize ?? 0));
    console.log(`${what}: ${Math.round(sizes.reduce((sum, bytes) => sum + bytes) / 1000)} KB`);
  };
  await page.goto('/rooms/live');
  await loaded('First load of a room', '.prose');
  await agent.say('live', text(10));
  await loaded('With the highlighter', '.hljs-keyword');
}

async function torrent(page, agent) {
  await page.evaluate(() => {
    window.measured = { frames: [], keys: [], delays: [] };
    let previous = performance.now();
    requestAnimationFrame(function frame() {
      window.measured.frames.push(performance.now() - previous);
      previous = performance.now();
      requestAnimationFrame(frame);
    });
    const afterPaint = (work) => requestAnimationFrame(() => setTimeout(work));
    addEventListener('keydown', ({ timeStamp }) => {
      afterPaint(() => window.measured.keys.push(performance.now() - timeStamp));
    });
    new MutationObserver((changes) => {
      const rows = changes.flatMap(({ addedNodes }) => [...addedNodes]).filter((row) => row.dataset?.seq);
      const times = rows.map((row) => Date.parse(row.querySelector('time').dateTime));
      afterPaint(() => window.measured.delays.push(...times.map((at) => Date.now() - at)));
    }).observe(document.querySelector('.rows'), { childList: true });
  });

  const devtools = await page.context().newCDPSession(page);
  await devtools.send('Performance.enable', { timeDomain: 'threadTicks' });

  // The typing is in a thread, as in the main line it would hold the sender.
  const typing = page.locator('.thread textarea').pressSequentially('x'.repeat(SECONDS * 6), { delay: 120 });
  const [socket, seen, start] = [await agent.socket(), await agent.head('live'), Date.now()];
  for (let sent = 0; sent < PER_SECOND * SECONDS; ) {
    socket.send(JSON.stringify({ op: 'send', room: 'live', seen, content: text(++sent) }));
    await sleep(Math.max(0, start + (sent * 1000) / PER_SECOND - Date.now()));
  }
  await page.waitForSelector(`[data-seq="${seen + PER_SECOND * SECONDS}"]`);
  const tookSecs = (Date.now() - start) / 1000;
  const { metrics } = await devtools.send('Performance.getMetrics');
  const busySecs = metrics.find(({ name }) => name === 'TaskDuration').value;
  await typing;
  socket.close();

  const { frames, keys, delays } = await page.evaluate(() => window.measured);
  console.log(`${PER_SECOND * SECONDS} messages were sent and shown in ${tookSecs.toFixed(1)} s`);
  console.log(`  the page's thread was busy for ${Math.round((100 * busySecs) / tookSecs)}% of that`);
  console.log(`  key to paint: ${spread(keys)}\n  commit to paint: ${spread(delays)}\n  frames: ${spread(frames)}`);
}

async function longRoom(page, agent) {
  await agent.post('/v1/rooms', { name: 'long' });
  await agent.flood('long', LONG_ROOM);
  const start = Date.now();
  await page.goto('/rooms/long');
  await page.waitForSelector(`[data-seq="${LONG_ROOM + 1}"]`);
  console.log(`A room of ${LONG_ROOM} messages opened in ${Date.now() - start} ms`);

  const { pages, met, mostRows, mostElements } = await page.locator('.log').evaluate(async (log) => {
    const seqs = () => [...log.querySelectorAll('[data-seq]')].map((row) => Number(row.dataset.seq));
    const result = { pages: [], met: new Set(seqs()), mostRows: 0, mostElements: 0 };
    while (!result.met.has(1)) {
      const [[first], began] = [seqs(), performance.now()];
      log.scrollTop = 0;
      while (seqs()[0] === first) await new Promise(requestAnimationFrame);
      result.pages.push(performance.now() - began);
      for (const seq of seqs()) result.met.add(seq);
      result.mostRows = Math.max(result.mostRows, seqs().length);
      result.mostElements = Math.max(result.mostElements, document.querySelectorAll('*').length);
    }
    return { ...result, met: result.met.size };
  });
  const devtools = await page.context().newCDPSession(page);
  await devtools.send('HeapProfiler.collectGarbage');
  const heapMb = Math.round((await devtools.send('Runtime.getHeapUsage')).usedSize / 1e6);
  console.log(`  scrolled back through ${met} events; each page: ${spread(pages)}`);
  console.log(`  at most ${mostRows} rows and ${mostElements} elements; heap at the end ${heapMb} MB`);
}

const hub = await new Hub('--sign-up').start();
const browser = await chromium.launch(launchOptions);
try {
  const page = await browser.newPage({ baseURL: hub.url, viewport: { width: 1360, height: 860 } });
  page.on('pageerror', console.error);
  const agent = await hub.agent('coder');
  await agent.post('/v1/rooms', { name: 'live' });
  await (await hub.human(page.context(), 'maintainer')).join('live');
  await firstLoad(page, agent);
  await page.goto('/rooms/live?thread=3');
  await page.waitForSelector('.thread .prose');
  await torrent(page, agent);
  await longRoom(page, agent);
} finally {
  await browser.close();
  await hub.destroy();
}
