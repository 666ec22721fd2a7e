// ESLint's rules for this package and the example scene. Paths are from the repository's root.
import js from '@eslint/js'
import globals from 'globals'
import typescript from 'typescript-eslint'

export default [
  { ignores: ['**/dist/', 'examples/decentraland/bin/'] },
  js.configs.recommended,
  ...typescript.configs.strict,
  { rules: { eqeqeq: 'error', 'max-len': ['error', 100], 'prefer-const': 'error' } },
  { files: ['bindings/js/**'], languageOptions: { globals: globals.node } },
  {
    files: ['**/*.ts', '**/*.tsx'],
    rules: {
      '@typescript-eslint/explicit-function-return-type': ['error', { allowExpressions: true }]
    }
  }
]
