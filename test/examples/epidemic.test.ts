import { run } from 'pincer';
import epidemic, { contacts } from 'pincer/examples/epidemic';
import { expect, test } from 'vitest';

const finish = (params, seed = 1) =>
  run(epidemic, { seed, params: { people: 10_000, ...params } }).finish();
const attackRate = (params) =>
  [1, 2, 3, 4].reduce((sum, seed) => sum + finish(params, seed).metrics.attackRate / 4, 0);

/** The root above 0 of z = next(z). */
const fixedPoint = (next) => Array.from({ length: 200 }).reduce((z) => next(z), 1);

test('among people who mix, the attack rate solves the final size equation', () => {
  const expected = fixedPoint((z) => 1 - Math.exp(-2 * z));
  expect(Math.abs(attackRate({ beta: 2, gamma: 1 }) - expected)).toBeLessThan(0.01);
});

test('on a random network, it is the size of the percolation cluster', () => {
  const passes = 3 / 8 / (3 / 8 + 1);
  const expected = fixedPoint((z) => 1 - Math.exp(-8 * passes * z));
  expect(Math.abs(attackRate({ network: 'random', beta: 3, gamma: 1 }) - expected)).toBeLessThan(
    0.01,
  );
});

test.each(['small-world', 'scale-free'])(
  'shunning the ill spares people on a %s network',
  (network) => {
    const [fixed, changing] = [0, 1].map((rewiring) =>
      finish({ people: 3000, network, beta: 1, rewiring }),
    );
    expect(changing.metrics.attackRate).toBeLessThan(fixed.metrics.attackRate - 0.05);
    expect(changing.metrics.infected).toBe(0);
    expect(changing.snapshot.get(contacts).count()).toBe(fixed.snapshot.get(contacts).count());
  },
);
