import { readFileSync, writeFileSync } from 'node:fs';
import { pathToFileURL } from 'node:url';
import { describe, expect, it } from 'vitest';
import { jsonLines, launch, pincer, scratch, until } from '../recording/harness.js';
import { linesOf } from '../sweep/fixtures/built.js';
import { calibrate, decay, DECAY, formula, Random } from './fixtures/built.js';

const TICKS = [...Array(21).keys()];
const exact = TICKS.map((tick) => ({ tick, amount: 80 * Math.exp(-0.2 * tick) }));
const ranges = { start: { from: 10, to: 200 }, rate: { from: 0, to: 1 } };

describe('the posterior', () => {
  it.each([
    ['model', formula({ mu: 0 }, ({ mu }, random) => ({ y: random.normal(mu, 0.5) })), {}],
    ['measurement', formula({ mu: 0 }, ({ mu }) => ({ y: mu })), { y: 0.5 }],
  ])('of a normal mean is the exact one, with noise in the %s', async (_, subject, noise) => {
    const options = { ranges: { mu: { mean: 0, sd: 1 } }, target: [{ y: 2 }], noise, seed: 1 };
    const { posterior, closest } = await calibrate(subject, options);
    const [{ mean, sd }] = posterior.marginals;
    expect(Math.abs(mean - 1.6)).toBeLessThan(0.07);
    expect(Math.abs(sd - 0.447)).toBeLessThan(0.08);
    expect(Math.abs(closest.params.mu - 2)).toBeLessThan(0.2);
  });

  it('has the width of linear regression, where only the data have noise', async () => {
    const random = new Random(1);
    const target = exact.map(({ tick, amount }) => ({
      tick,
      amount: amount + random.normal(0, 3),
    }));
    const options = {
      ranges: { start: ranges.start },
      params: { rate: 0.2 },
      target,
      particles: 300,
      seed: 1,
    };
    const shape = TICKS.map((tick) => Math.exp(-0.2 * tick));
    const size = Math.hypot(...shape);
    const slope = target.reduce((sum, { amount }, i) => sum + amount * shape[i], 0) / size ** 2;
    const error = 3 / size;
    for (const [noise, within] of [
      [{ amount: 3 }, 0.2],
      [undefined, 0.5],
    ]) {
      const [{ mean, sd }] = (await calibrate(decay, { ...options, noise })).posterior.marginals;
      expect(Math.abs(sd / error - 1)).toBeLessThan(within);
      expect(Math.abs(mean - slope) / error).toBeLessThan(2 * within);
    }
  });

  it('is centred on the truth where luck bends the data', async () => {
    // Luck lowers a by its square, and b shows that the data had none. So x is 1.
    const bent = formula({ x: 0 }, ({ x }, random) => {
      const luck = random.normal();
      const idle = [...'cdefgh'].map((name) => [name, random.normal()]);
      return { a: x - luck * luck, b: luck, ...Object.fromEntries(idle) };
    });
    const target = [{ a: 1, b: 0, c: 0, d: 0, e: 0, f: 0, g: 0, h: 0 }];
    const options = { ranges: { x: { from: -4, to: 6 } }, target, seed: 1 };
    const [{ mean }] = (await calibrate(bent, options)).posterior.marginals;
    // A plane alone gives 1.3.
    expect(Math.abs(mean - 1)).toBeLessThan(0.08);
  });

  it('keeps both of two explanations, and the fit takes one', async () => {
    const square = formula({ x: 0 }, ({ x }, random) => ({ y: random.normal(x * x, 0.1) }));
    const { params, posterior } = await calibrate(square, {
      ranges: { x: { from: -2, to: 2 } },
      target: [{ y: 1 }],
      particles: 200,
      seed: 1,
    });
    expect(Math.abs(params.x)).toBeCloseTo(1, 0.7);
    expect(posterior.marginals[0]).toMatchObject({
      low: expect.closeTo(-1, 0.5),
      high: expect.closeTo(1, 0.5),
      pinned: false,
    });
  });

  it('says which parameters the data do not pin down', async () => {
    const notices = [];
    const { posterior } = await calibrate(decay, {
      ranges: {
        start: ranges.start,
        rate: { from: 0.1, to: 0.4 },
        factor: { from: 0.5, to: 2 },
        idle: ranges.rate,
      },
      target: exact,
      noise: { amount: 1 },
      particles: 150,
      seed: 1,
      onNotice: (text) => notices.push(text),
    });
    expect(posterior.marginals.map(({ pinned }) => pinned)).toEqual([true, false, false, false]);
    expect(notices).toContainEqual(
      expect.stringMatching(/not pin down rate.* trades off against factor/),
    );
  });
});

