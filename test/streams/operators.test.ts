import fc from 'fast-check';
import {
  clock,
  event,
  host,
  kind,
  loadGame,
  model,
  run,
  saveGame,
  sequential,
  simultaneous,
} from 'pincer';
import * as ours from 'pincer/operators';
import { given } from 'pincer/testing';
import * as rx from 'rxjs';
import { describe, expect, test } from 'vitest';
import { hashes, start } from '../helpers.js';

const { pipe } = rx;
const ant = kind('ant', { log: [] });
const fed = event('fed');
const STEP = 10;
const CONSTANTS = [{ go: 'left' }, { go: { far: true } }];
const size = (value) =>
  JSON.stringify(value ?? null).length + (typeof value === 'number' ? value : 0);

const time = fc.oneof(fc.nat(45), fc.constantFrom(10, 20, 30));
const span = fc.oneof(fc.integer({ min: 3, max: 45 }), fc.constantFrom(10, 20));
/** An operator's name, and its arguments for a scheduler. */
const link = (name, values, argumentsOf) =>
  fc.tuple(...values).map((given) => ({ name, given, argumentsOf }));
const LINKS = fc.oneof(
  link('map', [], () => [(x) => size(x) % 3]),
  link('map', [], () => [(x, i) => size(x) + i]),
  link('map', [], () => [(x) => (size(x) % 3 ? { x: size(x) % 2 } : undefined)]),
  link('filter', [], () => [(x) => size(x) % 3 > 0]),
  link('filter', [], () => [(x, i) => i % 3 > 0]),
  link('tap', [], () => [() => 'ignored']),
  link('scan', [], () => [(total, x, i) => (total + size(x) + i) % 5, 1]),
  link('scan', [], () => [(total, x) => size(total) + (size(x) % 2)]),
  link('distinctUntilChanged', [], () => []),
  link('distinctUntilChanged', [], () => [(a, b) => Math.abs(a - b) < 2, size]),
  link('pairwise', [], () => []),
  link('skip', [fc.nat(3)], (on, n) => [n]),
  link('take', [fc.nat(12)], (on, n) => [n]),
  link('throttleTime', [time], (on, ms) => [ms, on]),
  link('throttleTime', [time, fc.boolean(), fc.boolean()], (on, ms, leading, trailing) => [
    ms,
    on,
    { leading, trailing },
  ]),
  link('debounceTime', [time], (on, ms) => [ms, on]),
  link('auditTime', [time], (on, ms) => [ms, on]),
  link('delay', [time], (on, ms) => [ms, on]),
  link('bufferTime', [span], (on, ms) => [ms, on]),
  link('bufferTime', [span, fc.option(span), fc.nat(3)], (on, ...given) => [...given, on]),
);
const CHAINS = fc.array(LINKS, { minLength: 1, maxLength: 5 });
/** The values of each tick. */
const MARBLES = fc.array(fc.oneof(fc.constant([]), fc.array(fc.nat(3), { maxLength: 2 })), {
  minLength: 24,
  maxLength: 24,
});

const chainOf = (library, links, scheduler) =>
  links.map(({ name, given, argumentsOf }) => library[name](...argumentsOf(scheduler, ...given)));

/** What RxJS alone makes of the marbles, in virtual time. */
function oracle(marbles, operators) {
  const scheduler = new rx.VirtualTimeScheduler();
  const [source, log] = [new rx.Subject(), []];
  const note = (value) => log.push([Math.ceil(scheduler.now() / STEP), value]);
  scheduler.frame = STEP;
  source.pipe(...operators(scheduler)).subscribe({ next: note, complete: () => note('|') });
  marbles.forEach((values, i) => {
    scheduler.maxFrames = (i + 1) * STEP;
    scheduler.flush();
    scheduler.frame = scheduler.maxFrames;
    values.forEach((value) => source.next(value));
    scheduler.flush();
  });
  return log;
}

/** What a hosted agent makes of them. Just before the tick `saveAt`, the game is saved and loaded. */
function hosted(marbles, operators, saveAt) {
  const log = [];
  let tick = 0;
  const note = (value) => log.push([tick, value]);
  const game = () =>
    model('game', {
      step: STEP / 1000,
      setup: (world) => world.spawn(ant),
      stages: [
        ant.does(({ on }) =>
          pipe(
            on(fed),
            ours.map(({ data }) => data),
            ...operators(clock),
            ours.tap({ next: note, complete: () => note('|') }),
          ),
        ),
      ],
    });
  let ai = host(game(), { seed: 1 });
  for (const values of marbles) {
    for (const value of values) ai.tell(0, fed, value);
    if (++tick === saveAt) ai = loadGame(game(), saveGame(ai));
    ai.advance(STEP / 1000);
  }
  return { log, hash: ai.run.snapshot.hash };
}

