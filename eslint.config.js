import js from '@eslint/js';
import { defineConfig } from 'eslint/config';
import ts from 'typescript-eslint';

/** The folders whose code can shape a run. .dependency-cruiser.js holds what each may import. */
const LAYERS = ['base', 'world', 'streams', 'data', 'agents', 'strategy', 'testing'];
const UNPORTABLE =
  'sin cos tan asin acos atan atan2 sinh cosh tanh exp expm1 log log1p log2 log10 pow cbrt hypot';

export default defineConfig(
  { ignores: ['dist'] },
  js.configs.recommended,
  ts.configs.recommended,
  { rules: { 'no-undef': 'off', 'no-eval': 'error', 'no-new-func': 'error' } },
  {
    files: ['src/**/*.ts', 'examples/**/*.ts'],
    extends: [ts.configs.recommendedTypeChecked],
    languageOptions: { parserOptions: { projectService: true } },
    rules: {
      '@typescript-eslint/explicit-module-boundary-types': 'error',
      '@typescript-eslint/unbound-method': 'off',
      // `arguments` lets a function refuse surplus ones, with no trace of that in its type.
      'prefer-rest-params': 'off',
    },
  },
  {
    files: ['examples/**'],
    rules: {
      '@typescript-eslint/explicit-module-boundary-types': 'off',
    },
  },
  {
    // A run is a function of its model, parameters, seed and commands.
    files: [...LAYERS.map((layer) => `src/${layer}/**`), 'examples/*/**'],
    ignores: ['src/streams/run/pacer.ts', 'src/streams/run/seeds.ts'],
    rules: {
      'no-restricted-globals': [
        'error',
        'Date',
        'performance',
        'crypto',
        'setTimeout',
        'setInterval',
      ],
      'no-restricted-properties': [
        'error',
        { object: 'Math', property: 'random', message: 'Use a seeded stream.' },
        ...UNPORTABLE.split(' ').map((property) => ({
          object: 'Math',
          property,
          message: "Use Pincer's portable math.",
        })),
      ],
      'no-restricted-syntax': [
        'error',
        { selector: '[operator=/^\\*\\*/]', message: 'Multiply, or use math.pow.' },
      ],
    },
  },
);
