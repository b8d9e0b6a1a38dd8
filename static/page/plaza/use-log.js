// A post's log from its start, a page at a time, and live once the reader has reached its end.

import { read } from '../lib/api.js';
import { useLoad } from '../lib/hooks.js';
import { useLayoutEffect, useMemo, useState } from '../lib/preact.js';
import { Digest } from '../room/digest.js';
import { Feed } from '../room/feed.js';

/** @import { LogEvent } from '../lib/wire.js' */

const PAGE = 100;

/** @param {string} room */
export function useLog(room) {
  const [openings, setOpenings] = useState(0);
  const log = useMemo(() => ({
    events: /** @type {LogEvent[]} */ ([]),
    digest: new Digest(),
    more: false,
    feed: /** @type {Feed | undefined} */ (undefined),
  }), [room, openings]);

  const { error, reload: readOn } = useLoad(async () => {
    // From the log's very end, or an old redaction further down would start it over again and again.
    const feed = log.feed ?? new Feed(room, (await read(room, { limit: 1 })).version);
    const page = await read(room, { after: log.events.at(-1)?.seq ?? 0, limit: PAGE });
    log.digest.learn(page.events);
    log.events = [...log.events, ...page.events];
    log.more = page.more;
    log.feed = feed;
  }, [log]);

  const { feed } = log;
  useLayoutEffect(() => feed?.open(() => setOpenings((count) => count + 1)), [feed]);
  useLayoutEffect(() => feed?.batches.watch(() => log.more || readOn()), [feed]);
  return { ...log, error, readOn };
}
