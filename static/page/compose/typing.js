// Tells the hub that a human is typing in a line, which holds agents' sends there.

import { ignoreProblem, path, post } from '../lib/api.js';
import { useEffect, useMemo } from '../lib/preact.js';

const REPEAT_MS = 2000;

/** @param {string} room @param {number} thread */
function typingIn(room, thread) {
  let toldAt = 0;
  // One after another, so that a late "typing" cannot undo a "stop".
  let queue = Promise.resolve();

  /** @param {true} [stop] */
  function tell(stop) {
    const fields = { thread: thread || undefined, stop };
    queue = queue.then(() => post(path`/v1/rooms/${room}/typing`, fields)).catch(ignoreProblem);
  }

  return {
    keystroke() {
      if (Date.now() - toldAt < REPEAT_MS) return;
      toldAt = Date.now();
      tell();
    },
    stop() {
      if (toldAt) tell(true);
      toldAt = 0;
    },
  };
}

/** @param {string} room @param {number} thread */
export function useTyping(room, thread) {
  const typing = useMemo(() => typingIn(room, thread), [room, thread]);
  useEffect(() => typing.stop, [typing]);
  return typing;
}
