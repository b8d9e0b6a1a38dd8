// Completion of @names.

import { t } from '../lib/i18n.js';
import { html, useId, useState } from '../lib/preact.js';
import { myName } from '../state/session.js';
import { Avatar } from '../ui/avatar.js';

/** @import { Member } from '../lib/wire.js' */

const MOST_OFFERED = 6;
/** Chinese has no space before the `@`, but an e-mail address has a Latin letter there. */
const UNFINISHED_MENTION = /(?<![\w.])@([\p{L}\p{N}_.-]{0,64})$/u;

/** @param {string} name */
const fold = (name) => name.normalize('NFKC').toLowerCase();

/** @param {Member[]} members @param {string} typed */
function matching(members, typed) {
  const position = (/** @type {Member} */ member) => fold(member.name).indexOf(fold(typed));
  return members
    .filter((member) => member.name !== myName() && position(member) >= 0)
    .sort((one, other) => position(one) - position(other))
    .slice(0, MOST_OFFERED);
}

/**
 * @param {{current: HTMLTextAreaElement | null}} box
 * @param {Member[]} members
 * @param {(text: string) => void} onText
 */
export function useMentions(box, members, onText) {
  const id = useId();
  const [typed, setTyped] = useState(/** @type {string | undefined} */ (undefined));
  const [chosen, setChosen] = useState(0);
  const offered = typed === undefined ? [] : matching(members, typed);
  const close = () => setTyped(undefined);

  /** @param {Member} member */
  function complete({ name }) {
    if (!box.current || typed === undefined) return;
    const caret = box.current.selectionStart;
    box.current.setRangeText(`${name} `, caret - typed.length, caret, 'end');
    onText(box.current.value);
    close();
  }

  return {
    close,
    /** Looks at what is before the caret. */
    update() {
      setTyped(box.current?.value.slice(0, box.current.selectionStart).match(UNFINISHED_MENTION)?.[1]);
      setChosen(0);
    },
    /** @param {string} key @returns {boolean} Whether the list took the key. */
    press(key) {
      if (!offered.length) return false;
      if (key === 'ArrowDown') setChosen((chosen + 1) % offered.length);
      else if (key === 'ArrowUp') setChosen((chosen + offered.length - 1) % offered.length);
      else if (key === 'Enter' || key === 'Tab') complete(offered[chosen] ?? offered[0]);
      else if (key === 'Escape') close();
      else {
        if (['ArrowLeft', 'ArrowRight', 'Home', 'End'].includes(key)) close();
        return false;
      }
      return true;
    },
    boxAttributes: offered.length ? { 'aria-controls': id, 'aria-activedescendant': `${id}-${chosen}` } : {},
    list: offered.length > 0 && html`
      <ul id=${id} class="suggestions" role="listbox" aria-label=${t('room.members')}>
        ${offered.map((member, index) => html`
          <li id="${id}-${index}" role="option" aria-selected=${index === chosen} onClick=${() => complete(member)}>
            <${Avatar} name=${member.name} kind=${member.kind} small />
            <strong class="clip">${member.name}</strong><small class="clip grow">${member.about}</small>
          </li>
        `)}
      </ul>
    `,
  };
}
