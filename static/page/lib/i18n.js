import english from '../strings/en.js';
import { recall, remember } from './storage.js';
import { Store } from './store.js';

/** @typedef {keyof typeof english} Key */
/** @typedef {Record<Key, string>} Strings */
/** @typedef {Record<string, Key>} Meanings What some of the hub's codes mean in one place. */

/** @type {Record<string, {name: string, load: () => Promise<{default: Strings}>}>} */
export const LANGUAGES = {
  en: { name: 'English', load: async () => ({ default: english }) },
  'zh-CN': { name: '简体中文', load: () => import('../strings/zh.js') },
};

export const language = new Store('en');

/** @type {Strings} */
let strings = english;

/**
 * A string in the reader's language. `{name}` takes a value, and `one|many` is chosen by `count`.
 * @param {Key} key
 * @param {Record<string, unknown>} [values]
 */
export function t(key, values = {}) {
  const [one, many = one] = strings[key].split('|');
  return (values.count === 1 ? one : many).replace(/\{(\w+)\}/g, (_, name) => String(values[name] ?? ''));
}

/**
 * For keys made from the hub's words, of which a newer hub may have more.
 * @param {string} key
 * @returns {key is Key}
 */
export const isKey = (key) => Object.hasOwn(strings, key);

/** @param {string} tag */
async function load(tag) {
  strings = (await LANGUAGES[tag].load()).default;
  document.documentElement.lang = tag;
  language.set(tag);
}

/** @param {string} tag */
export function chooseLanguage(tag) {
  remember('language', tag);
  return load(tag);
}

export function startLanguage() {
  const chosen = recall('language', navigator.language.startsWith('zh') ? 'zh-CN' : 'en');
  return load(chosen in LANGUAGES ? chosen : 'en').catch(() => load('en'));
}
