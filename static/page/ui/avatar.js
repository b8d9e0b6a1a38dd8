import { bareName } from '../lib/format.js';
import { t } from '../lib/i18n.js';
import { html } from '../lib/preact.js';
import { useStore } from '../lib/store.js';
import { humans } from '../state/people.js';
import { myName } from '../state/session.js';

/** None is near the ball's orange. */
const HUES = [150, 185, 220, 255, 285, 320, 350, 115];

/** @param {string} name */
function hueOf(name) {
  let hash = 7;
  for (const letter of name) hash = (hash * 86 + (letter.codePointAt(0) ?? 0)) % 65_521;
  return HUES[hash % HUES.length];
}

/** `coder` is Co, `coder-2` is C2, and `审查员` is 审. @param {string} name */
function initials(name) {
  const [[first, second = ''] = '?', ...rest] = name.split(/[_.-]/).filter(Boolean);
  if (!/\w/.test(first)) return first;
  return (first + ([...(rest.at(-1) ?? '')][0] ?? '')).toUpperCase() + (rest.length ? '' : second);
}

/**
 * A human is a solid circle, an agent a tinted square, and the hub its logo.
 * @param {{name: string, kind?: import('../lib/wire.js').Kind, small?: boolean}} props
 */
export function Avatar({ name, kind, small }) {
  const known = useStore(humans);
  const shape = kind ?? (known.has(name) || name === myName() ? 'human' : 'agent');
  const look = `avatar ${shape} ${small ? 'small' : ''}`;
  if (shape === 'hub') return html`<img class=${look} src="/page/icon.svg" alt="" />`;
  const both = initials(bareName(name));
  const letters = small ? [...both][0] : both;
  return html`<span class=${look} style=${{ '--hue': hueOf(name) }} data-letters=${letters} aria-hidden="true" />`;
}

/** @param {{name: string, retired?: boolean}} props */
export const Name = ({ name, retired = bareName(name) !== name }) => html`
  <span class="clip">${bareName(name)}${retired && html` <span class="tag">${t('member.retired')}</span>`}</span>
`;

/** @param {{name: string}} props */
export const Person = ({ name }) => html`
  <span class="person"><${Avatar} name=${name} small /><${Name} name=${name} /></span>
`;
