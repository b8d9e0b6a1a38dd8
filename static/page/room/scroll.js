// Keeps a timeline's scroll where the reader put it: at the live end, or on the row that they are reading, whatever is
// added, dropped or resized around it. Browsers' own anchoring is missing in Safari, and stops at the very top.

/** @import { Line } from './line.js' */

const AT_END_PX = 4;
/** The next page is fetched this far from an edge. */
const NEAR_EDGE_PX = 600;
const ABOVE_TARGET_PX = 72;

export class Scroll {
  /** @type {{row: HTMLElement, offsetTop: number} | undefined} */
  #anchor;
  #scrollTop = 0;

  /** @param {HTMLElement} box @param {Line} line @param {(byLink: boolean) => void} onSettled */
  constructor(box, line, onSettled) {
    this.box = box;
    this.line = line;
    this.onSettled = onSettled;
  }

  /** @returns {() => void} Stops it. */
  watch() {
    const update = () => {
      this.notice();
      this.settle();
    };
    this.line.beforeChange = () => this.notice();
    const resizes = new ResizeObserver(update);
    for (const element of [this.box, ...this.box.children]) resizes.observe(element);
    this.box.addEventListener('scroll', update, { passive: true });
    return () => {
      resizes.disconnect();
      this.box.removeEventListener('scroll', update);
    };
  }

  /** Takes in how the reader has scrolled. It is also called just before rows change. */
  notice() {
    if (this.box.scrollTop < this.#scrollTop && this.#toEnd() > AT_END_PX) this.line.following = false;
    this.#scrollTop = this.box.scrollTop;
  }

  /** Puts the scroll right after a change, and fetches more if an edge is near. */
  settle() {
    const { box, line } = this;
    if (!line.loaded) return;
    const byLink = Boolean(line.target?.marked);
    const top = this.#wantedTop();
    if (Math.abs(top - box.scrollTop) >= 1) box.scrollTop = top;
    this.#scrollTop = box.scrollTop;
    if (this.#toEnd() <= AT_END_PX && !line.hasLater) line.following = true;

    const row = this.#rowBeingRead();
    this.#anchor = row && { row, offsetTop: row.offsetTop };
    if (this.#toEnd() < NEAR_EDGE_PX) line.loadLater();
    if (box.scrollTop < NEAR_EDGE_PX) line.loadEarlier();
    this.onSettled(byLink);
  }

  #wantedTop() {
    const { box, line } = this;
    const { target } = line;
    line.target = undefined;
    const sought = target && this.rows().find((row) => Number(row.dataset.seq) >= target.seq);
    if (sought) {
      if (target.marked) sought.focus({ preventScroll: true });
      return sought.offsetTop - ABOVE_TARGET_PX;
    }
    if (target || line.following) return box.scrollHeight - box.clientHeight;
    const anchor = this.#anchor;
    return this.#scrollTop + (anchor?.row.isConnected ? anchor.row.offsetTop - anchor.offsetTop : 0);
  }

  /** The row in use, or else the first that starts in view: one that is partly above may grow unnoticed. */
  #rowBeingRead() {
    const visible = this.visibleRows();
    const inUse = visible.find((row) => row.contains(document.activeElement));
    return inUse ?? visible.find((row) => row.offsetTop >= this.#scrollTop) ?? visible.at(0);
  }

  #toEnd() {
    return this.box.scrollHeight - this.box.scrollTop - this.box.clientHeight;
  }

  rows() {
    return /** @type {HTMLElement[]} */ ([...this.box.querySelectorAll('[data-seq]')]);
  }

  visibleRows() {
    const { scrollTop, clientHeight } = this.box;
    const inView = (/** @type {HTMLElement} */ row) =>
      row.offsetTop + row.offsetHeight > scrollTop && row.offsetTop < scrollTop + clientHeight;
    return this.rows().filter(inView);
  }

  /** Moves the focus from row to row. @param {1 | -1} step */
  moveFocus(step) {
    const rows = this.rows();
    const index = rows.findIndex((row) => row === document.activeElement);
    (index < 0 ? this.visibleRows().at(-1) : rows[index + step])?.focus();
  }
}
