// What this browser remembers. Storage may be full or forbidden; the page then merely forgets.

const PREFIX = 'plenum:';

/**
 * @template T
 * @param {string} key
 * @param {T} fallback
 * @returns {T}
 */
export function recall(key, fallback) {
  try {
    return JSON.parse(localStorage.getItem(PREFIX + key) ?? 'null') ?? fallback;
  } catch {
    return fallback;
  }
}

/**
 * @param {string} key
 * @param {unknown} value `undefined` forgets the key.
 */
export function remember(key, value) {
  try {
    if (value === undefined) localStorage.removeItem(PREFIX + key);
    else localStorage.setItem(PREFIX + key, JSON.stringify(value));
  } catch {
    // See above.
  }
}

/** @param {string} start @param {string} newStart */
export function moveKeysStarting(start, newStart) {
  try {
    for (const key of Object.keys(localStorage).filter((one) => one.startsWith(PREFIX + start))) {
      localStorage.setItem(PREFIX + newStart + key.slice((PREFIX + start).length), localStorage.getItem(key) ?? '');
      localStorage.removeItem(key);
    }
  } catch {
    // See above.
  }
}

/** @param {string} start */
export function forgetKeysStarting(start) {
  try {
    for (const key of Object.keys(localStorage)) if (key.startsWith(PREFIX + start)) localStorage.removeItem(key);
  } catch {
    // See above.
  }
}
