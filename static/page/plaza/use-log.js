// A post's log from its start, a page at a time, and live once the reader has reached its end.

import { read } from '../lib/api.js';
import { useLoad } from '../lib/hooks.js';
import { useLayoutEffect, useMemo } from '../lib/preact.js';
import { Digest } from '../room/digest.js';
import { Feed } from '../room/feed.js';

/** @import { LogEvent } from '../lib/wire.js' */

const PAGE = 100;

/** @param {string} room */
export function useLog(room) {
  const log = useMemo(() => ({
    events: /** @type {LogEvent[]} */ ([]),
    digest: new Digest(),
    more: false,
    feed: /** @type {Feed | undefined} */ (undefined),
  }), [room]);

  const { error, reload: readOn } = useLoad(async () => {
    const page = await read(room, { after: log.events.at(-1)?.seq ?? 0, limit: PAGE });
    log.digest.learn(page.events);
    log.events = [...log.events, ...page.events];
    log.more = page.more;
    log.feed ??= new Feed(room, page.version);
  }, [log]);

  const { feed } = log;
  useLayoutEffect(() => feed?.open(readOn), [feed]);
  useLayoutEffect(() => feed?.batches.watch(() => log.more || readOn()), [feed]);
  return { ...log, error, readOn };
}
