// The hub's time, which deadlines are set in.

import { Store, useStore } from './store.js';

/** The `Date` header has whole seconds, so a smaller difference means nothing. */
const LEAST_SKEW_MS = 5000;

let skewMs = 0;

export const now = () => Date.now() + skewMs;

/** @param {string | null} dateHeader */
export function setHubTime(dateHeader) {
  const differenceMs = Date.parse(dateHeader ?? '') - Date.now();
  skewMs = Math.abs(differenceMs) > LEAST_SKEW_MS ? differenceMs : 0;
}

const seconds = new Store(0);
setInterval(() => seconds.set(seconds.value + 1), 1000);

/** The time. The component renders again each second. */
export function useNow() {
  useStore(seconds);
  return now();
}
