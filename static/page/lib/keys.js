/**
 * The key belongs to an input method, such as the Enter that picks a candidate. Safari ends the composition before
 * that key's event, and only the old `keyCode` tells.
 * @param {KeyboardEvent} event
 */
export const isComposing = (event) => event.isComposing || event.keyCode === 229;

/** @param {KeyboardEvent} event */
export const isEscape = (event) => event.key === 'Escape' && !event.defaultPrevented && !isComposing(event);

/** A phone's keys, which cover the page and have no Shift+Enter. With no pointer at all, the keys are real ones. */
export const keysAreOnScreen = () => matchMedia('(pointer: coarse)').matches;
