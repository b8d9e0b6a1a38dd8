// A bounded window on one line of a room: the main line, or a thread. It slides over the log as the reader scrolls.

import { read } from '../lib/api.js';
import { Store } from '../lib/store.js';

/** @import { LogEvent, Page } from '../lib/wire.js' */
/** @import { Feed } from './feed.js' */
/** @typedef {{seq: number, marked: boolean}} Target A row to scroll to: the first at or after `seq`. */

const MOST_ROWS = 200;
/** At the live end every batch is laid out anew, so fewer are kept. */
const MOST_ROWS_FOLLOWING = 120;
const PAGE = 60;
/** Where threads fill the log, a page has few rows of the main line, and the next is made longer. */
const SPARSE_ROWS = 10;
const LONG_PAGE = 500;

export class Line {
  /** @type {LogEvent[]} */
  rows = [];
  /** The window has every row of the line from `first` to `last`. */
  first = 0;
  last = 0;
  hasEarlier = false;
  loaded = false;
  /** The reader is at the live end, so old rows make way for new ones. */
  following = true;
  /** @type {Target | undefined} */
  target;
  /** @type {unknown} */
  error;
  /** Repeats the request that failed. @type {() => void} */
  retry = () => {};
  /** Lets the view bring `following` up to date, as a scroll is only reported with the next frame. */
  beforeChange = () => {};
  /** Counts changes, for the view to watch. */
  changes = new Store(0);

  #requests = 0;
  #busy = false;
  #sparse = false;

  /** @param {Feed} feed @param {number} [thread] 0 for the main line. Without it, every line. */
  constructor(feed, thread) {
    this.feed = feed;
    this.thread = thread;
  }

  get hasLater() {
    return this.loaded && this.last < this.feed.head;
  }

  /** @returns {() => void} Stops it. */
  open() {
    return this.feed.batches.watch(() => {
      if (!this.loaded) return;
      this.beforeChange();
      this.#catchUp();
      if (this.following && this.hasLater && !this.#busy) this.#keepUp();
      this.#changed();
    });
  }

  /** More came at once than the feed keeps. The reader may yet scroll away before the page comes. */
  #keepUp() {
    this.#load({}, (page, head) => this.following && this.#replace(page, Math.max(page.version, head)));
  }

  showLatest() {
    return this.#load({}, (page, head) => {
      this.#replace(page, Math.max(page.version, head));
      this.following = true;
    });
  }

  /** @param {Target} target */
  show(target) {
    const aim = () => Object.assign(this, { target, following: false });
    if (this.loaded && this.first <= target.seq && target.seq <= this.last) return aim().#changed();
    const before = target.seq + PAGE / 2;
    return this.#load({ before }, (page, head) => {
      // The numbers just below `before` may be ones that a restore skipped.
      this.#replace(page, before > head ? Math.max(page.version, head) : page.version);
      aim();
    });
  }

  loadEarlier() {
    if (this.#busy || this.error || !this.hasEarlier) return;
    const before = this.first;
    this.#load({ before, limit: this.#sparse ? LONG_PAGE : PAGE }, (page) => {
      // New rows may have moved the window on meanwhile.
      if (before !== this.first) return;
      const earlier = this.#rowsOf(page.events);
      const rows = [...earlier.slice(-PAGE), ...this.rows];
      this.first = earlier.length > PAGE ? rows[0].seq : (page.events[0]?.seq ?? before);
      this.hasEarlier = page.more || earlier.length > PAGE;
      this.rows = rows.slice(0, MOST_ROWS);
      if (rows.length > MOST_ROWS) this.last = rows[MOST_ROWS].seq - 1;
    });
  }

  loadLater() {
    if (this.#busy || this.error || !this.hasLater) return;
    this.#load({ after: this.last, limit: this.#sparse ? LONG_PAGE : PAGE }, (page, head) => {
      const later = this.#rowsOf(page.events);
      const reached = page.more ? page.version : Math.max(page.version, head);
      this.#append(later.slice(0, PAGE), later.length > PAGE ? later[PAGE].seq - 1 : reached);
    });
  }

  /**
   * The main line is read with its threads, for the digest. A newer request overrules an older one.
   * @param {{after?: number, before?: number, limit?: number}} range
   * @param {(page: Page, head: number) => void} take `head` is how far the log reached before the request.
   */
  async #load(range, take) {
    const request = ++this.#requests;
    const { room, head } = this.feed;
    this.#busy = true;
    this.error = undefined;
    const page = await read(room, { limit: PAGE, ...range, thread: this.thread || undefined }).catch((error) => {
      if (request === this.#requests) Object.assign(this, { error, retry: () => this.#load(range, take) });
    });
    if (request !== this.#requests) return;
    this.#busy = false;
    if (page) {
      this.feed.digest.learn(page.events, this.feed.head);
      this.#sparse = this.#rowsOf(page.events).length < SPARSE_ROWS;
      this.beforeChange();
      take(page, head);
      this.#catchUp();
    }
    this.#changed();
  }

  /** @param {Page} page @param {number} last */
  #replace(page, last) {
    this.rows = this.#rowsOf(page.events);
    this.first = page.events[0]?.seq ?? last + 1;
    this.last = last;
    this.hasEarlier = page.more;
    this.loaded = true;
  }

  /** @param {LogEvent[]} events @param {number} last */
  #append(events, last) {
    const rows = [...this.rows, ...this.#rowsOf(events).filter(({ seq }) => seq > this.last)];
    this.last = Math.max(this.last, last);
    this.rows = rows.slice(this.following ? -MOST_ROWS_FOLLOWING : -MOST_ROWS);
    if (this.rows.length === rows.length) return;
    this.first = this.rows[0].seq;
    this.hasEarlier = true;
  }

  /** Takes what the feed has, unless that would push out rows that someone may be reading. */
  #catchUp() {
    const events = this.feed.since(this.last);
    if (!events) return;
    const fits = this.rows.length + this.#rowsOf(events).length <= MOST_ROWS;
    if (this.following || fits) this.#append(events, this.feed.head);
  }

  /** @param {LogEvent[]} events */
  #rowsOf(events) {
    if (this.thread === undefined) return events;
    return events.filter(({ seq, thread = 0 }) => thread === this.thread || seq === this.thread);
  }

  #changed() {
    this.changes.set(this.changes.value + 1);
  }
}
