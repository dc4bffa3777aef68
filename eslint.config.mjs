import js from '@eslint/js';
import reactHooks from 'eslint-plugin-react-hooks';
import { defineConfig, globalIgnores } from 'eslint/config';
import globals from 'globals';
import typescript from 'typescript-eslint';

const TESTS = [
  '**/*.test.ts',
  'test/{integration,pack,e2e,lifecycle,hub,git,engines,kernel,peers,fullLab,bench}/**',
];

export default defineConfig(
  globalIgnores(['**/dist/', 'dist-types/', '.atoll/', '.atoll-own/', '.yarn/']),
  js.configs.recommended,
  { languageOptions: { globals: globals.node }, rules: { eqeqeq: 'error' } },
  { files: ['**/*.{ts,tsx}'], extends: [typescript.configs.recommended] },
  {
    files: ['**/*.{ts,tsx}'],
    ignores: TESTS,
    extends: [typescript.configs.recommendedTypeChecked],
    languageOptions: { parserOptions: { projectService: true } },
    rules: {
      // Backstage's interfaces ask for promises also where nothing is awaited.
      '@typescript-eslint/require-await': 'off',
      // Express routes are wrapped by express-promise-router.
      '@typescript-eslint/no-misused-promises': [
        'error',
        { checksVoidReturn: { arguments: false } },
      ],
      // The callbacks in contexts and options are not tied to a `this`.
      '@typescript-eslint/unbound-method': 'off',
    },
  },
  {
    files: ['**/*.{ts,tsx}'],
    rules: { '@typescript-eslint/no-unused-vars': ['error', { ignoreRestSiblings: true }] },
  },
  { files: ['**/*.tsx'], extends: [reactHooks.configs.flat.recommended] },
);
