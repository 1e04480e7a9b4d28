import fc from 'fast-check';
import { math, Random, vec } from 'pincer';
import { expect, test } from 'vitest';

test.each([
  ['sin', -1e5, 1e5],
  ['cos', -1e5, 1e5],
  ['tan', -1.5, 1.5],
  ['atan', -1e9, 1e9],
  ['asin', -1, 1],
  ['acos', -1, 1],
  ['exp', -700, 700],
  ['log', 5e-324, 1e308],
  ['tanh', -30, 30],
])('math.%s agrees with Math', (name, min, max) => {
  const even = fc.integer({ min: 0, max: 1e6 }).map((i) => min + (i / 1e6) * (max - min));
  const agrees = (x) =>
    Math.abs(math[name](x) - Math[name](x)) <= 2e-15 * Math.max(1, Math.abs(Math[name](x)));
  fc.assert(fc.property(fc.oneof(even, fc.double({ min, max, noNaN: true })), agrees), {
    seed: 1,
    numRuns: 2000,
  });
  expect(math[name](NaN)).toBeNaN();
});

test('math handles quadrants, powers and the ends of its ranges', () => {
  for (const y of [-2, 0, 3])
    for (const x of [-5, 0, 1]) expect(math.atan2(y, x)).toBeCloseTo(Math.atan2(y, x), 14);
  expect([math.pow(-2, 3), math.pow(2, -2), math.pow(0, 0.5), math.pow(7, 0)]).toEqual([
    -8, 0.25, 0, 1,
  ]);
  expect(math.pow(2, 0.5)).toBeCloseTo(Math.SQRT2, 15);
  expect([
    math.exp(-1e9),
    math.exp(1e9),
    math.exp(0),
    math.log(0),
    math.log(1),
    math.log(-1),
  ]).toEqual([0, Infinity, 1, -Infinity, 0, NaN]);
  expect([math.wrapAngle(Math.PI), math.wrapAngle(-Math.PI), math.wrapAngle(1)]).toEqual([
    Math.PI,
    Math.PI,
    1,
  ]);
});

test('vectors keep their dimensions, and a zero vector stays finite', () => {
  expect(vec.add({ x: 1, y: 2 }, { x: 1, y: 1, z: 1 }, 2)).toEqual({ x: 3, y: 4 });
  expect(vec.limit({ x: 0, y: 6, z: 8 }, 5)).toEqual({ x: 0, y: 3, z: 4 });
  expect(vec.normalize({ x: 0, y: 0 })).toEqual({ x: 0, y: 0 });
  expect(vec.angle(vec.rotate(vec.fromAngle(1), 0.5))).toBeCloseTo(1.5, 14);
});

test('streams differ when their seeds and names run together alike', () => {
  const firsts = [
    [1, '12'],
    [11, '2'],
    [112, ''],
    [1, ''],
    [11, ''],
  ].map(([seed, name]) => new Random(seed, name).next());
  expect(new Set(firsts).size).toBe(5);
});

test.each([
  ['between', (random) => random.between(2, 8), 5, 3],
  ['int', (random) => random.int(6), 2.5, 35 / 12],
  ['chance', (random) => +random.chance(0.2), 0.2, 0.16],
  ['normal', (random) => random.normal(3, 2), 3, 4],
  ['exponential', (random) => random.exponential(2), 2, 4],
  ['poisson', (random) => random.poisson(3), 3, 3],
  ['weighted', (random) => random.weighted([1, 0, 3]), 1.5, 0.75],
  ['shuffled', (random) => random.shuffled([0, 1, 2, 3])[0], 1.5, 1.25],
])('%s has its mean and variance', (name, draw, mean, variance) => {
  const random = new Random('moments', name);
  const draws = Array.from({ length: 40_000 }, () => draw(random));
  const moment = (f) => draws.reduce((sum, x) => sum + f(x), 0) / draws.length;
  expect(Math.abs(moment((x) => x) - mean)).toBeLessThan(4 * Math.sqrt(variance / draws.length));
  expect(moment((x) => (x - mean) ** 2) / variance).toBeCloseTo(1, 1);
});

test('the distance between points counts a missing z as 0', () => {
  expect(vec.distance({ x: 1, y: 1 }, { x: 4, y: 5 })).toBe(5);
  expect(vec.distance({ x: 1, y: 1 }, { x: 3, y: 4, z: 6 })).toBe(7);
});