test("random chains give RxJS's values, across a save and load at a random tick", () => {
  const property = fc.property(
    CHAINS,
    MARBLES,
    fc.integer({ min: 1, max: 24 }),
    (links, marbles, saveAt) => {
      const saved = hosted(marbles, (on) => chainOf(ours, links, on), saveAt);
      expect(saved.log).toEqual(oracle(marbles, (on) => chainOf(rx, links, on)));
      expect(saved.hash).toBe(hosted(marbles, (on) => chainOf(ours, links, on)).hash);
    },
  );
  fc.assert(property, { seed: 15, numRuns: 600 });
});

test("a chain that mixes Pincer's operators with RxJS's gives the same values", () => {
  const property = fc.property(CHAINS, MARBLES, fc.nat(31), (links, marbles, mix) => {
    const mixed = (on) => links.flatMap((one, i) => chainOf((mix >> i) & 1 ? rx : ours, [one], on));
    expect(hosted(marbles, mixed).log).toEqual(oracle(marbles, (on) => chainOf(rx, links, on)));
  });
  fc.assert(property, { seed: 16, numRuns: 400 });
});

test("inserting RxJS's map(x => x) among them changes no snapshot", () => {
  const property = fc.property(
    CHAINS,
    fc.nat(127),
    fc.nat(5),
    fc.boolean(),
    (links, gaps, shareAt, inTurn) => {
      const play = (insert) => {
        const behaviour = ant.does(({ decide, share, act }) => {
          const parts = chainOf(ours, links);
          parts.splice(
            shareAt,
            0,
            share((self, x) => size(x) % 3, { channel: 'c' }),
          );
          parts.unshift(
            decide((self) =>
              self.random.chance(0.1) ? self.die() : self.random.int(4) || undefined,
            ),
          );
          const broken = parts.flatMap((part, i) =>
            insert && (gaps >> i) & 1 ? [part, rx.map((x) => x)] : part,
          );
          return pipe(
            ...broken,
            act((self, x) => self.log.push(size(x) + self.random.int(9))),
          );
        });
        expect(behaviour.fused).toBe(!insert || gaps % (4 << links.length) === 0);
        const stages = [
          (inTurn ? sequential : simultaneous)(behaviour),
          (world) => world.spawn(ant),
        ];
        return hashes(
          start({ step: STEP / 1000, setup: (world) => world.populate(ant, 4), stages }),
          12,
        );
      };
      expect(play(true)).toEqual(play(false));
    },
  );
  fc.assert(property, { seed: 17, numRuns: 200 });
});

test("outside an agent's chain they are RxJS's", () => {
  const property = fc.property(CHAINS, MARBLES, (links, marbles) => {
    expect(oracle(marbles, (on) => chainOf(ours, links, on))).toEqual(
      oracle(marbles, (on) => chainOf(rx, links, on)),
    );
  });
  fc.assert(property, { seed: 18, numRuns: 100 });
});

test('a constant object is itself to distinctUntilChanged, also after a delay and a load', () => {
  const marbles = [[0], [0], [0], [0], [1], [1], [0], [0], [], []];
  const chain = (library) => (on) => [
    library.map((x) => CONSTANTS[x]),
    library.delay(10, on),
    library.distinctUntilChanged(),
  ];
  expect(oracle(marbles, chain(rx))).toHaveLength(3);
  for (const saveAt of [undefined, 4, 5, 6, 7, 8])
    expect(hosted(marbles, chain(ours), saveAt).log).toEqual(oracle(marbles, chain(rx)));
});

