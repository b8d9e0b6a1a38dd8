// A link may name a message by its number alone, a reply without its thread, or a correction as if it began one.

import { readOne } from '../lib/api.js';
import { explain } from '../lib/explain.js';
import { t } from '../lib/i18n.js';
import { useEffect } from '../lib/preact.js';
import { go, roomHref } from '../lib/router.js';
import { toast } from '../ui/toast.js';
import { amends } from './digest.js';

/** @typedef {{seq?: number, at?: number, thread?: number}} Place */

/** @param {URL} address @returns {Place} */
export function placeIn({ searchParams }) {
  const numbers = ['seq', 'at', 'thread'].map((name) => [name, Number(searchParams.get(name))]);
  return Object.fromEntries(numbers.filter(([, seq]) => Number.isSafeInteger(seq) && Number(seq) > 0));
}

/** @param {string} room @param {number} sought @param {Place} given @returns {Promise<Place | undefined>} */
async function locate(room, sought, { at, thread }) {
  let event = await readOne(room, sought);
  if (event && (event.thread || sought !== thread)) return { thread: event.thread, at: sought };
  while (event?.of && amends(event)) event = await readOne(room, event.of);
  return event && { thread: event.seq, at: at && event.seq };
}

/** Goes on to where what the address names really is. @param {string} room @param {URL} address */
export function useTruePlace(room, address) {
  useEffect(() => {
    const given = placeIn(address);
    const sought = given.seq ?? given.at ?? given.thread;
    if (!sought) return undefined;
    let wanted = true;
    /** @param {Place | undefined} place @param {string} [remark] */
    function arrive(place, remark) {
      if (wanted && roomHref(room, place) !== roomHref(room, given)) go(roomHref(room, place), { replace: true });
      if (wanted && remark) toast(remark);
    }
    locate(room, sought, given).then(
      (place) => arrive(place, place ? undefined : t('problem.message_not_found')),
      (error) => given.seq && arrive(undefined, explain(error)),
    );
    return () => void (wanted = false);
  }, [address]);
}
