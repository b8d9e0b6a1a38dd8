// New replies in a thread whose first message is out of sight. The main line shows them, as reading it marks them read.

import { capped, nameInWords } from '../lib/format.js';
import { t } from '../lib/i18n.js';
import { html } from '../lib/preact.js';
import { roomHref } from '../lib/router.js';
import { myName } from '../state/session.js';
import { Avatar } from '../ui/avatar.js';
import { Gist } from '../ui/parts.js';

/** @typedef {{seq: number, thread: number, replies: import('./digest.js').Replies}} Echoed */

/** A message this far from the end is still in view, with its count of replies. */
const NEARBY_ROWS = 3;
const MOST_ECHOES = 200;

/**
 * One for each such thread, at its last reply.
 * @param {import('./line.js').Line} line
 * @param {number} mark How far the room was read when it was opened.
 * @returns {Echoed[]}
 */
export function echoesIn({ rows, first, last, feed: { digest, openedAt } }, mark) {
  /** @param {Echoed} echo */
  function isOutOfSight({ seq, thread }) {
    if (seq <= openedAt) return thread <= mark;
    return !rows.filter((row) => row.seq < seq).slice(-NEARBY_ROWS).some((row) => row.seq === thread);
  }
  return [...digest.replies]
    .map(([thread, replies]) => ({ seq: replies.last.seq, thread, replies }))
    .filter(({ seq, replies }) => seq > mark && seq >= first && seq <= last && replies.last.from !== myName())
    .filter(isOutOfSight)
    .slice(-MOST_ECHOES);
}

/** @param {{feed: import('./feed.js').Feed, echo: Echoed, mark: number}} props */
export function Echo({ feed: { room, digest }, echo: { seq, thread, replies }, mark }) {
  const fresh = replies.seqs.filter((reply) => reply > mark);
  return html`
    <div class="notice echo" data-seq=${seq} tabindex="-1">
      <${Avatar} name=${replies.last.from} small />
      <a class="clip" href=${roomHref(room, { thread, at: fresh[0] })}>
        <strong>${t('message.echo', { count: fresh.length, shown: capped(fresh.length), thread })}</strong>
        ${`${nameInWords(replies.last.from)}: `}<${Gist} ...${digest.gistOf(replies)} />
      </a>
    </div>
  `;
}
