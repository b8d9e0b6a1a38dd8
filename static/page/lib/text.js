/**
 * Splits a text around the given terms, in any case. The parts at odd positions are the matches.
 * @param {string} text
 * @param {string[]} terms
 * @param {{whole?: boolean}} [options] `whole` skips a term inside a longer Latin word.
 */
export function splitAround(text, terms, { whole = false } = {}) {
  if (!terms.length) return [text];
  const longestFirst = terms.toSorted((one, other) => other.length - one.length);
  const any = longestFirst.map((term) => term.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&')).join('|');
  return text.split(new RegExp(whole ? `(?<!\\w)(${any})(?![\\w-])` : `(${any})`, 'i'));
}

/** A terminal's codes for colours and the cursor. A preview may end inside one. None can hold words. */
const COLOUR_CODE = new RegExp(`${String.fromCharCode(27)}(?:\\[[\\d;:?]*(?:[A-Za-z]|(?=…?$))|(?=…?$))`, 'g');

/** @param {string} text */
export const withoutColours = (text) => text.replace(COLOUR_CODE, '');

const MOST_PREVIEWED_CHARS = 2000;
const CODE = /^ {0,3}(?:```|~~~)[^`\n]*\n([^]*?)(?:^ {0,3}(?:```|~~~)|(?![^]))|`+([^`\n]+)`+/gm;
const CODE_PLACE = '\uFFFC';

/** @type {[RegExp, string][]} */
const MARKS = [
  [/^[ |:-]*---[ |:-]*$/gm, ''],
  [/^ *(?:> ?)*(?:#{1,6} +|[-*+] +)?/gm, ''],
  [/^\| *| *\| *$/gm, ''],
  [/!?\[([^[\]]*)\]\([^)\s]*(?:\)|$)/g, '$1'],
  [/(\*\*|__|~~)(?=\S)(.+?)(?<=\S)\1/g, '$2'],
  [/\*\*(?=\p{L}[^*]*…$)/gu, ''],
  [/(?<![\w*\\])([*_])(?=\S)([^*_\n]+)(?<=\S)\1(?![\w*])/g, '$2'],
  [/\\([*_`#[\]])/g, '$1'],
];

/** For a preview: the words of a text without its Markdown marks. Code stays as written. @param {string} [markdown] */
export function plain(markdown = '') {
  /** @type {string[]} */
  const codes = [];
  const start = withoutColours(markdown.slice(0, MOST_PREVIEWED_CHARS)).replaceAll(CODE_PLACE, '');
  const prose = start.replace(CODE, (_, block, span) => (codes.push(block ?? span), CODE_PLACE));
  const words = MARKS.reduce((text, [mark, rest]) => text.replace(mark, rest), prose);
  return words.replaceAll(CODE_PLACE, () => codes.shift() ?? '').trim();
}
