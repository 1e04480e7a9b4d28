import { run } from 'pincer';
import evacuation, { person } from 'pincer/examples/evacuation';
import { expect, test } from 'vitest';
import { leastDistance } from '../helpers.js';

const play = (params, seed = 1) => run(evacuation, { seed, params }).finish().metrics;

// Seyfried (2009) measured 1.61 to 1.97 at doors of 0.8 to 1.2 m, and Liddle (2009) 1.80 to 2.18 at 0.9 to 2.5 m.
test.each([0.8, 1.2, 2.5])('all leave by a door of %d m, at the flow of people', (doorWidth) => {
  const { flow, left } = play({ people: 150, doorWidth });
  expect(left).toBe(150);
  expect(flow).toBeGreaterThan(1.61);
  expect(flow).toBeLessThan(2.18);
});

test.each([0.5, 0.6])('the last few do not jam a door of %d m', (doorWidth) => {
  for (let seed = 0; seed < 25; seed++) expect(play({ people: 6, doorWidth }, seed).left).toBe(6);
});

test('nobody overlaps in the crush', () => {
  const running = run(evacuation, { seed: 1, params: { people: 100, doorWidth: 0.8 } });
  let least = Infinity;
  for (let tick = 0; tick < 200; tick++)
    least = Math.min(least, leastDistance(running.step().all(person)));
  expect(least).toBeGreaterThan(0.2999);
});

test('an empty room has no flow', () => {
  expect(play({ people: 0 })).toEqual({ flow: 0, left: 0 });
});
