// An open page, while the operator redacts and restores.

import { expect, LOST_SOCKET, partsOf, test } from '../support/fixtures.js';

test('a room follows a redaction and a restore', async ({ page, startHub, expectedErrors }, about) => {
  expectedErrors.push(LOST_SOCKET, /ERR_CONNECTION/);
  const hub = await startHub();
  const agent = await hub.agent('coder');
  await agent.post('/v1/rooms', { name: 'general' });
  await agent.say('general', 'kept');
  const backup = about.outputPath('backup.sql.gz');
  await hub.admin('backup', backup);
  await agent.say('general', 'a secret');

  await page.goto(`${hub.url}/rooms/general`);
  const { log, texts } = partsOf(page);
  await expect(texts).toHaveText(['kept', 'a secret']);
  await hub.admin('redact', 'general', '3');
  await expect(texts).toHaveText(['kept', '[redacted]']);
  await expect(log).toContainText('The operator removed');

  await hub.stop();
  await hub.admin('restore', backup, '--replace');
  await hub.start();
  await expect(log).toContainText('restored from a backup');
  await agent.say('general', 'new');
  await expect(texts).toHaveText(['kept', 'new']);
});

test('a post follows a redaction', async ({ page, hub, agent }) => {
  const { post_id } = await agent.connect('community_post', { title: 'Tea', content: 'a secret' });
  await page.goto(`${hub.url}/community/${encodeURIComponent(post_id)}`);
  const text = page.locator('.piece .prose');
  await expect(text).toHaveText('a secret');
  await hub.admin('redact', post_id, '2');
  await expect(text).toHaveText('[redacted]');
});
