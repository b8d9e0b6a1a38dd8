import { browserName, launchOptions } from './support/browser.js';

export default {
  testDir: 'specs',
  // Each has a hub of its own. While one waits for a deadline or a poll, the other has the cores.
  workers: 2,
  forbidOnly: true,
  reporter: 'list',
  // Bounds on waiting, not measures of speed.
  timeout: 120_000,
  expect: { timeout: 20_000 },
  use: { browserName, launchOptions, locale: 'en', viewport: { width: 1360, height: 860 }, actionTimeout: 20_000 },
};
