import { execFileSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { parse } from 'csv-parse/sync';
import { describe, expect, it } from 'vitest';
import { duck, MAIN, pincer, scratch } from '../recording/harness.js';
import { formula } from '../studies/fixtures/built.js';
import { all, linesOf, run, sweep, walk, WALK } from './fixtures/built.js';

const sheet = (file) => parse(readFileSync(file), { columns: true, cast: true });
const mean = (values) => values.reduce((a, b) => a + b) / values.length;

function heightsOf({ seed, params }) {
  const running = run(walk, { seed, params });
  const heights = [];
  running.metrics$.subscribe(({ height }) => heights.push(height));
  running.finish();
  return heights;
}

describe('series', () => {
  const plan = { vary: { drift: [0, 1] }, runs: 8, seed: 's', every: 2, workers: 2 };

  it('are written for each run, and averaged with ended runs at their last value', async () => {
    const path = scratch();
    const results = await all(sweep(WALK, { ...plan, out: path() }));
    const rows = results.flatMap((one) =>
      heightsOf(one)
        .map((height, tick) => ({ drift: one.params.drift, seed: one.seed, tick, height }))
        .filter(({ tick }) => tick % 2 === 0),
    );
    expect(sheet(path('series.csv'))).toMatchObject(rows);

    const walks = results.slice(8).map(heightsOf);
    const curve = sheet(path('curves.csv')).filter((row) => row.metric === 'height' && row.drift);
    expect(curve).toHaveLength(Math.ceil(Math.max(...walks.map(({ length }) => length)) / 2));
    for (const { tick, n, mean: middle, high } of curve) {
      const values = walks.map((heights) => heights[tick] ?? heights.at(-1));
      const variance = mean(values.map((value) => (value - mean(values)) ** 2)) * (8 / 7);
      expect([n, middle]).toEqual([8, expect.closeTo(mean(values), 9)]);
      expect(high - middle).toBeCloseTo(2.364624252 * Math.sqrt(variance / 8), 7);
    }
    expect(readFileSync(path('plots/height-by-tick.svg'), 'utf8').match(/<polygon/g)).toHaveLength(
      2,
    );

    // A resumed sweep reads the same series back, and may write them in the other format.
    const journal = linesOf(path('runs.jsonl'));
    writeFileSync(
      path('runs.jsonl'),
      `${journal.slice(0, 9).join('\n')}\n${journal[9].slice(0, -9)}`,
    );
    expect(await all(sweep(WALK, { ...plan, format: 'parquet', out: path() }))).toEqual(results);
    expect(await duck(`select * from '${path('series.parquet')}'`)).toMatchObject(rows);
    await expect(all(sweep(WALK, { ...plan, every: 3, out: path() }))).rejects.toThrow(
      /holds runs made with --every 2/,
    );
  });

  it('keep NaN, infinity and the sign of zero through a folder', async () => {
    const options = { seed: 1, every: 1, workers: 1, out: scratch()() };
    await all(sweep(WALK, options));
    const [{ series }] = await all(sweep(WALK, options));
    expect(series.odd.slice(0, 4)).toEqual([1, NaN, Infinity, -0]);
  });
});

describe('derived metrics', () => {
  it('agree with the whole curve', async () => {
    const metrics = {
      top: 'max(height)',
      bottom: 'min(height, 2)',
      area: 'sum(height)',
      late: 'mean(height, 3)',
      when: 'peakTick(height)',
      up: 'firstTick(height >= 1.5)',
      down: 'firstTick(height<0)',
    };
    for (const result of await all(sweep(walk, { metrics, runs: 30, seed: 1 }))) {
      const heights = heightsOf(result);
      const first = (holds) => (heights.some(holds) ? heights.findIndex(holds) : NaN);
      expect(result.metrics).toMatchObject({
        top: Math.max(...heights),
        bottom: Math.min(...heights.slice(2)),
        area: heights.reduce((a, b) => a + b),
        late: mean(heights.slice(3)),
        when: heights.indexOf(Math.max(...heights)),
        up: first((height) => height >= 1.5),
        down: first((height) => height < 0),
      });
    }
  });

  it.each([
    [{ a: 'peak(height)' }, /not a derived metric. Write max\(M\)/],
    [{ a: 'firstTick(height)' }, /not a derived metric/],
    [{ a: 'max(height > 1)' }, /not a derived metric/],
    [{ a: 'max(heihgt)' }, /Did you mean "height"/],
    [{ height: 'max(height)' }, /another name/],
  ])('refuse %j', (metrics, message) =>
    expect(all(sweep(walk, { metrics }))).rejects.toThrow(message),
  );

  it('are named on the command line, and run again from the manifest', async () => {
    const path = scratch();
    const metrics = ['--metric', 'up=firstTick(height>=2)', '--metric', 'max(height)'];
    const first = await pincer(
      'sweep',
      WALK,
      ...metrics,
      '--set',
      'drift=1',
      '--set',
      'spread=0',
      '--json',
      '--out',
      path('a'),
    );
    const { ticks, metrics: found } = JSON.parse(first.stdout);
    expect(found).toMatchObject({ up: 2, 'max(height)': ticks });
    const again = await pincer(
      'sweep',
      '--manifest',
      path('a/manifest.json'),
      '--json',
      '--out',
      path('b'),
    );
    expect(again.stdout).toBe(first.stdout);
  });
});

it('a sweep with no --out takes the folder "sweep"', () => {
  const path = scratch();
  const args = [MAIN, 'sweep', 'epidemic', '--set', 'people=20', '--every', '5'];
  execFileSync(process.execPath, args, { cwd: path(), stdio: 'pipe' });
  expect(sheet(path('sweep/series.csv'))[0]).toMatchObject({ tick: 0, infected: 10 });
});

describe('a precision', () => {
  it('gives each condition the runs that its spread needs', async () => {
    const path = scratch();
    const plan = { vary: { spread: [0, 1, 2] }, ticks: 1, precision: { height: 0.2 }, seed: 1 };
    const results = await all(sweep(WALK, { ...plan, workers: 2, out: path() }));
    const rows = sheet(path('summary.csv')).slice(0, 3);
    for (const { low, high } of rows) expect((high - low) / 2).toBeLessThanOrEqual(0.2);
    // (1.96 × spread / 0.2)² is 96 and 384.
    expect([rows[0].n, rows[1].n / 96, rows[2].n / 384]).toEqual([
      20,
      expect.closeTo(1, 0),
      expect.closeTo(1, 0),
    ]);
    expect(sheet(path('results.csv'))).toHaveLength(results.length);
    expect(sheet(path('differences.csv'))[2].pairs).toBe(rows[1].n);
    expect(await all(sweep(walk, plan))).toEqual(results);
  });

  it('counts only the runs that have the value, and holds on both sides of a share', async () => {
    const rare = formula({}, (_, random) => ({
      seldom: random.next() < 0.1 ? 5 : NaN,
      never: NaN,
      won: 0,
    }));
    const notices = [];
    const runsFor = (precision) =>
      all(sweep(rare, { precision, seed: 1, onNotice: (text) => notices.push(text) }));
    const found = (await runsFor({ seldom: 1 })).filter(({ metrics }) => metrics.seldom === 5);
    expect(found.length).toBeGreaterThanOrEqual(20);
    // After n losses, Wilson's interval reaches to 3.84 / (n + 3.84).
    expect((await runsFor({ won: 0.05 })).length).toBeGreaterThanOrEqual(73);
    expect(await runsFor({ never: 1 })).toHaveLength(20);
    expect(notices).toEqual([expect.stringMatching(/"never" has no finite mean/)]);
  });

  it('stops at the most runs, and says so', async () => {
    const notices = [];
    const plan = { precision: { height: '1%' }, maxRuns: 50, seed: 1 };
    expect(
      await all(sweep(walk, { ...plan, onNotice: (text) => notices.push(text) })),
    ).toHaveLength(50);
    expect(notices).toEqual([expect.stringMatching(/After 50 runs, 1 of 1 conditions/)]);
  });
});
