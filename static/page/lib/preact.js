// Preact with tagged templates in place of JSX.

import htm from '../vendor/htm.js';
import { Component, h } from '../vendor/preact.js';

export { createContext } from '../vendor/preact.js';
export { useContext, useEffect, useId, useLayoutEffect, useMemo, useRef, useState } from '../vendor/hooks.js';

/** @typedef {import('../vendor/preact.js').ComponentChildren} Children */

export const html = htm.bind(h);

/**
 * Renders `View` again only when one of its props changes.
 * @template {Record<string, unknown>} Props
 * @param {(props: Props) => Children} View
 */
export function memo(View) {
  return /** @extends {Component<Props>} */ class extends Component {
    /** @param {Props} next */
    shouldComponentUpdate(next) {
      return Object.entries(this.props).some(([name, value]) => next[name] !== value);
    }

    render() {
      return html`<${View} ...${this.props} />`;
    }
  };
}

/** Joins the class names that are set. @param {...unknown} names */
export const classes = (...names) => names.filter(Boolean).join(' ');
