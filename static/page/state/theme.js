import { recall, remember } from '../lib/storage.js';
import { Store } from '../lib/store.js';

export const THEMES = /** @type {const} */ (['system', 'light', 'dark']);

export const theme = new Store(recall('theme', 'system'));

export function startTheme() {
  document.documentElement.dataset.theme = theme.value;
  theme.watch((chosen) => {
    document.documentElement.dataset.theme = chosen;
    remember('theme', chosen);
  });
}
