import { spawnSync } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { afterAll, expect, test } from 'vitest';

const cwd = mkdtempSync(join(tmpdir(), 'pincer-ioda-'));
afterAll(() => rmSync(cwd, { recursive: true }));

const MATRIX = 'wolves Eat 3 sheep Infinity\nwolves Eat 4 goats 1\n';
const INTERACTIONS = 'interaction Eat\n trigger hungry?\n actions digest target:die\nend\n';
writeFileSync(join(cwd, 'matrix.txt'), MATRIX);
writeFileSync(join(cwd, 'typo.txt'), `${MATRIX}grass Eat 1\nwolfs Eat 1`);
writeFileSync(
  join(cwd, 'unicode.txt'),
  `\ufeff${INTERACTIONS.replaceAll('\n', '\r\n')}`,
  'utf16le',
);

const check = (...args) =>
  spawnSync(process.execPath, [resolve('dist/src/cli/main.js'), 'ioda', 'check', ...args], {
    cwd,
    encoding: 'utf8',
  });

test('prints the matrix, and the primitives that it needs', () => {
  const { stdout, status } = check('matrix.txt', 'unicode.txt');
  expect(status).toBe(0);
  expect(stdout).toContain('wolves │ Eat (3, d=∞) │ Eat (4, d=1)');
  expect(stdout).toContain('wolves: hungry? digest\n  sheep: die');
});

test('prints JSON', () => {
  expect(JSON.parse(check('matrix.txt', 'unicode.txt', '--json').stdout)).toMatchObject({
    assignations: [
      { source: 'wolves', interaction: 'Eat', priority: 3, target: 'sheep', distance: 'Infinity' },
      { target: 'goats', distance: 1, policy: 'RANDOM', update: false },
    ],
    interactions: [{ name: 'Eat', trigger: [['hungry?']], actions: ['digest', 'target:die'] }],
  });
});

test('checks families and primitives against a module', () => {
  const families = resolve('dist/examples/ecosystem/model.js');
  const { stdout, stderr, status } = check('typo.txt', 'unicode.txt', '--families', families);
  expect([status, stdout]).toEqual([1, '']);
  expect(stderr).toContain('unicode.txt:2: Family "grass" has no primitive "hungry?"');
  expect(stderr).toContain('typo.txt:4: There is no family "wolfs"');
});

test('notices files in the wrong order', () => {
  expect(check('unicode.txt', 'matrix.txt').stderr).toContain('Name the matrix file first');
});
