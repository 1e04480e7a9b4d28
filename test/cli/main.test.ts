import { spawnSync } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { run } from 'pincer';
import schelling from 'pincer/examples/schelling';
import { afterAll, expect, test } from 'vitest';

const folder = mkdtempSync(join(tmpdir(), 'pincer-'));
afterAll(() => rmSync(folder, { recursive: true }));

const main = resolve('dist/src/cli/main.js');
const pincer = (...args) =>
  spawnSync(process.execPath, [main, ...args], { cwd: folder, encoding: 'utf8' });
const lines = (...args) =>
  pincer(...args, '--json')
    .stdout.trim()
    .split('\n')
    .map((line) => JSON.parse(line));
const write = (name, text) => (writeFileSync(join(folder, name), text), name);

test('list gives each example with its parameters', () => {
  expect(lines('list').find(({ model }) => model === 'schelling').params.size).toMatchObject({
    default: 'small',
    choices: ['small', 'large'],
  });
});

test("list gives the parameters of one's own model", () => {
  const file = write(
    'listed.mjs',
    "import { model } from 'pincer'; export default model('m', { talk: 2 }, () => ({ stages: [] }));",
  );
  expect(lines('list', file)).toMatchObject([{ model: file, params: { talk: { default: 2 } } }]);
});

test("a line's seed repeats its run, as does the API", () => {
  const runs = lines('run', 'schelling', '--runs', '2', '--ticks', '3');
  const { seed, hash, metrics } = runs[1];
  expect(runs[0].hash).not.toBe(hash);
  expect(lines('run', 'schelling', '--seed', seed, '--ticks', '3')).toEqual([runs[1]]);
  const same = run(schelling, { seed, ticks: 3 }).finish();
  expect([same.snapshot.hash, same.metrics]).toEqual([hash, metrics]);
});

test("a user's TypeScript runs from a folder with nothing installed", () => {
  write(
    'kinds.ts',
    `import { kind } from 'pincer'; export const bee = kind('bee', { honey: 0 as number });`,
  );
  const file = write(
    'hive.ts',
    `import { model } from 'pincer';
     import { pipe, throttleTime } from 'rxjs';
     import { bee } from './kinds.js';
     const work = bee.does(({ act }) => pipe(throttleTime(2000), act((self) => self.honey++)));
     export default model('hive', { bees: 1 }, ({ bees }) => ({
       setup: (world) => world.populate(bee, bees),
       stages: [work],
       metrics: { honey: (world) => world.sum(bee, 'honey') },
     }));`,
  );
  expect(lines('run', file, '--set', 'bees=3', '--ticks', '10')).toMatchObject([
    { model: 'hive', ticks: 10, metrics: { honey: 15 } },
  ]);
});

test('a model loads as Windows saves it, and can import JSON and CommonJS', () => {
  write('old.js', 'module.exports = 1;');
  write('data.json', '{ "worth": 7 }');
  const code = `import { model } from 'pincer';\r
    import one from './old.js';\r
    import data from './data.json' with { type: 'json' };\r
    export default model('w', { stages: [], metrics: { worth: () => data.worth * one } });`;
  for (const name of ['wide.ts', 'wide.mjs']) {
    write(name, Buffer.from(`\ufeff${code}`, 'utf16le'));
    expect(lines('run', name, '--ticks', '1', '--checkpoint', `${name}.saved`)).toMatchObject([
      { metrics: { worth: 7 } },
    ]);
  }
});

test("with --json, a model's own logging stays out of the results", () => {
  const file = write(
    'chatty.ts',
    `import { model } from 'pincer';
     console.log('loading');
     export default model('chatty', { stages: [() => console.log('ticking')] });`,
  );
  for (const args of [['run'], ['sweep', '--out', 'chatter']])
    expect(lines(...args, file, '--ticks', '1')).toMatchObject([{ model: 'chatty' }]);
});

test.each([
  [['run', 'floking'], /Did you mean "flocking"/],
  [['run', 'missing.ts'], /no file .*missing\.ts/],
  [['run', 'flocking', '--set', 'sise=large'], /Did you mean "size"/],
  [['run', 'flocking', '--set', 'birds=many'], /"birds" must be a number, not "many"/],
  [['run', 'flocking', '--set', 'birds'], /NAME=VALUE/],
  [['run', 'flocking', '--ticks', '-1'], /whole number/],
  [['run', write('empty.ts', 'export const x = 1;')], /export default model/],
  [['run', write('broken.ts', '\nconst x = ;')], /broken\.ts:2:10/],
  [['run', write('lost.ts', 'import "./nowhere.js";')], /nowhere\.js/],
  [['run', write('broken.js', '\nexport const x = ;')], /broken\.js:2:17/],
  [['run', write('needy.ts', 'import "not-installed";')], /package 'not-installed'.*needy\.ts/],
  [['run', write('typo.ts', 'import "pincer/stering";')], /Did you mean "pincer\/steering"/],
  [['run', write('waits.ts', 'await new Promise(() => {});')], /awaits a promise/],
  [['run', 'empty'], /Did you mean empty\.ts/],
  [['run', 'boids', '--out', 'a.csv', '--checkpoint', './a.csv'], /different files/],
  [['run', 'boids', '--checkpoint-every', '5'], /Add --checkpoint/],
  [['run', 'boids', '--seed', '1', '--seed', '2'], /--seed is given twice/],
  [['run', 'boids', '--set', 'birds=1', '--set', 'birds=2'], /"birds" twice/],
  [['run', 'boids', '--ticks', '5.000'], /plain digits/],
  [['run', 'boids', '--afresh'], /Add --fork/],
  [['run', ''], /name cannot be empty/],
  [['run', 'boids', '--out', 'empty.ts/a.csv'], /Cannot use empty\.ts/],
  [['sweep', 'boids', '--out', ''], /--out cannot be empty/],
  [['view', 'boids', '--view', write('look.json', '{}')], /look\.json is not code/],
  [['view', 'gone.checkpoint'], /no file .*gone\.checkpoint/],
  [['infer', 'tracks.csv', 'library.json'], /Name the library first/],
  [['infer', 'tracks.ndjson', 'library.json'], /Name the library first/],
  [['infer', '--learn', 'tracks.csv', '--cell', '2,5'], /number above 0/],
  [['walk'], /unknown command/],
])('%j is refused briefly', (args, message) => {
  const { status, stdout, stderr } = pincer(...args);
  expect([status, stdout]).toEqual([1, '']);
  expect(stderr).toMatch(message);
  expect(stderr).not.toMatch(/\n +at /);
});

test("an error in the user's own code comes with its line", () => {
  const file = write(
    'throws.ts',
    `import { model } from 'pincer';\nexport default model('x', { stages: [() => { throw new Error('oops'); }] });`,
  );
  expect(pincer('run', file, '--ticks', '1').stderr).toMatch(/Tick 1: oops[^]*throws\.ts:2/);
});

test('a refused call is reported with its line in the model', () => {
  const file = write(
    'misuse.ts',
    `import { model } from 'pincer';\nexport default model('x', { stages: [(w) => w.random.int(3, 10)] });`,
  );
  expect(pincer('run', file, '--ticks', '1').stderr).toMatch(
    /one number.*\n {2}in misuse\.ts:2:\d+\n$/,
  );
});