describe('sequence and remember', () => {
  const { sequence, wait, remember, map } = ours;
  const plan = (x) => (x > 0 ? [`aim ${x}`, wait(15), `fire ${x}`, wait(10 * x)] : []);
  const steps = (x, on) =>
    x > 0
      ? rx.concat(
          rx.of(`aim ${x}`),
          rx.timer(15, on).pipe(rx.map(() => `fire ${x}`)),
          rx.timer(10 * x, on).pipe(rx.ignoreElements()),
        )
      : rx.EMPTY;
  const holds = (own, theirs) =>
    fc.assert(
      fc.property(MARBLES, fc.integer({ min: 1, max: 24 }), fc.nat(20), (marbles, saveAt, n) => {
        const expected = oracle(marbles, (on) => [rx.take(n), theirs(on)]);
        expect(hosted(marbles, () => [ours.take(n), own()], saveAt).log).toEqual(expected);
        expect(oracle(marbles, (on) => [rx.take(n), own(on)])).toEqual(expected);
      }),
      { seed: 19, numRuns: 60 },
    );

  test('a sequence is exhaustMap over concat', () =>
    holds(
      (scheduler) => sequence(plan, { scheduler }),
      (on) => rx.exhaustMap((x) => steps(x, on)),
    ));

  test('one that any input interrupts is switchMap over concat', () =>
    holds(
      (scheduler) => sequence(plan, { scheduler, interrupt: true }),
      (on) => rx.switchMap((x) => steps(x, on)),
    ));

  test('remember is switchMap over a value and its expiry', () =>
    holds(
      (on) => remember(25, on),
      (on) =>
        rx.switchMap((x) => rx.concat(rx.of(x), rx.timer(25, on).pipe(rx.map(() => undefined)))),
    ));

  test('a test says which inputs interrupt, and knows the one that started', () => {
    const urgent = sequence((x) => [x, wait(3), 'z'], { interrupt: (x, started) => x > started });
    for (const chain of [urgent, rx.connect((inputs) => rx.merge(inputs).pipe(urgent))])
      given('ba-c-a-b---')
        .through(ant, () => chain)
        .expect('b--[zc]--zb--z');
  });

  test('remember stands in for what is missing, and says when it forgets', () => {
    const chain = pipe(
      remember(3),
      map((x) => x ?? '_'),
    );
    for (const each of [chain, rx.connect((inputs) => rx.merge(inputs).pipe(chain))])
      given('_a_b_____c_---_', { _: null })
        .through(ant, () => each)
        .expect('_aabbb___cc-_--');
  });
});

test('an operator that is subscribed to again starts over', () => {
  given('abcdefgh')
    .through(ant, () => pipe(ours.skip(1), ours.take(1), rx.repeat()))
    .expect('-b-d-f-h');
});

test('each use of one operator has its own state, also inside switchMap', () => {
  const later = ours.delay(1);
  given('ab---')
    .through(ant, () => pipe(later, later))
    .expect('--ab-');
  given('ab-c--')
    .through(ant, () => rx.switchMap((x) => rx.of(x).pipe(ours.delay(2))))
    .expect('---b-c');
});

test("a function's error goes down the chain, and ends the run if nothing catches it", () => {
  const faulty = ours.map((x) => (x === 'b' ? JSON.parse('{') : x));
  given('abc')
    .through(ant, () => faulty)
    .expect('a#');
  given('abc')
    .through(ant, () =>
      pipe(
        faulty,
        rx.catchError(() => rx.of('z')),
      ),
    )
    .expect('a(z|)');
  const stages = [ant.does(() => ours.map(() => JSON.parse('{')))];
  expect(() => start({ setup: (world) => world.spawn(ant), stages }).step()).toThrow(
    /Tick 1, ant 0/,
  );
});

test('a rollout goes on with their state, and leaves the first run as it was', () => {
  const echo = ant.does(({ act }) =>
    pipe(
      ours.delay(3000),
      ours.bufferTime(2000),
      act((self, ticks) => self.log.push(ticks)),
    ),
  );
  const hill = model('hill', { setup: (world) => world.spawn(ant), stages: [echo] });
  const first = run(hill, { seed: 1 });
  const from = first.step(5);
  const { hash } = run(hill, { from }).step(6);
  expect(first.step(6).hash).toBe(hash);
  expect(run(hill, { from }).step(6).hash).toBe(hash);
});

test('an inspector sees each operator by name, with what it passed on', () => {
  const chain = ant.does(() =>
    pipe(
      ours.throttleTime(2000),
      ours.map((tick) => -tick),
    ),
  );
  const running = start({ setup: (world) => world.spawn(ant), stages: [chain] });
  const seen = [];
  running
    .inspect(0)
    .subscribe(({ steps }) => seen.push(steps.map((it) => [it.operator, it.value])));
  running.step(2);
  expect(seen).toEqual([
    [
      ['throttleTime', 1],
      ['map', -1],
    ],
    [['throttleTime', undefined]],
  ]);
});
