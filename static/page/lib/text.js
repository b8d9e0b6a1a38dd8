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

/** For a one-line preview: drops the Markdown marks that are mere noise there. @param {string} [markdown] */
export const plain = (markdown = '') =>
  markdown.replace(/^```\w*$/gm, '').replace(/`([^`\n]+)`|\*\*([^*\n]+)\*\*/g, '$1$2');
