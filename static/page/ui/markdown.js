// The only place where markup enters the page: the hub's sanitised `html`, and the highlighter's own output.

import { t } from '../lib/i18n.js';
import { classes, html, useLayoutEffect, useRef, useState } from '../lib/preact.js';
import { roomHref } from '../lib/router.js';
import { splitAround, withoutColours } from '../lib/text.js';
import { myName } from '../state/session.js';
import grammars from '../vendor/grammars.js';
import { Icon } from './icon.js';

/** @import { LogEvent } from '../lib/wire.js' */

const FOLD_PAST_LINES = 20;
const FOLD_PAST_CHARS = 1800;
/** Highlighting more than this would stall the page. */
const MOST_HIGHLIGHTED_CHARS = 20_000;
/** `[17]`, but not an index such as `rows[17]`. */
const CITATION = /(?<!\w(?:\[\d{1,15}\]){0,4})(\[[1-9]\d{0,14}\])/;

/** @param {HTMLElement} root */
function textsIn(root) {
  const walker = document.createTreeWalker(root, NodeFilter.SHOW_TEXT);
  const texts = [];
  while (walker.nextNode()) texts.push(/** @type {Text} */ (walker.currentNode));
  return texts;
}

/**
 * Turns parts of the prose, outside links and code, into elements.
 * @param {HTMLElement} root
 * @param {(text: string) => string[]} split It puts those parts at the odd positions.
 * @param {(part: string) => HTMLElement} wrap
 */
function markUp(root, split, wrap) {
  for (const text of textsIn(root).filter((node) => !node.parentElement?.closest('a, code'))) {
    const parts = split(text.data);
    if (parts.length > 1) text.replaceWith(...parts.map((part, index) => (index % 2 ? wrap(part) : part)));
  }
}

/** @param {HTMLElement} root @param {string[]} mentions */
function markMentions(root, mentions) {
  const terms = mentions.map((name) => `@${name}`);
  markUp(root, (text) => splitAround(text, terms, { whole: true }), (part) => {
    const className = classes('mention', part.toLowerCase() === `@${myName()}`.toLowerCase() && 'me');
    return Object.assign(document.createElement('span'), { className, textContent: part });
  });
}

/** @param {HTMLElement} root @param {string} room */
function linkCitations(root, room) {
  markUp(root, (text) => text.split(CITATION), (part) => {
    const href = roomHref(room, { seq: Number(part.slice(1, -1)) });
    return Object.assign(document.createElement('a'), { href, textContent: part });
  });
}

/** Fetches the highlighter and one grammar, the first time that each is needed. @param {string} language */
async function loadHighlighter(language) {
  const [{ default: hljs }, grammar] = await Promise.all([
    import('../vendor/highlight.js'),
    import(`../vendor/grammars/${language}.js`),
  ]);
  if (!hljs.getLanguage(language)) hljs.registerLanguage(language, grammar.default);
  return hljs;
}

/** @param {Element} code */
async function highlight(code) {
  const language = grammars.get(code.className.replace('language-', '').toLowerCase());
  const source = code.textContent ?? '';
  if (!language || source.length > MOST_HIGHLIGHTED_CHARS) return;
  // Without the highlighter the code is still there to read.
  const hljs = await loadHighlighter(language).catch(() => undefined);
  if (hljs) code.innerHTML = hljs.highlight(source, { language, ignoreIllegals: true }).value;
}

/** @param {HTMLElement} root @param {LogEvent} event @param {string} [room] */
function fill(root, event, room) {
  if (event.html === undefined) root.textContent = event.content ?? '';
  else root.innerHTML = event.html;
  // In the text nodes, as the markup must stay as the hub made it.
  for (const text of textsIn(root)) text.data = withoutColours(text.data);

  if (event.mentions) markMentions(root, event.mentions);
  for (const link of root.querySelectorAll('a')) Object.assign(link, { target: '_blank', rel: 'noopener noreferrer' });
  if (room) linkCitations(root, room);
  // What scrolls sideways must be within the keyboard's reach.
  for (const wide of root.querySelectorAll('pre, table')) wide.setAttribute('tabindex', '0');
  root.querySelectorAll('pre > code[class^="language-"]').forEach(highlight);
}

/** @param {string} text */
const isLong = (text) => text.length > FOLD_PAST_CHARS || text.split('\n').length > FOLD_PAST_LINES;

/** @param {{event: LogEvent, room?: string, whole?: boolean}} props */
function Rendered({ event, room, whole }) {
  const root = useRef(/** @type {HTMLElement | null} */ (null));
  const [open, setOpen] = useState(false);
  const long = !whole && isLong(event.content ?? '');
  useLayoutEffect(() => void (root.current && fill(root.current, event, room)), [event.html, event.content]);
  return html`
    <div ref=${root} class=${classes('prose', long && !open && 'folded')} />
    ${long && html`
      <button class="text-button" aria-expanded=${open} onClick=${() => setOpen(!open)}>
        ${t(open ? 'message.less' : 'message.more')}
      </button>
    `}
  `;
}

/**
 * What an event says, folded if it is long, unless `whole`. With `room`, the numbers that it cites are links.
 * @param {{event: LogEvent, room?: string, whole?: boolean}} props
 */
export const Markdown = ({ event, room, whole }) =>
  event.sealed
    ? html`<p class="withheld"><${Icon} name="lock" />${t('message.sealed')}</p>`
    : html`<${Rendered} event=${event} room=${room} whole=${whole} />`;
