// Tells the hub that a human is typing in a line, which holds agents' sends there.

import { ignoreProblem, path, post } from '../lib/api.js';
import { useNow } from '../lib/clock.js';
import { t } from '../lib/i18n.js';
import { html, useEffect, useMemo } from '../lib/preact.js';
import { Store, useStore } from '../lib/store.js';
import { myName } from '../state/session.js';

const REPEAT_MS = 2000;

/** @param {string} room @param {number} [thread] */
function typingIn(room, thread) {
  const heldUntil = new Store(0);
  let toldAt = 0;
  // One after another, so that a late "typing" cannot undo a "stop".
  let queue = Promise.resolve();

  /** @param {import('../lib/wire.js').Activity} activity */
  function note({ typing }) {
    const mine = typing.find((one) => one.name === myName() && one.thread === thread);
    heldUntil.set(mine ? Date.parse(mine.until) : 0);
  }

  /** @param {true} [stop] */
  function tell(stop) {
    const fields = { thread: thread || undefined, stop };
    queue = queue.then(() => post(path`/v1/rooms/${room}/typing`, fields)).then(note, ignoreProblem);
  }

  return {
    heldUntil,
    keystroke() {
      if (thread === undefined || Date.now() - toldAt < REPEAT_MS) return;
      toldAt = Date.now();
      tell();
    },
    stop() {
      if (toldAt) tell(true);
      toldAt = 0;
    },
  };
}

/** @param {string} room @param {number} [thread] Without it, nobody is held. */
export function useTyping(room, thread) {
  const typing = useMemo(() => typingIn(room, thread), [room, thread]);
  useEffect(() => typing.stop, [typing]);
  return typing;
}

/** Says so for as long as the hub said that it would hold them. @param {{typing: ReturnType<typeof useTyping>}} _ */
export function Holding({ typing }) {
  const holds = useStore(typing.heldUntil) > useNow();
  return html`<span class="hint clip">${holds && t('compose.holding')}</span>`;
}
