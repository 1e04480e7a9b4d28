import fc from 'fast-check';
import {
  clock,
  continuous,
  count,
  decider,
  fold,
  kind,
  memory,
  nearest,
  oneOf,
  sequential,
  simultaneous,
  vec2,
} from 'pincer';
import {
  asyncScheduler,
  catchError,
  delay,
  EMPTY,
  finalize,
  from,
  interval,
  map,
  mergeMap,
  pipe,
  switchMap,
  tap,
  throttleTime,
  timer,
  timestamp,
} from 'rxjs';
import { TestScheduler } from 'rxjs/testing';
import { expect, test } from 'vitest';
import { hashes, start } from '../helpers.js';

const ant = kind('ant', { position: vec2(), team: oneOf('a', 'b'), load: 0, trail: [] });
const one = (world) => world.spawn(ant);
const visits = memory('visits', 0);
const weigh = (input) => JSON.stringify(input).length;

const PARTS = [
  ({ sense }) => sense({ other: nearest(ant), crowd: count(ant, 5) }),
  ({ share }, i) => share((self, input) => weigh(input), { channel: `c${i}` }),
  ({ share }, i) =>
    share((self) => self.position, { channel: `c${i}`, radius: 6, loss: 0.3, delay: 1 }),
  ({ decide }) =>
    decide((self, input) => (self.random.chance(0.8) ? { was: weigh(input), self } : undefined)),
  ({ act }) => act((self, input) => (self.load += weigh(input))),
  ({ act }) => act((self) => self.moveTo(self.randomPlaceNear(3))),
  ({ act }) => act((self, input) => (self.trail = [...self.trail.slice(-1), weigh(input)])),
  ({ act }) =>
    act((self) => (self.random.chance(0.1) ? self.die() : visits.set(self, visits.get(self) + 1))),
  ({ act }) => act((self) => self.random.chance(0.1) && self.world.spawn(ant, self)),
  ({ act }) =>
    act(
      (self, { other }) =>
        other && self.claim(other, (winner, loser) => (winner.load += loser.load--)),
    ),
  ({ when }) => when((self) => self.load % 5 !== 4),
  (_, i) => fold(`f${i}`, 0, (sum, input) => sum + weigh(input)),
  () => delay(1000, clock),
];

test('inserting map(x => x) anywhere changes no snapshot', () => {
  const link = fc.record({ part: fc.nat(PARTS.length - 1), broken: fc.boolean() });
  const chains = fc.array(link, { minLength: 1, maxLength: 7 });
  const property = fc.property(chains, fc.boolean(), fc.nat(), (links, inSequence, seed) => {
    const play = (insert) => {
      const behaviour = ant.does((operators) =>
        pipe(
          ...links.flatMap(({ part, broken }, i) => [
            PARTS[part](operators, i),
            ...(insert && (broken || i === 0) ? [map((x) => x)] : []),
          ]),
        ),
      );
      expect(behaviour.fused).toBe(!insert && links.every(({ part }) => part < PARTS.length - 1));
      const setup = (world) => world.populate(ant, 30, (i) => ({ team: i % 2 ? 'a' : 'b' }));
      const stages = [(inSequence ? sequential : simultaneous)(behaviour)];
      return hashes(
        start({ space: continuous({ size: [30, 30], wrap: true }), setup, stages }, { seed }),
        5,
      );
    };
    expect(play(true)).toEqual(play(false));
  });
  fc.assert(property, { seed: 5, numRuns: 150 });
});

test('a delayed act sees the agent as it is then, and timers fire in the order set', () => {
  const later = ant.does(({ act }) =>
    pipe(
      mergeMap((tick) =>
        from(['x', 'y']).pipe(
          map((s) => s + tick),
          delay(2000),
        ),
      ),
      act((self, word) => self.trail.push(word)),
    ),
  );
  expect(
    start({ setup: one, stages: [later] })
      .step(4)
      .all(ant)[0].trail,
  ).toEqual(['x1', 'y1', 'x2', 'y2']);
});

test('death unsubscribes without a flush, and so does the end of the run', () => {
  const log = [];
  const doomed = ant.does(({ act }) =>
    pipe(
      act((self, tick) => self.id === 0 && tick === 2 && self.die()),
      delay(5000),
      tap({ next: () => log.push('next'), complete: () => log.push('complete') }),
      finalize(() => log.push('closed')),
    ),
  );
  const running = start({ setup: (world) => world.populate(ant, 2), stages: [doomed] });
  running.step(3);
  expect(log).toEqual(['closed']);
  running.stop();
  expect(log).toEqual(['closed', 'closed']);
});

