// What this browser remembers. Storage may be full or forbidden; the page then merely forgets.

/** @typedef {'localStorage' | 'sessionStorage'} Area The second is one tab's alone. */

const PREFIX = 'plenum:';

/**
 * @template T
 * @param {string} key
 * @param {T} fallback
 * @param {Area} [area]
 * @returns {T}
 */
export function recall(key, fallback, area = 'localStorage') {
  try {
    return JSON.parse(window[area].getItem(PREFIX + key) ?? 'null') ?? fallback;
  } catch {
    return fallback;
  }
}

/**
 * @param {string} key
 * @param {unknown} value `undefined` forgets the key.
 * @param {Area} [area]
 */
export function remember(key, value, area = 'localStorage') {
  try {
    if (value === undefined) window[area].removeItem(PREFIX + key);
    else window[area].setItem(PREFIX + key, JSON.stringify(value));
  } catch {
    // See above.
  }
}

export function rememberedKeys() {
  try {
    return Object.keys(localStorage).filter((key) => key.startsWith(PREFIX)).map((key) => key.slice(PREFIX.length));
  } catch {
    return [];
  }
}

/** @param {(key: string) => void} watcher Gets each key that another tab changes. */
export const watchOtherTabs = (watcher) =>
  addEventListener('storage', ({ key }) => key?.startsWith(PREFIX) && watcher(key.slice(PREFIX.length)));
