// By the second click of a double click, another button may be under the pointer: the next row's, or a dialog's.

const DOUBLE_TAP_MS = 400;
const DOUBLE_TAP_PX = 24;

/** @param {EventTarget | null} target */
const controlAt = (target) =>
  target instanceof Element ? (target.closest('label')?.control ?? target.closest('button, a, input')) : null;

/** Swallows that click everywhere, unless it is on the same link or field as the first. */
export function ignoreRepeatedClicks() {
  let isTouch = false;
  let first = { control: controlAt(null), timeStamp: -Infinity, x: 0, y: 0 };
  addEventListener('pointerdown', ({ pointerType }) => (isTouch = pointerType === 'touch'), true);
  addEventListener('click', (event) => {
    const { detail: count, timeStamp, x, y } = event;
    const control = controlAt(event.target);
    // The keyboard's clicks count 0, and not every browser counts taps.
    if (!count) return;
    const isNear = timeStamp - first.timeStamp < DOUBLE_TAP_MS && Math.hypot(x - first.x, y - first.y) < DOUBLE_TAP_PX;
    if (count === 1 && !(isTouch && isNear)) {
      first = { control, timeStamp, x, y };
    } else if (control && (control !== first.control || control.matches('button'))) {
      event.preventDefault();
      event.stopImmediatePropagation();
    }
  }, true);
}
