import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';

const onPath = ['chromium', 'chromium-browser']
  .flatMap((name) => process.env.PATH.split(delimiter).map((directory) => join(directory, name)))
  .find(existsSync);

/** The system's Chromium. No browser is ever downloaded. */
export const launchOptions = { executablePath: process.env.PLENUM_CHROMIUM ?? onPath };

if (!launchOptions.executablePath) throw new Error('Install Chromium, or name it in PLENUM_CHROMIUM.');