test("RxJS's schedulers are borrowed only during a tick, also under a TestScheduler", () => {
  const slow = ant.does(({ act }) =>
    pipe(
      throttleTime(100),
      act((self) => self.load++),
    ),
  );
  new TestScheduler((a, b) => expect(a).toEqual(b)).run(({ expectObservable }) => {
    const running = start({ step: 1 / 60, setup: one, stages: [slow] });
    expectObservable(timer(5).pipe(map(() => running.step(600).all(ant)[0].load))).toBe(
      '-----(a|)',
      { a: 100 },
    );
  });
  expect(Math.abs(asyncScheduler.now() - Date.now())).toBeLessThan(1000);
  expect(() => clock.now()).toThrow(/inside a running model/);
});

test('a timestamp is simulated time', () => {
  const stamp = ant.does(({ act }) =>
    pipe(
      timestamp(),
      act((self, it) => self.trail.push(it.timestamp)),
    ),
  );
  const running = start({ step: 0.25, setup: one, stages: [stamp] });
  expect(running.step(2).all(ant)[0].trail).toEqual([250, 500]);
});

test('the world has timers too', () => {
  const running = start({
    setup: (world) => interval(2000, clock).subscribe(() => world.spawn(ant)),
    stages: [],
  });
  expect([1, 2, 3, 4].map(() => running.step().count(ant))).toEqual([0, 1, 1, 2]);
});

test('events that schedule one another with no delay, without end, are an error', () => {
  const running = start({
    setup: one,
    stages: [ant.does(() => switchMap(() => interval(0, clock)))],
  });
  expect(() => running.step()).toThrow(/ant 0: Timers with no delay/);
});

test('no operator can swallow a bad write, and an unhandled RxJS error ends the run', () => {
  const hiding = ant.does(({ act }) =>
    pipe(
      act((self) => (self.load = NaN)),
      catchError(() => EMPTY),
    ),
  );
  expect(() => start({ setup: one, stages: [hiding] }).step()).toThrow(/"load"/);
  expect(() =>
    start({ setup: one, stages: [ant.does(() => map(() => JSON.parse('{')))] }).step(),
  ).toThrow(/Tick 1, ant 0/);
});

test('a late value joins the next tick', () => {
  const talk = (first, second) =>
    ant.does(({ share, act }) =>
      pipe(
        share(() => undefined, { channel: first }),
        share((self) => self.id, { channel: second }),
        act((self, { heard }) => self.trail.push(heard.map(({ tick }) => tick))),
      ),
    );
  const running = start({ setup: one, stages: [simultaneous(talk('x', 'y'), talk('y', 'x'))] });
  expect(running.step().all(ant)[0].trail).toEqual([[1]]);
  expect(running.step().all(ant)[0].trail).toEqual([[1], [2], [2]]);
});

test('misuse is refused when the model is built', () => {
  const pushy = decider(() => 1, { parts: [decider(() => 1, { needsSequential: 'shoving' })] });
  expect(() => simultaneous(ant.does(({ decide }) => pipe(map(Number), decide(pushy))))).toThrow(
    /shoving.*sequential/,
  );
  expect(() =>
    ant.does(({ share }) =>
      pipe(
        share(() => 1),
        share(() => 2),
      ),
    ),
  ).toThrow(/shares twice/);
  expect(() => ant.does(() => undefined)).toThrow(/must return an operator/);
});

test('fold is a scan on any Observable', () => {
  const sums = [];
  from([1, 2, 3])
    .pipe(fold('sum', 0, (sum, x) => sum + x))
    .subscribe((sum) => sums.push(sum));
  expect(sums).toEqual([1, 3, 6]);
});

test('operators that would share state or a channel by accident are refused', () => {
  const counter = fold('count', 0, (n) => n + 1);
  const twice = (chain) => () => start({ stages: [ant.does(chain), ant.does(chain)] });
  expect(twice(() => counter)).toThrow(/one fold, "count", twice/);
  expect(twice(({ share }) => share(() => 1))).toThrow(/default channel/);
  expect(twice(({ share }) => share(() => 1, { audience: 'teams' }))).toThrow(/audience/);
});

test('a test that gives a promise is refused', () => {
  expect(() => start({ stages: [], until: async () => false })).toThrow(/promise/);
  expect(() =>
    start({ setup: one, stages: [ant.does(({ when }) => when(async () => false))] }).step(),
  ).toThrow(/promise/);
});

test("a throw in a subscriber to the world's own timer ends the run", () => {
  const running = start({
    setup: (world) => timer(2000).subscribe(() => world.spawn(ant, { load: NaN })),
    stages: [],
  });
  expect(() => running.step(5)).toThrow(/Tick 2: Field "load"/);
  expect(running.snapshot.tick).toBe(1);
});
