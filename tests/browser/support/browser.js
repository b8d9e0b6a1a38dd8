import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';

const BROWSERS = {
  // The shell has no window to draw, and takes a third less time.
  chromium: { programs: ['chromium-headless-shell', 'chromium', 'chromium-browser'], setting: 'PLENUM_CHROMIUM' },
  // A stock Firefox is driven over WebDriver BiDi.
  firefox: { programs: ['firefox', 'firefox-esr'], setting: 'PLENUM_FIREFOX', channel: 'moz-firefox' },
};

export const browserName = process.env.PLENUM_BROWSER ?? 'chromium';
if (!Object.hasOwn(BROWSERS, browserName)) throw new Error('PLENUM_BROWSER is chromium or firefox.');

const { programs, setting, channel } = BROWSERS[browserName];
const onPath = programs
  .flatMap((name) => process.env.PATH.split(delimiter).map((directory) => join(directory, name)))
  .find(existsSync);

/** The system's browser. None is ever downloaded. */
export const launchOptions = { executablePath: process.env[setting] ?? onPath, channel };

if (!launchOptions.executablePath) throw new Error(`Install ${browserName}, or name it in ${setting}.`);
