import { Random } from 'pincer';
import { expect, test } from 'vitest';

const DRAWS = 30_000;
const sample = (name, args) => {
  const random = new Random('draws', `${name}(${args})`);
  return Float64Array.from({ length: DRAWS }, () => random[name](...args)).sort();
};

/** Kolmogorov's statistic at some points. A right sampler stays below 1.95 in 999 of 1,000 trials. */
function gap(sorted, points) {
  let below = 0;
  const gaps = points.map(([x, chance]) => {
    while (sorted[below] <= x) below++;
    return Math.abs(below / DRAWS - chance);
  });
  return Math.max(...gaps) * Math.sqrt(DRAWS);
}

/** The distribution of weights at ascending points, from their logarithms. */
function cumulative(xs, logs) {
  const most = logs.reduce((a, b) => Math.max(a, b));
  let sum = 0;
  const sums = logs.map((each) => (sum += Math.exp(each - most)));
  return xs.map((x, i) => [x, sums[i] / sum]);
}

test.each([
  [1, 0.5],
  [19, 0.5],
  [20, 0.5],
  [30, 0.9],
  [101, 0.1],
  [1000, 0.7],
  [1e6, 0.3],
  [1e15, 3e-15],
  [9e15, 1e-14],
])('binomial(%d, %d) has its distribution', (n, p) => {
  const reach = Math.ceil(8 * Math.sqrt(n * p * (1 - p)) + 5);
  const [from, to] = [Math.max(0, Math.floor(n * p) - reach), Math.min(n, n * p + reach)];
  const ks = Array.from({ length: to - from + 1 }, (_, i) => from + i);
  let log = 0;
  const logs = ks.map((k) => (k > from ? (log += Math.log((((n - k + 1) / k) * p) / (1 - p))) : 0));
  const draws = sample('binomial', [n, p]);
  expect(draws.every((k) => Number.isInteger(k) && k >= 0 && k <= n)).toBe(true);
  expect(gap(draws, cumulative(ks, logs))).toBeLessThan(1.95);
});

const upTo = (count, f) => Array.from({ length: count }, (_, i) => f(i + 1));
/** A distribution by the midpoint rule, after the change of variable x = f(t) for t from 0 to 1. */
const integrated = (f, logDensity, steps = 20_000) =>
  cumulative(
    upTo(steps, (i) => f(i / steps)),
    upTo(steps, (i) => logDensity(f((i - 0.5) / steps), (i - 0.5) / steps)),
  );
const gammaOf = (shape, scale) =>
  integrated(
    (t) => scale * (2 * shape + 30) * t ** 20,
    (x, t) => (shape - 1) * Math.log(x) - x / scale + 19 * Math.log(t),
  );

test.each([
  ['geometric', [0.3], upTo(40, (k) => [k, 1 - 0.7 ** k])],
  ['geometric', [1e-18], upTo(40, (k) => [k * 1e17, 1 - Math.exp(-k / 10)])],
  ['gamma', [0.1, 2], gammaOf(0.1, 2)],
  ['gamma', [1], gammaOf(1, 1)],
  ['gamma', [7.5, 3], gammaOf(7.5, 3)],
  ['beta', [0.5, 0.5], upTo(99, (i) => [i / 100, Math.asin(Math.sqrt(i / 100)) / (Math.PI / 2)])],
  ['beta', [0.3, 1], upTo(99, (i) => [i / 100, (i / 100) ** 0.3])],
  ['beta', [2, 5], integrated(Number, (x) => Math.log(x) + 4 * Math.log(1 - x))],
  ['beta', [1e-6, 3e-6], [[0.5, 0.75]]],
  [
    'logNormal',
    [1, 0.5],
    integrated(
      (t) => Math.exp(1 + 0.5 * (12 * t - 6)),
      (x) => -2 * (Math.log(x) - 1) ** 2,
    ),
  ],
])('%s(%j) has its distribution', (name, args, points) => {
  expect(gap(sample(name, args), points)).toBeLessThan(1.95);
});

test('certain outcomes are exact', () => {
  const random = new Random(1);
  expect([random.binomial(9, 0), random.binomial(9, 1), random.binomial(0, 0.5)]).toEqual([
    0, 9, 0,
  ]);
  expect([random.geometric(1), random.logNormal(0, 0)]).toEqual([1, 1]);
});

test.each([
  ['binomial', [1e15, 0.4]],
  ['binomial', [1e15, 9e-15]],
  ['geometric', [1e-12]],
  ['gamma', [1e12]],
  ['beta', [1e9, 1e-9]],
])('%s(%j) uses a few uniform numbers', (name, args) => {
  const random = new Random(2);
  const { next } = random;
  let used = 0;
  random.next = () => (used++, next());
  for (let i = 0; i < 1000; i++) random[name](...args);
  expect(used).toBeLessThan(10_000);
});

test.each([
  ['binomial', [2.5, 0.5], /trials.*whole/],
  ['binomial', [5], /probability.*from 0 to 1/],
  ['geometric', [0], /above 0/],
  ['gamma', [0], /shape.*above 0/],
  ['gamma', [1, -1], /scale/],
  ['beta', [1], /shape/],
  ['logNormal', [0, -1], /sigma/],
])('%s(%j) is refused', (name, args, message) => {
  expect(() => new Random(3)[name](...args)).toThrow(message);
});
