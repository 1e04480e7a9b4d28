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

// These start many threads and processes, and wait for some to hang. They run with the system tests.
const SLOW = [
  'test/cli/{infer,view}.test.ts',
  'test/experiments/recording/nothing-lost.test.ts',
  'test/experiments/search/search.test.ts',
  'test/experiments/studies/{calibration,sensitivity}.test.ts',
  'test/experiments/sweep/*.test.ts',
  'test/live/edit.test.ts',
];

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
        exclude: ['test/system/**', ...RELOADING, ...SLOW],
        server,
      }),
      project('reloading', { include: RELOADING }),
      project('slow', { include: SLOW, server }),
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
