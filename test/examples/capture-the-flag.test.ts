import { checkpoint, resume, run } from 'pincer';
import game, { payoffs, strategies } from 'pincer/examples/capture-the-flag';
import { teamsIn } from 'pincer/strategy';
import { watch } from 'pincer/testing';
import { distinctUntilChanged, map } from 'rxjs';
import { expect, test } from 'vitest';

const names = Object.keys(strategies);
const counterTo = (theirs) => names.find((ours) => payoffs[ours][theirs] > 0);

const games = (params) =>
  [0, 1, 2, 3, 4].map((i) => run(game, { seed: `test-${i}`, params }).finish());
const lead = (matches) =>
  matches.reduce((sum, { metrics }) => sum + metrics.blueCaptures - metrics.redCaptures, 0) /
  matches.length;

test('blue names each strategy from what it sees, counters it, and wins on the whole', () => {
  const matches = names.flatMap((red) => games({ red }));
  const countered = matches.filter(
    ({ metrics, params, snapshot }) =>
      metrics.identified && teamsIn(snapshot).blue.strategy === counterTo(params.red),
  );
  expect(countered.length).toBeGreaterThanOrEqual(14);
  expect(lead(matches)).toBeGreaterThan(0.5);
}, 30_000);

test('keeping to one strategy loses to the counters in the table', () => {
  expect(lead(names.flatMap((blue) => games({ blue, red: counterTo(blue) })))).toBeLessThan(-2);
}, 30_000);

test('blue keeps its strategy until it has seen something', () => {
  const strategy = (world) => teamsIn(world).blue?.strategy ?? 'none';
  watch(game, ({ world$ }) => world$.pipe(map(strategy), distinctUntilChanged()), {
    seed: 1,
    ticks: 10,
  }).expect('nb--------|', { n: 'none', b: 'balanced' });
});

test('a game of all four ways to decide resumes exactly', () => {
  const match = run(game, { seed: 1, params: { seconds: 40 } });
  match.step(150);
  const resumed = resume(game, checkpoint(match));
  expect(resumed.finish().snapshot.hash).toBe(match.finish().snapshot.hash);
});
