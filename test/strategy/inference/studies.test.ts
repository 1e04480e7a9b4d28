import { bayesFilter, graphMatcher } from 'pincer/strategy';
import { expect, test } from 'vitest';
import {
  calibration,
  leftOut,
  sightingsNeeded,
  switchDelays,
} from '../../../bench/inference/studies.js';

const study = { seed: 'tests', matches: 20 };

test('the filter is calibrated on teams drawn from its library', () => {
  expect(calibration(bayesFilter, { ...study, matches: 100 }).mean).toBeLessThan(0.03);
});

test.each([0, 2])(
  'a strategy left out, with %d new roles, is flagged and then recognised',
  (newPolicies) => {
    const { flagged, alarm, recognised } = leftOut(bayesFilter, study, { newPolicies });
    expect(flagged).toBeGreaterThanOrEqual(0.9);
    expect(alarm).toBeLessThan(0.05);
    expect(recognised).toBeGreaterThanOrEqual(0.85);
  },
);

test.each([
  ['filter', bayesFilter, 20],
  ['graph matcher', graphMatcher, 40],
])('the %s names a strategy through gaps, and notices a switch', (_, make, ticks) => {
  expect(sightingsNeeded(make, study, { seen: 0.5, ticks: 100 })).toBeLessThan(200);
  const delays = switchDelays(make, study, { at: 50, after: 60 });
  expect(delays.filter(({ delay }) => delay < ticks).length).toBeGreaterThan(14);
});

test('the graph matcher refuses a policy that has no graph', () => {
  const library = { policies: { free: () => 1 }, strategies: { any: ['free'] } };
  expect(() => graphMatcher(library)).toThrow(/"free" is a function/);
});
