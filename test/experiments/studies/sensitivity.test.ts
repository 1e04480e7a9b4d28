import { readFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { jsonLines, pincer, scratch } from '../recording/harness.js';
import {
  decay,
  formula,
  integer,
  ishigami,
  ISHIGAMI,
  number,
  oneOf,
  sensitivity,
} from './fixtures/built.js';

const turn = { from: -Math.PI, to: Math.PI };
const unit = { from: 0, to: 1 };
/** Ishigami's first-order and total indices, from their closed form. */
const EXACT = { x: [0.3139, 0.5576], y: [0.4424, 0.4424], z: [0, 0.2437], idle: [0, 0] };

function expectExact(found, within) {
  for (const { parameter, first, total, firstInterval, totalInterval } of found)
    [
      [first, firstInterval],
      [total, totalInterval],
    ].forEach(([index, [low, high]], i) => {
      const exact = EXACT[parameter][i];
      expect(Math.abs(index - exact)).toBeLessThan(within);
      expect([low <= exact, exact <= high]).toEqual([true, true]);
    });
}

describe("Sobol's indices", () => {
  it("are Ishigami's, within their intervals", async () => {
    const ranges = { x: turn, y: turn, z: turn };
    const found = await sensitivity(ishigami, { ranges, metric: 'f', samples: 4096, seed: 1 });
    expect(found.map(({ noise }) => noise)).toEqual([0, 0, 0]);
    expectExact(found, 0.02);
  });

  it('give none of the noise to a parameter, even one that stirs it', async () => {
    const ranges = { x: turn, y: turn, z: turn, idle: unit };
    const found = await sensitivity(ishigami, {
      ranges,
      params: { noise: 3 },
      metric: 'f',
      samples: 2048,
      seed: 1,
    });
    expectExact(found, 0.08);
    // The function's own variance is 13.84.
    expect(found[0].noise).toBeCloseTo(9 / (9 + 13.84), 1);
  });

  it('are absent for a metric that is all chance, or constant', async () => {
    const idle = formula({ x: 0 }, ({ x }, random) => ({
      chance: Math.sin(1e4 * x + 2 * Math.PI * random.next()),
      'mass(kg)': 0.1,
    }));
    const notices = [];
    for (let seed = 0; seed < 20; seed++) {
      const found = await sensitivity(idle, {
        ranges: { x: unit },
        metric: ['chance', 'mass(kg)'],
        samples: 64,
        seed,
        onNotice: (text) => notices.push(text),
      });
      expect(found[1].total).toBeNaN();
    }
    // The test is at the level of 95%, so chance passes it now and then.
    expect(notices.filter((text) => /chance could explain/.test(text)).length).toBeGreaterThan(16);
  });

  it('follow every sort of range', async () => {
    const params = {
      normal: 0,
      half: number(0, { min: 0 }),
      log: 1,
      die: integer(1),
      coin: oneOf('h', 't'),
    };
    const sum = formula(params, (p) => ({
      y: p.normal + p.half + Math.log(p.log) + p.die + (p.coin === 'h' ? 0 : 2),
    }));
    const ranges = {
      normal: { mean: 5, sd: 2 },
      half: { mean: 0, sd: 2 },
      log: { from: 1, to: Math.exp(6), log: true },
      die: { from: 1, to: 6 },
      coin: ['h', 't'],
    };
    const variances = [4, 4 * (1 - 2 / Math.PI), 3, 35 / 12, 1];
    const all = variances.reduce((a, b) => a + b);
    const found = await sensitivity(sum, { ranges, metric: 'y', seed: 1 });
    found.forEach(({ total }, i) =>
      expect(Math.abs(total - variances[i] / all)).toBeLessThan(0.02),
    );
  });

  it('are the same on any number of workers, and more samples reuse the earlier runs', async () => {
    const path = scratch();
    const study = (out, workers, samples) =>
      pincer(
        ...`sensitivity ${ISHIGAMI} --range x=-3..3 --range y=normal(0,1) --set noise=1 --metric f`.split(
          ' ',
        ),
        ...['--samples', samples, '--seed', 1, '--json', '--workers', workers, '--out', path(out)],
      );
    await study('a', 1, 8);
    const [grown, whole] = [await study('a', 1, 16), await study('b', 2, 16)];
    expect(jsonLines(whole.stdout).map(({ parameter }) => parameter)).toEqual(['x', 'y']);
    expect(grown.stdout).toBe(whole.stdout);
    expect(grown.stderr).toMatch(/64 resumed/);
    expect(readFileSync(path('a/report.html'), 'utf8')).toBe(
      readFileSync(path('b/report.html'), 'utf8'),
    );
    expect((await pincer('sweep', ISHIGAMI, '--out', path('a'))).stderr).toMatch(
      /made with pincer sensitivity/,
    );
  });
});

describe("Morris's screening", () => {
  it('finds slopes, interactions and idle parameters', async () => {
    const curve = formula({ a: 0, b: 0, c: 0, idle: 0 }, ({ a, b, c }) => ({ y: -3 * a + b * c }));
    const ranges = {
      a: { from: 0, to: 2 },
      b: { from: -1, to: 1 },
      c: { from: -1, to: 1 },
      idle: unit,
    };
    const [a, b, , idle] = await sensitivity(curve, {
      ranges,
      metric: 'y',
      method: 'morris',
      samples: 200,
      seed: 1,
    });
    const near = (value) => expect.closeTo(value, 1);
    expect(a).toMatchObject({ mu: near(-6), muStar: near(6), sigma: near(0) });
    // Its effect is 2c.
    expect(b).toMatchObject({ mu: near(0), muStar: near(1), sigma: near(2 / Math.sqrt(3)) });
    expect(idle).toMatchObject({ mu: 0, muStar: 0, sigma: 0 });
  });

  it('gives a switch or a few whole numbers the change from end to end', async () => {
    const sum = formula({ x: 0, on: true, n: integer(0) }, ({ x, on, n }) => ({
      y: x + on + n / 2,
    }));
    const ranges = { x: unit, on: [false, true], n: { from: 0, to: 2 } };
    const options = { ranges, metric: 'y', method: 'morris', samples: 100, seed: 1 };
    for (const { muStar } of await sensitivity(sum, options)) expect(muStar).toBeCloseTo(1, 9);
  });

  it('takes no noise for an effect', async () => {
    const options = {
      ranges: { y: turn, idle: unit },
      params: { noise: 1 },
      samples: 200,
      seed: 1,
    };
    const [, { muStarInterval }] = await sensitivity(ishigami, {
      ...options,
      metric: 'f',
      method: 'morris',
    });
    // The mean size of the noise's own effects is 1.6.
    expect([muStarInterval[0] < 0, muStarInterval[1] < 0.6]).toEqual([true, true]);
  });
});

it.each([
  [{ metric: 'amont' }, /Did you mean "amount"/],
  [{ metric: 'firstTick(amount < 1)' }, /of 16 samples lack a finite "firstTick\(amount < 1\)"/],
  [{ ranges: { rat: unit } }, /Did you mean "rate"/],
  [
    { ranges: { rate: { from: 0, to: 1, log: true } } },
    /logarithmic range of "rate" must be a number above 0/,
  ],
  [{ params: { rate: 1 } }, /"rate" its values twice/],
  [{ sample: 3 }, /sensitivity\(\) has no "sample"/],
  [{ signal: AbortSignal.abort(new Error('enough')) }, /enough/],
])('sensitivity() refuses %j', (options, message) =>
  expect(
    sensitivity(decay, { ranges: { rate: unit }, metric: 'amount', samples: 16, ...options }),
  ).rejects.toThrow(message),
);
