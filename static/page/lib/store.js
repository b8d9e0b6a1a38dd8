import { useLayoutEffect, useState } from './preact.js';

/**
 * A value that can be watched.
 * @template T
 */
export class Store {
  /** @type {Set<(value: T) => void>} */
  #watchers = new Set();

  /** @param {T} value */
  constructor(value) {
    this.value = value;
  }

  /** Tells the watchers, even if the value is the same. @param {T} value */
  set(value) {
    this.value = value;
    for (const watcher of [...this.#watchers]) watcher(value);
  }

  /**
   * @param {(value: T) => void} watcher
   * @returns {() => void} Stops watching.
   */
  watch(watcher) {
    this.#watchers.add(watcher);
    return () => void this.#watchers.delete(watcher);
  }
}

/**
 * A store's value. The component renders again when it changes.
 * @template T
 * @param {Store<T>} store
 */
export function useStore(store) {
  const [, show] = useState({ value: store.value });
  const rendered = store.value;
  useLayoutEffect(() => {
    if (store.value !== rendered) show({ value: store.value });
    return store.watch((value) => show((shown) => (shown.value === value ? shown : { value })));
  }, [store]);
  return rendered;
}

/** Keeps why `work` failed, or that it did not. @param {Store<unknown>} store @param {Promise<unknown>} work */
export const noteFailure = (store, work) => work.then(() => store.set(undefined), (why) => store.set(why));
