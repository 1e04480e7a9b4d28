import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { pincer, start } from '../experiments/recording/harness.js';

test('the Python classes pass their tests', async () => {
  const python = process.env.PYTHON ?? '/usr/bin/python3';
  const { stderr } = await start(python, ['-B', 'test/system/python/test_pincer_env.py']).ended;
  expect(stderr).toMatch(/^Ran 11 tests[^]*^OK/m);
});

test('pincer env --python prints them', async () => {
  const { stdout } = await pincer('env', '--python');
  expect(stdout).toBe(readFileSync('python/pincer_env.py', 'utf8'));
});
