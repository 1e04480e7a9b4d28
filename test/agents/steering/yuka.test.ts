import { near } from 'pincer';
import * as s from 'pincer/steering';
import { expect, test } from 'vitest';
import { at, forceOf, gap, mark } from './arena.js';

const me = { position: at(1, 2, 3), velocity: at(2, -1, 0.5) };
const a = { position: at(7, -3, 4), velocity: at(-1, 3, 1) };
const b = { position: at(-2, 6, 1), velocity: at(0, 2, -2) };
const body = s.pointMass({ maxSpeed: 5, maxForce: 1, reaction: 1 });

// The forces that Yuka 0.7.8 gives. The benchmark compares many more states with Yuka itself.
test.each([
  ['seek', s.seek(a), at(1.81000381, -2.17500318, 0.13500064)],
  ['flee', s.flee(a), at(-5.81000381, 4.17500318, -1.13500064)],
  ['arrive', s.arrive(a, { slowing: 3 }), at(0, -0.66666667, -0.16666667)],
  ['pursue', s.pursue(a), at(2.33379385, -0.85219117, 1.16961635)],
  ['evade', s.evade(a), at(-6.33379385, 2.85219117, -2.16961635)],
  ['interpose', s.interpose(a, b, { slowing: 3 }), at(-1.55527708, 1.10971873, -0.72194375)],
  [
    'stayOnPath',
    s.stayOnPath([a.position, b.position], { radius: 0.1, lookAhead: 1 }),
    at(2.38485314, -1.32776154, -1.09547388),
  ],
  ['separation', s.separation(near(mark)), at(0.00667408, -0.05728587, 0.05283648)],
  ['separation from a list', s.separation(() => [a, b]), at(0.00667408, -0.05728587, 0.05283648)],
])('%s agrees with Yuka', (_, steering, expected) => {
  const force = forceOf(steering, { body, space: { dimensions: 3 }, agents: [me], marks: [a, b] });
  expect(gap(force, expected)).toBeLessThan(1e-7);
});
