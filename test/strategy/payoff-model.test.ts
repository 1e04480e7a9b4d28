import { readFileSync } from 'node:fs';
import { learnPayoffs, loadPayoffModel, savePayoffModel, select } from 'pincer/strategy';
import { of } from 'rxjs';
import { expect, test } from 'vitest';
import { reordered } from '../helpers.js';
import { raid, raiders } from './raid.js';

const playbook = {
  west: { policies: ['west'] },
  split: { policies: ['west', 'east'] },
  east: { policies: ['east'] },
};

const facing = (west, more) => ({
  time: 2,
  strategy: 'west',
  playbook,
  rivals: {
    red: {
      belief: { unknown: 1 },
      policies: Object.fromEntries(raiders(west).map((policy, i) => [i, { [policy]: 1 }])),
    },
  },
  ...more,
});

function decide(selection, situation) {
  let [decision, failure] = [];
  of(situation)
    .pipe(selection)
    .subscribe({ next: (value) => (decision = value), error: (error) => (failure = error) });
  if (failure) throw failure;
  return decision;
}

/** A game of one decision, whose payoff is how closely our share at the west gate matches theirs. */
const SHARE = { west: 1, split: 0.5, east: 0 };
const matching = (wests, options) =>
  learnPayoffs(
    ({ selection, match }) => {
      const west = wests[match % wests.length];
      return 100 - 100 * Math.abs(SHARE[decide(selection, facing(west)).to] - west / 4);
    },
    { matches: 1500, ...options },
  );

const payoffs = matching([0, 2, 4]);

test('it learns the payoffs of the line-ups that it met, in their own units', () => {
  for (const west of [0, 2, 4])
    for (const [ours, value] of Object.entries(payoffs.expected(facing(west))))
      expect(Math.abs(value - (100 - 100 * Math.abs(SHARE[ours] - west / 4)))).toBeLessThan(12);
});

test('it rates line-ups that neither side has played', () => {
  const leaning = { ...playbook, westerly: { policies: ['west', 'west', 'west', 'east'] } };
  const against = (west) => payoffs.expected(facing(west, { playbook: leaning }));
  expect(against(1).east).toBeGreaterThan(against(1).west + 30);
  expect(against(3).west).toBeGreaterThan(against(3).east + 30);
  expect(against(4).westerly).toBeGreaterThan(against(4).split);
  expect(against(0).westerly).toBeLessThan(against(0).split);
});

test('a team that has practised finds the best reply to a line-up with no name', () => {
  const learned = learnPayoffs(
    ({ selection, seed, match }) => raid(match % 5, { selection }, seed).result,
    { matches: 500 },
  );
  const selection = select({ payoffs: learned });
  for (const [west, best] of [
    [0, 'east'],
    [2, 'split'],
    [4, 'west'],
  ]) {
    const ends = [1, 2, 3, 4, 5, 6].map((seed) => raid(west, { selection }, seed).views.at(-1));
    expect(ends.filter(({ strategy }) => strategy === best).length).toBeGreaterThan(4);
  }
});

test('a decision says which line-up it answers', () => {
  const { choice, to, reason } = decide(select({ payoffs }), facing(0));
  expect([choice, to]).toEqual(['counter', 'east']);
  expect(reason).toMatch(/^it looks like 100% east; east should get/);
});

