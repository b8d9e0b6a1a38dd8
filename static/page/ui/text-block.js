import { classes, html } from '../lib/preact.js';

/** @param {string} line */
function toneOf(line) {
  if (/^(@@|\+\+\+ |--- |diff |index )/.test(line)) return 'place';
  return { '+': 'added', '-': 'removed' }[line[0]];
}

/** Text as it was written, or a unified diff in colour. @param {{text: string, label: string, diff?: boolean}} _ */
export const TextBlock = ({ text, label, diff }) => html`
  <pre class=${classes('text-block', diff && 'diff')} tabindex="0" role="group" aria-label=${label}>
    ${diff ? text.split(/(?<=\n)/).map((line) => html`<span class=${toneOf(line)}>${line}</span>`) : text}
  </pre>
`;
