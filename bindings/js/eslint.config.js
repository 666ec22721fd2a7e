// ESLint's rules for all of the repository's JavaScript. Paths are from its root.
import js from '@eslint/js'
import globals from 'globals'
import typescript from 'typescript-eslint'

export default [
  { ignores: ['**/dist/', 'examples/decentraland/bin/'] },
  js.configs.recommended,
  ...typescript.configs.strict,
  { rules: { eqeqeq: 'error', 'max-len': ['error', 100], 'prefer-const': 'error' } },
  {
    files: ['bindings/js/**', 'scripts/**', 'tests/bundlers/**', 'tests/gpu/{chromium,webgpu}.js'],
    languageOptions: { globals: globals.node }
  },
  { files: ['examples/decentraland/test/**'], languageOptions: { globals: globals.node } },
  { files: ['tests/gpu/caster/run.js'], languageOptions: { globals: globals.node } },
  {
    files: ['tests/gpu/page.js', 'tests/gpu/caster/page/**'],
    languageOptions: { globals: globals.browser }
  },
  {
    files: ['bindings/js/bench/gpu/**', 'playground/test/**'],
    languageOptions: { globals: { ...globals.node, ...globals.browser } }
  },
  {
    files: ['**/*.ts', '**/*.tsx'],
    rules: {
      '@typescript-eslint/explicit-function-return-type': ['error', { allowExpressions: true }]
    }
  }
]