test('features tell situations apart, and a saved model gives the same numbers', () => {
  const features = ({ time }) => ({ late: time > 5 });
  const timed = learnPayoffs(
    ({ selection, match }) => {
      const time = match % 2 ? 9 : 1;
      return +(decide(selection, facing(2, { time })).to === (time > 5 ? 'east' : 'split'));
    },
    { matches: 600, features },
  );
  const loaded = loadPayoffModel(savePayoffModel(timed), { features });
  for (const [time, best] of [
    [1, 'split'],
    [9, 'east'],
  ]) {
    expect(loaded.expected(facing(2, { time }))).toEqual(timed.expected(facing(2, { time })));
    expect(decide(select({ payoffs: loaded }), facing(2, { time })).to).toBe(best);
  }
  expect(() => loadPayoffModel(savePayoffModel(timed))).toThrow(/learned with features/);
  const renamed = loadPayoffModel(savePayoffModel(timed), {
    features: ({ time }) => ({ later: time > 5 }),
  });
  expect(() => renamed.expected(facing(2, { time: 1 }))).toThrow(
    /without the feature "later".*Did you mean "late"/,
  );
  const lenient = loadPayoffModel(savePayoffModel(timed), {
    features: (known) => ({ ...features(known), rare: 1 }),
    newFeatures: 'ignore',
  });
  expect(lenient.expected(facing(2, { time: 9 }))).toEqual(timed.expected(facing(2, { time: 9 })));
});

test('with a mirror, it learns of the side that it never saw', () => {
  const mirror = (name) => (name === 'west' ? 'east' : 'west');
  const { west, east } = matching([4], { matches: 400, mirror }).expected(facing(0));
  expect(east).toBeGreaterThan(west + 80);
});

test('a seed gives one model', () => {
  const text = (seed) => savePayoffModel(matching([0, 4], { matches: 40, seed }));
  expect(text(1)).toBe(text(1));
  expect(text(1)).not.toBe(text(2));
});

test('a file whose keys were put in another order gives the same numbers', () => {
  const loaded = loadPayoffModel(reordered(savePayoffModel(payoffs)));
  expect(loaded.expected(facing(1))).toEqual(payoffs.expected(facing(1)));
});

test('the first format still opens', () => {
  const text = readFileSync(new URL('samples/payoff-model-1.json', import.meta.url), 'utf8');
  expect(decide(select({ payoffs: loadPayoffModel(text) }), facing(0)).to).toBe('east');
});

test('selection heeds a score that is clearly below 0, with a model or a table', () => {
  const table = { west: { unknown: 100 }, split: { unknown: 50 }, east: { unknown: 0 } };
  const scoring = (mean, error) => facing(4, { scores: { west: { mean, error } } });
  const { expected } = decide(select({ payoffs: table, heed: 10 }), scoring(-3, 1));
  expect(expected).toEqual({ west: 80, split: 40, east: 0 });
  for (const given of [table, payoffs]) {
    const selection = select({ payoffs: given, heed: 200 });
    expect(decide(selection, scoring(-1, 0.1)).to).toBe('east');
    expect(decide(selection, scoring(-1, 1)).to).toBe('west');
    expect(decide(select({ payoffs: given }), scoring(-1, 0.1)).to).toBe('west');
  }
});

test.each([
  [() => learnPayoffs(() => 1), /No team decided anything in match 0/],
  [() => learnPayoffs(() => undefined), /result of match 0 .* must be a finite number/],
  [() => learnPayoffs(() => 1, { match: 5 }), /Did you mean "matches"/],
  [() => matching([0], { features: () => ({ x: NaN }) }), /The feature "x"/],
  [
    () => learnPayoffs(({ selection }) => [0, 1].map(() => decide(selection, facing(0))).length),
    /for one team in one match/,
  ],
  [() => matching([0], { mirror: () => 'west' }), /but not back/],
  [() => select({ payoffs, learn: true }), /Leave out "learn"/],
  [() => payoffs.expected(facing(0, { playbook: undefined })), /"playbook"/],
  [
    () => payoffs.expected(facing(0, { playbook: { up: { policies: ['wets'] } } })),
    /never played.*Did you mean "west"/,
  ],
  [
    () => payoffs.expected(facing(0, { rivals: { red: { policies: { 1: { a: 1, b: 0 } } } } })),
    /knows none of the policies/,
  ],
  [() => loadPayoffModel(savePayoffModel(payoffs).replace('[0,100]', '[0,9]')), /has changed/],
  [() => loadPayoffModel('{"format":"pincer-payoffs"}'), /no payoff model: its format is/],
])('misuse is refused: %#', (misuse, message) => expect(misuse).toThrow(message));
