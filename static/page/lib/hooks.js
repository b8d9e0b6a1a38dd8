import { Problem } from './api.js';
import { paced, poll } from './pace.js';
import { useEffect, useLayoutEffect, useMemo, useRef, useState } from './preact.js';
import { connection } from './socket.js';

const RELOAD_GAP_MS = 250;

/**
 * Loads a value, and again when `inputs` change, when the connection returns, and on `reload`. Loads never overlap,
 * and a passing failure keeps the last value.
 * @template T
 * @param {() => Promise<T>} load
 * @param {unknown[]} inputs
 * @param {{everyMs?: number, once?: boolean}} [options] With `once`, a value that has come is kept.
 * @returns {{value?: T, error?: unknown, reload: () => void}}
 */
export function useLoad(load, inputs, { everyMs, once } = {}) {
  const [, setLoads] = useState(0);
  const loader = useMemo(() => {
    const state = {
      value: /** @type {T | undefined} */ (undefined),
      error: /** @type {unknown} */ (undefined),
      wanted: true,
      reload: paced(RELOAD_GAP_MS, async () => {
        // A reload may have waited for its turn while the view went away.
        if (!state.wanted || (once && state.value)) return;
        try {
          state.value = await load();
          state.error = undefined;
        } catch (error) {
          if (!(error instanceof Problem && error.passing)) state.value = undefined;
          state.error = error;
        }
        setLoads((loads) => loads + 1);
      }),
    };
    return state;
  }, inputs);

  useLayoutEffect(() => {
    loader.reload();
    const unwatch = connection.watch((state) => state === 'live' && loader.reload());
    return () => {
      loader.wanted = false;
      unwatch();
    };
  }, [loader]);
  useEffect(() => (everyMs ? poll(everyMs, loader.reload) : undefined), [loader, everyMs]);
  return loader;
}

/** Runs one piece of work at a time, and keeps its failure to be shown. */
export function useTask() {
  const running = useRef(false);
  const [state, setState] = useState({ busy: false, error: /** @type {unknown} */ (undefined) });

  /** @param {() => Promise<unknown>} work */
  async function run(work) {
    if (running.current) return;
    running.current = true;
    setState({ busy: true, error: undefined });
    const error = await work().then(() => undefined, (failure) => failure);
    running.current = false;
    setState({ busy: false, error });
  }
  return { ...state, run };
}

/** @param {string} query A media query. */
export function useMedia(query) {
  const media = useMemo(() => matchMedia(query), [query]);
  const [matches, setMatches] = useState(media.matches);
  useEffect(() => {
    media.onchange = () => setMatches(media.matches);
    return () => void (media.onchange = null);
  }, [media]);
  return matches;
}
