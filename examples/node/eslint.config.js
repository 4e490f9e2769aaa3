'use strict';

const js = require('@eslint/js');
const globals = require('globals');

module.exports = [
  js.configs.recommended,
  {
    languageOptions: {sourceType: 'commonjs', globals: globals.node},
    rules: {
      'eqeqeq': 'error',
      'max-len': ['error', 120],
      'no-shadow': 'error',
      'no-var': 'error',
      'prefer-const': 'error',
      'quotes': ['error', 'single', {avoidEscape: true}],
      'semi': 'error',
      'strict': 'error',
    },
  },
];
