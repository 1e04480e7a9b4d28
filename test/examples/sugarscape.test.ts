import { run } from 'pincer';
import sugarscape, { spice, spiceCap, sugar, sugarCap, trader } from 'pincer/examples/sugarscape';
import { expect, test } from 'vitest';

const mean = (values) => values.reduce((sum, value) => sum + value) / values.length;

test('the land feeds about a third of the traders, at a price near 1', () => {
  const seeds = Array.from({ length: 6 }, (_, seed) => seed);
  const ends = seeds.map((seed) => run(sugarscape, { seed }).finish().metrics);
  expect(mean(ends.map(({ traders }) => traders))).toBeGreaterThan(58);
  expect(mean(ends.map(({ traders }) => traders))).toBeLessThan(78);
  expect(Math.abs(mean(ends.map(({ price }) => Math.log(price))))).toBeLessThan(0.2);
});

test('trade makes and loses no goods', () => {
  const running = run(sugarscape, { seed: 1 });
  for (let before = running.snapshot; before.tick < 3; before = running.snapshot) {
    const after = running.step();
    expect(running.metrics.volume).toBeGreaterThan(100);
    for (const [good, crop, cap] of [
      ['sugar', sugar, sugarCap],
      ['spice', spice, spiceCap],
    ]) {
      const caps = before.get(cap).values;
      const growth = before.get(crop).values.filter((value, i) => value < caps[i]).length;
      const total = (world) => world.sum(trader, good) + world.get(crop).sum();
      expect(after.count(trader)).toBe(200);
      expect(total(after)).toBe(total(before) + growth - before.sum(trader, `${good}Need`));
    }
  }
});