describe('the best fit', () => {
  it("follows Rosenbrock's valley to its end", async () => {
    const valley = formula({ x: 0, y: 0 }, ({ x, y }) => ({ a: 10 * (y - x * x), b: 1 - x }));
    const wide = { from: -5, to: 5 };
    const { params, loss, posterior } = await calibrate(valley, {
      ranges: { x: wide, y: wide },
      target: [{ a: 0, b: 0 }],
      particles: 0,
      seed: 1,
    });
    expect([params.x, params.y, loss, posterior]).toEqual([
      expect.closeTo(1, 3),
      expect.closeTo(1, 3),
      expect.closeTo(0, 3),
      undefined,
    ]);
  });

  it('copes with noise, and with totals beside a series', async () => {
    const target = [...exact.slice(5), { 'max(amount)': 80 }];
    const { params } = await calibrate(decay, {
      ranges,
      params: { shocks: 3 },
      target,
      particles: 0,
      seed: 1,
    });
    expect([params.start / 80, params.rate / 0.2]).toEqual([
      expect.closeTo(1, 1),
      expect.closeTo(1, 1),
    ]);
  });

  it('warns of totals from runs that were cut off', async () => {
    const notices = [];
    const { params } = await calibrate(decay, {
      ranges: { rate: ranges.rate },
      params: { start: 80 },
      target: [{ 'last(amount)': exact[5].amount }],
      ticks: 5,
      particles: 0,
      seed: 1,
      onNotice: (text) => notices.push(text),
    });
    expect(params.rate).toBeCloseTo(0.2, 4);
    expect(notices).toEqual([expect.stringMatching(/runs were cut off at tick 5/)]);
  });

  it('warns of a model that cannot explain the data', async () => {
    const notices = [];
    const target = TICKS.map((tick) => ({ tick, amount: 50 + tick }));
    const { warnings } = await calibrate(decay, {
      ranges,
      target,
      particles: 0,
      seed: 1,
      onNotice: (text) => notices.push(text),
    });
    expect(warnings).toEqual(notices);
    expect(notices).toEqual([
      expect.stringMatching(/does not explain/),
      expect.stringMatching(/best rate is at an end/),
    ]);
  });
});

it('pincer calibrate reads a saved sheet, and a killed one resumes to the same result', async () => {
  const path = scratch();
  const rows = exact.map(({ tick, amount }) => `${tick};${amount.toFixed(2).replace('.', ',')};ok`);
  writeFileSync(path('data.csv'), ['Trial 4;;', 'Day;Grams;Note', ...rows, ';;'].join('\r\n'));
  const args = (out, workers) => [
    ...`calibrate ${DECAY} --range rate=log(0.01..1) --set start=80 --set shocks=1 --particles 50`.split(
      ' ',
    ),
    ...['--target', path('data.csv'), '--column', 'tick=day', '--column', 'amount=grams'],
    ...['--seed', 1, '--json', '--workers', workers, '--out', path(out)],
  ];
  const killed = launch(...args('a', 1));
  await until(() => linesOf(path('a/runs.jsonl')).length > 200);
  killed.child.kill('SIGKILL');
  await killed.ended;
  const [resumed, whole] = [await pincer(...args('a', 1)), await pincer(...args('b', 2))];
  expect(resumed.stderr).toMatch(/\d{3} resumed/);
  expect(resumed.stdout).toBe(whole.stdout);
  expect(jsonLines(whole.stdout).at(-1)).toEqual({
    params: expect.objectContaining({ rate: expect.closeTo(0.2, 1.5) }),
    loss: expect.any(Number),
  });
  for (const file of ['report.html', 'posterior.csv', 'fit.csv'])
    expect(readFileSync(path('a', file), 'utf8')).toBe(readFileSync(path('b', file), 'utf8'));
});

it('the order of the columns, a percentage, and columns of remarks or dates change nothing', async () => {
  const pair = formula({ x: 0 }, ({ x }) => ({ a: x, b: 2 * x }));
  const options = { ranges: { x: ranges.rate }, noise: { a: 0.1, b: 0.3 }, particles: 50, seed: 1 };
  const target = scratch()('data.csv');
  writeFileSync(target, 'b,Remarks,Date,a\n1,wet day,01.03.2026,40%');
  expect(await calibrate(pair, { ...options, target: pathToFileURL(target) })).toEqual(
    await calibrate(pair, { ...options, target: [{ a: 0.4, b: 1 }] }),
  );
});

it('says which column of a metric it leaves out', async () => {
  const pair = formula({ x: 0 }, ({ x }) => ({ a: x, b: 2 * x }));
  const notices = [];
  await calibrate(pair, {
    ranges: { x: ranges.rate },
    target: [{ first: 0.4, b: 1 }],
    columns: { a: 'first' },
    particles: 0,
    seed: 1,
    onNotice: (text) => notices.push(text),
  });
  expect(notices).toEqual([expect.stringMatching(/column "b" is left out/)]);
});

it.each([
  ['Day,amount\n1,2', {}, /--column "tick=Day"/],
  ['Day,amount\n1,2', { columns: { Day: 'tick' } }, /comes first.*--column "tick=Day"/],
  ['Day,amount\n2026-03-01,2', { columns: { tick: 'Day' } }, /:2: Day holds dates/],
  ['tick,amount,share\n1,2,5%', {}, /no metric "share"/],
  ['tick,amont\n1,2', {}, /data.csv: The model has no metric "amont". Did you mean "amount"/],
  ['tick,amount\n1,2\n1.5,3', {}, /data.csv:3: The tick must be a whole number/],
  ['tick,amount\n1,2\n\n1,3', {}, /:4: amount has a value for tick 1 on line 2 too/],
  ['tick,amount\n1,few', {}, /:2: amount must be a number/],
  ['amount\n1\n2', {}, /--column tick=NAME/],
  ['tick,max(amount)\n1,2', {}, /row with no tick/],
  ['tick,amount\n1,2\n2,3\n,5', {}, /:4: amount has a value with no tick.*last\(amount\)/],
  ['firstTick(amount > 900)\n3', {}, /no finite firstTick\(amount > 900\)/],
  ['tick,amount\n1,', {}, /has 0 values/],
  ['tick,amount\n9,2', { ticks: 5 }, /goes on to tick 9/],
  ['tick,amount\n9,2', { noise: { amout: 1 } }, /Did you mean "amount"/],
])('calibrate() refuses the target %j with %j', async (text, options, message) => {
  const target = scratch()('data.csv');
  writeFileSync(target, text);
  await expect(calibrate(decay, { ranges, target, ...options })).rejects.toThrow(message);
});
