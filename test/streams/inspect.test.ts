import { kind, run, model } from 'pincer';
import * as operators from 'pincer/operators';
import { delay, filter, map, merge, of, pipe, scan, switchMap, takeUntil, timer } from 'rxjs';
import { identity, throttleTime } from 'rxjs';
import { expect, test } from 'vitest';

const ant = kind('ant', { total: 0 });
const colony = (behaviour) =>
  model('colony', { setup: (world) => world.populate(ant, 2), stages: [behaviour] });

/** The steps of ant 0 in each of some ticks, when it is first inspected `after` others. */
function traced(behaviour, ticks, after = 0) {
  const [running, turns] = [run(colony(behaviour), { seed: 1 }), []];
  if (after > 0) running.step(after);
  running.inspect(0).subscribe(({ steps }) => turns.push(steps));
  const unwatched = run(colony(behaviour), { seed: 1 }).step(after + ticks);
  expect(running.step(ticks).hash).toBe(unwatched.hash);
  return turns;
}

const words = (steps) => steps.map(({ operator, value }) => `${operator} ${value}`).join(', ');

test("RxJS's operators show by name, in the order in which they were written", () => {
  const behaviour = ant.does(({ decide, act }) =>
    pipe(
      throttleTime(1500),
      decide((_, tick) => tick),
      map((tick) => `${tick}),(`.length * tick), // Brackets in a text (or a comment, count for nothing.
      scan((sum, each) => sum + each, 0),
      act((self, sum) => (self.total = sum)),
    ),
  );
  const turns = traced(behaviour, 2, 2);
  expect(turns.map(words)).toEqual([
    'throttleTime 3, decide 3, map 12, scan 16, act 16',
    'throttleTime undefined',
  ]);
  const ids = turns[0].map(({ id }) => id);
  expect(ids).toEqual(ids.toSorted((a, b) => a - b));
  expect(turns[1][0].id).toBe(ids[0]);
});

test('a value that waits shows when it leaves', () => {
  const late = ant.does(({ act }) =>
    pipe(
      delay(1000),
      act(() => {}),
    ),
  );
  expect(traced(late, 2).map(words)).toEqual(['delay undefined', 'delay 1, act 1']);
});

test('operators that cannot be told apart share a row, and one with a name of its own keeps it', () => {
  const double = map((n: number) => 2 * n);
  const behaviour = ant.does(({ act }) =>
    pipe(
      takeUntil(timer(9000)),
      map((n) => -n),
      act(() => {}),
      double,
    ),
  );
  expect(traced(behaviour, 1).map(words)).toEqual(['takeUntil, map -1, act -1, double -2']);
});

test('each branch of a chain has its own operators', () => {
  const behaviour = ant.does(
    ({ decide, act }) =>
      (ticks) =>
        merge(
          ticks.pipe(
            decide(() => 1),
            map((n) => n + 1),
          ),
          ticks.pipe(
            filter((tick) => tick > 5),
            act(() => {}),
          ),
        ),
  );
  expect(traced(behaviour, 1).map(words)).toEqual(['decide 1, map 2, filter undefined']);
});

test('no operator is shown under the name of another', () => {
  const shown = (chain) => words(traced(ant.does(chain), 1)[0]);
  const [double, always, never] = [(n) => 2 * n, () => true, false];
  const both = pipe(filter(always), map(double));
  expect(shown(() => (never ? pipe(filter(always)) : pipe(map(double))))).toBe('operator 2');
  expect(shown(() => pipe(never ? filter(always) : map(double)))).toBe('operator 2');
  expect(shown(() => pipe(identity, both))).toBe('identity, both 2');
  expect(shown(() => pipe(...[map(double)], filter(always)))).toBe('operator 2, filter 2');
  expect(
    shown(() => {
      const first = pipe(filter(always));
      return pipe(first, map(double));
    }),
  ).toBe('first 1, map 2');
  expect(
    shown(() => {
      if (!never) {
        return pipe(map(double));
      }
      return pipe(filter(always));
    }),
  ).toBe('operator 2');
  expect(
    shown(({ decide }) => {
      const hidden = pipe(filter(always), decide(always));
      return pipe(hidden, map(double), decide(always));
    }),
  ).not.toContain('map 1');
  const tripled = (ticks) => ticks.pipe(map((n) => 3 * n));
  expect(shown(() => (ticks) => merge(tripled(ticks), ticks.pipe(filter(always))))).toBe('');
  expect(shown(() => (ticks) => merge(ticks.pipe(map(double)), ticks.pipe(filter(always))))).toBe(
    'map 2, filter 1',
  );
});

test("a value between RxJS's operators need not be data", () => {
  const loop = { next: {} };
  loop.next = loop;
  for (const value of [loop, Promise.resolve(), of(1), () => {}]) {
    const behaviour = ant.does(({ act }) =>
      pipe(
        map(() => value),
        map(() => 1),
        act((self, n) => (self.total += n)),
      ),
    );
    expect(traced(behaviour, 2)[1].map(({ operator }) => operator)).toEqual(['map', 'map', 'act']);
  }
});

test('names that a bundler has numbered still mark their places', () => {
  const [pipe2, double] = [pipe, (n) => 2 * n];
  const behaviour = ant.does(({ decide: decide2, act: act3 }) =>
    pipe2(
      decide2(() => 1),
      map(double),
      act3(() => {}),
    ),
  );
  expect(traced(behaviour, 1).map(words)).toEqual(['decide 1, map 2, act 2']);
});

test('an operator that passes on undefined is not said to have stopped the turn', () => {
  const behaviour = ant.does(({ decide }) =>
    pipe(
      operators.map(() => undefined),
      decide(() => undefined),
    ),
  );
  expect(traced(behaviour, 1).map(words)).toEqual(['map null, decide undefined']);
});

test('an act inside a switchMap keeps its id', () => {
  const behaviour = ant.does(({ act }) =>
    pipe(switchMap((tick) => of(tick).pipe(act((self, n) => (self.total += n))))),
  );
  const turns = traced(behaviour, 3);
  expect(words(turns[2])).toBe('act 3, switchMap 3');
  expect(new Set(turns.flat().map(({ id }) => id)).size).toBe(2);
});

test('a test that stops a value is named, or else quoted', () => {
  const isRich = (self) => self.total > 9;
  const failed = (chain) => traced(ant.does(chain), 1)[0][0].failed;
  expect(failed(({ when }) => when(isRich))).toBe('isRich');
  expect(failed(({ when }) => when((self) => self.total > 9))).toBe('self.total > 9');
  expect(failed(() => pipe(filter((tick) => tick > 5)))).toBe('tick > 5');
  expect(failed(() => filter((tick) => tick > 5))).toBe('tick > 5');
  expect(failed(({ when }) => when(() => true))).toBeUndefined();
});
