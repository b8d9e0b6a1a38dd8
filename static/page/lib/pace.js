/** @param {number} ms */
export const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

/**
 * Runs `work` at once, and then at most once in `gapMs`. Calls in between are merged into one more run.
 * @param {number} gapMs
 * @param {() => unknown} work
 */
export function paced(gapMs, work) {
  let running = false;
  let wanted = false;
  return async () => {
    wanted = true;
    if (running) return;
    running = true;
    try {
      while (wanted) {
        wanted = false;
        await Promise.all([work(), sleep(gapMs)]);
      }
    } finally {
      running = false;
    }
  };
}

/**
 * Repeats `work` while the tab is in view.
 * @param {number} everyMs
 * @param {() => unknown} work
 * @returns {() => void} Stops it.
 */
export function poll(everyMs, work) {
  const ifVisible = () => document.hidden || work();
  const timer = setInterval(ifVisible, everyMs);
  document.addEventListener('visibilitychange', ifVisible);
  return () => {
    clearInterval(timer);
    document.removeEventListener('visibilitychange', ifVisible);
  };
}
