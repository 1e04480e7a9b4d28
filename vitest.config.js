import { availableParallelism } from 'node:os';
import { resolve } from 'node:path';
import { defineConfig } from 'vitest/config';

// Tests run on the build, also where they import a source file by its path.
const alias = [
  { find: /^(?:\.\.\/)+((?:src|examples)\/.*\.js)$/, replacement: resolve('dist/$1') },
];

// Node loads it, as it does for users. Vitest's own loader makes the engine much slower.
const server = { deps: { external: [/\/dist\//] } };

// These load Pincer afresh for each program that they compare, which only Vitest's loader can do.
const RELOADING = ['test/streams/patches.test.ts', 'test/world/namesakes.test.ts'];

const project = (name, test) => ({
  resolve: { alias },
  test: { name, testTimeout: 120_000, ...test },
});

export default defineConfig({
  test: {
    maxWorkers: availableParallelism(),
    projects: [
      project('unit', {
        include: ['test/**/*.test.ts'],
        exclude: ['test/system/**', ...RELOADING],
        server,
      }),
      project('reloading', { include: RELOADING }),
      project('system', {
        include: ['test/system/**/*.test.ts'],
        server,
        testTimeout: 600_000,
        hookTimeout: 600_000,
        fileParallelism: false,
      }),
    ],
  },
});
