import js from '@eslint/js';
import globals from 'globals';

export default [
  js.configs.recommended,
  {
    languageOptions: { globals: globals.node },
    rules: { eqeqeq: 'error', 'max-len': ['error', 120], 'no-shadow': 'error', 'prefer-const': 'error' },
  },
];
