import { run } from 'pincer';
import queue from 'pincer/examples/queue';
import { expect, test } from 'vitest';

const meanInSystem = (params) => run(queue, { seed: 1, params }).finish().metrics.meanInSystem;

// Each length makes 3% about two and a half standard errors.
test.each([
  [0.5, 200_000],
  [0.8, 800_000],
])('at a load of %d it holds ρ/(1 − ρ) customers', (arrival, seconds) => {
  const mean = meanInSystem({ arrival, seconds, step: 50 });
  expect(Math.abs((mean * (1 - arrival)) / arrival - 1)).toBeLessThan(0.03);
});

test('the length of a tick changes nothing', () => {
  const [fine, ...others] = [0.125, 1, 2000].map((step) => meanInSystem({ seconds: 2000, step }));
  for (const other of others) expect(other).toBeCloseTo(fine, 9);
});
