import { kind, Random } from 'pincer';
import { evaluate } from 'pincer/strategy';
import { given } from 'pincer/testing';
import { from, map, pipe, scan } from 'rxjs';
import { expect, test } from 'vitest';

const captain = kind('captain', {});

/** From each second's rewards to running totals. */
const totals = () =>
  scan(
    (last, { rewards, ...now }) => ({
      strategy: 'plan',
      policies: ['a', 'b'],
      ...now,
      time: last.time + 1,
      earned: Object.fromEntries(
        Object.entries(rewards).map(([name, gain]) => [name, (last.earned[name] ?? 0) + gain]),
      ),
    }),
    { time: 0, earned: {} },
  );

function evaluated(seconds, each, options) {
  const all = [];
  from(Array.from({ length: seconds }, (_, i) => each(i)))
    .pipe(totals(), evaluate(options))
    .subscribe((value) => all.push(value));
  return all;
}

test('it advises the better policy once it has watched for long enough', () => {
  given('rrrrrrrr', { r: { rewards: { a: 1, b: 3 } } })
    .through(captain, () =>
      pipe(
        totals(),
        evaluate({ patience: 6 }),
        map(({ advice }) => (advice ? `${advice.from}→${advice.to}` : '_')),
      ),
    )
    .expect('______xx', { x: 'a→b' });
});

test('without forgetting, a score is the sample mean and its standard error, for each member', () => {
  const random = new Random('rewards');
  const gains = Array.from({ length: 41 }, () => random.normal(4, 2));
  const { scores } = evaluated(41, (i) => ({ policies: ['a', 'a'], rewards: { a: gains[i] } }), {
    halfLife: 1e12,
  }).at(-1);
  const rates = gains.slice(1).map((gain) => gain / 2);
  const mean = rates.reduce((a, b) => a + b) / 40;
  const variance = rates.reduce((sum, rate) => sum + (rate - mean) ** 2, 0) / 39;
  expect(scores.a.mean).toBeCloseTo(mean, 8);
  expect(scores.a.error).toBeCloseTo(Math.sqrt(variance / 40), 8);
});

test('old results lose half their weight in a half-life', () => {
  const all = evaluated(311, (i) => ({ rewards: { a: i <= 300 ? 1 : 0, b: 0 } }), { halfLife: 10 });
  expect(all.at(-1).scores.a.mean).toBeCloseTo(0.5, 6);
});

test('noise seldom brings advice, and a real gap does', () => {
  const advised = (gap) =>
    Array.from({ length: 100 }, (_, seed) => {
      const random = new Random(seed);
      return evaluated(60, () => ({ rewards: { a: random.normal(), b: random.normal(gap) } })).some(
        ({ advice }) => advice,
      );
    }).filter(Boolean).length;
  expect(advised(0)).toBeLessThan(10);
  expect(advised(1)).toBeGreaterThan(90);
});

test('scores belong to the present strategy', () => {
  const all = evaluated(30, (i) => ({
    strategy: i < 20 ? 'old' : 'new',
    rewards: { a: i < 20 ? 9 : 1, b: 1 },
  }));
  expect(all[20].scores).toEqual({});
  expect(all[29].scores.a.mean).toBe(1);
});

test('it keeps what it is told to, and tries the untried only if it explores', () => {
  const last = (options) =>
    evaluated(20, () => ({ rewards: { a: 1, b: 3, c: 0 } }), options).at(-1).advice;
  expect(last({ keep: ['a'] })).toBeNull();
  expect(last({ keep: ['a'], explore: true })).toMatchObject({ from: 'b', to: 'c' });
});

test('a bad option is refused', () => {
  expect(() => evaluate({ halflife: 3 })).toThrow(/"halfLife"/);
  expect(() => evaluate({ halfLife: 0 })).toThrow(/"halfLife" of evaluate/);
});

test('scores outlast a switch of strategy only if they are not to start afresh', () => {
  const each = (i) =>
    i < 10
      ? { rewards: { a: -1, b: 0 }, policies: ['a'] }
      : { rewards: { a: 0, b: 2 }, policies: ['b'], strategy: 'other' };
  expect(Object.keys(evaluated(20, each).at(-1).scores)).toEqual(['b']);
  const { a, b } = evaluated(20, each, { afresh: false }).at(-1).scores;
  expect([a.mean, b.mean]).toEqual([-1, 2]);
});
