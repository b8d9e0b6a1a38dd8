// Paths are relative to the repository's root, from which `run` calls ESLint.

import js from '@eslint/js';
import globals from 'globals';

const markupSinks = {
  selector: 'Identifier[name=/^(innerHTML|outerHTML|insertAdjacentHTML|dangerouslySetInnerHTML)$/]',
  message: "Users' text stays text: only ui/markdown.js may set markup.",
};

export default [
  { ignores: ['static/page/vendor/', 'tests/browser/test-results/'] },
  js.configs.recommended,
  {
    languageOptions: { globals: globals.browser },
    rules: {
      eqeqeq: 'error',
      'max-len': ['error', 120],
      'no-shadow': 'error',
      'no-var': 'error',
      'prefer-const': 'error',
    },
  },
  {
    files: ['static/page/**'],
    ignores: ['static/page/ui/markdown.js'],
    rules: { 'no-restricted-syntax': ['error', markupSinks] },
  },
  {
    files: ['tests/browser/**'],
    languageOptions: { globals: globals.node },
    // Playwright reads a fixture's needs from its first parameter, which must be a pattern even when empty.
    rules: { 'no-empty-pattern': ['error', { allowObjectPatternsAsParameters: true }] },
  },
];
