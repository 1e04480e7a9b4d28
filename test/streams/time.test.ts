import { createRequire } from 'node:module';
import { EventEmitter } from 'node:events';
import { clock, fold, host, kind, machine, model, saveGame, simulate } from 'pincer';
import * as ours from 'pincer/operators';
import { given, watch } from 'pincer/testing';
import * as rx from 'rxjs';
import { afterEach, describe, expect, test, vi } from 'vitest';
import { start } from '../helpers.js';

const { pipe } = rx;
const ant = kind('ant', { log: [], total: 0 });
const log = (self, value) => void self.log.push(`${self.world.tick}:${value}`);
const hill = (chain, ants = 1, more = {}) => ({
  step: 0.1,
  setup: (world) => world.populate(ant, ants),
  stages: [ant.does(chain)],
  ...more,
});
const logsOf = (definition, ticks) =>
  start(definition)
    .step(ticks)
    .all(ant)
    .map(({ log }) => log.join(' '));

afterEach(() => vi.useRealTimers());

describe('exact time', () => {
  test.each([
    [110, 0.1, 545],
    [150, 0.1, 400],
    [70, 1 / 60, 857],
    [30, 0.1, 2000],
    [1000 / 60, 1 / 60, 3600],
  ])('interval(%d) at a step of %d fires %i times in a minute', (period, step, times) => {
    const firing = ({ act }) =>
      pipe(
        rx.take(1),
        rx.switchMap(() => rx.interval(period)),
        act((self) => self.total++),
      );
    expect(
      start(hill(firing, 1, { step }))
        .step(Math.round(60 / step) + 1)
        .sum(ant, 'total'),
    ).toBe(times);
  });

  test.each([rx, ours])('delays add up before they are rounded', ({ delay }) => {
    given('a----')
      .through(ant, () => pipe(delay(110), delay(110)), { step: 0.1 })
      .expect('---a-');
  });

  test('a chain that sat out makes up no missed beats', () => {
    const beating = ant.does(({ act }) =>
      pipe(
        rx.take(1),
        rx.switchMap(() => rx.interval(100)),
        act(log),
      ),
    );
    const stages = [beating.while(({ tick }) => tick < 3 || tick > 6)];
    expect(logsOf({ ...hill(() => rx.identity), stages }, 8)).toEqual(['2:0 7:1 8:2']);
  });
});

describe("a stream of the game's own", () => {
  const feeds = {
    'an act':
      (feed) =>
      ({ act }) =>
        act(feed),
    "RxJS's tap": (feed) => () => rx.tap(feed),
    "Pincer's tap": (feed) => () => ours.tap(feed),
  };
  test.each(Object.keys(feeds))('keeps real time when %s feeds it', (name) => {
    vi.useFakeTimers();
    const [subject, emitter, shown] = [new rx.Subject(), new EventEmitter(), []];
    subject.pipe(rx.debounceTime(50)).subscribe((value) => shown.push(value));
    rx.fromEvent(emitter, 'x')
      .pipe(rx.delay(60), rx.timestamp())
      .subscribe((it) => shown.push(it));
    const ai = host(
      model('game', hill(feeds[name](() => (subject.next('seen'), emitter.emit('x', 1))))),
    );
    const before = Date.now();
    ai.advance(0.1);
    vi.advanceTimersByTime(100);
    ai.run.stop();
    subject.next('menu');
    vi.advanceTimersByTime(100);
    expect(shown).toEqual(['seen', { value: 1, timestamp: before + 60 }, 'menu']);
  });

  test('does not make the game unsaveable', () => {
    vi.useFakeTimers();
    const subject = new rx.Subject();
    subject.pipe(rx.throttleTime(50)).subscribe();
    const ai = host(
      model(
        'game',
        hill(({ act }) => act(() => subject.next(1))),
      ),
    );
    ai.advance(0.1);
    expect(saveGame(ai)).toMatch(/^pincer save 1/);
  });
});

describe("a run's streams", () => {
  const idle = model('idle', { step: 0.1, stages: [] });
  const ticks =
    (operator) =>
    ({ world$ }) =>
      world$.pipe(
        rx.map(({ tick }) => tick),
        operator,
        rx.map(String),
      );

  test('take time operators on the clock', () => {
    watch(idle, ticks(rx.throttleTime(300, clock))).expect('0--3--6');
    watch(idle, ticks(ours.delay(150, clock))).expect('--012');
    watch(idle, ticks(rx.bufferTime(200, clock))).expect('--a-b', { a: '0,1', b: '2,3' });
  });

  test('lose no delayed value at the end', () => {
    const [running, seen] = [start({ step: 0.1, stages: [] }, { ticks: 2 }), []];
    running.world$
      .pipe(rx.delay(500, clock))
      .subscribe({ next: ({ tick }) => seen.push(tick), complete: () => seen.push('|') });
    running.finish();
    expect(seen).toEqual([0, 1, 2, '|']);
  });

  test("include simulate's", () => {
    const seen = [];
    simulate(idle)
      .pipe(rx.throttleTime(500, clock), rx.take(3))
      .subscribe(({ tick }) => seen.push(tick));
    expect(seen).toEqual([0, 5, 10]);
  });
});

describe('a stream that agents share', () => {
  const dying = (self, value) => (
    log(self, value),
    self.id === 0 && self.world.tick === 3 && self.die()
  );

  test.each([
    [
      'withLatestFrom',
      (beat) =>
        pipe(
          rx.withLatestFrom(beat),
          rx.map(([, n]) => n),
        ),
      '2:0 3:1 4:2 5:3',
    ],
    [
      'switchMap',
      (beat) =>
        pipe(
          rx.take(1),
          rx.switchMap(() => beat),
        ),
      '2:0 3:1 4:2 5:3',
    ],
    [
      'a delay',
      (beat) =>
        pipe(
          rx.take(1),
          rx.switchMap(() => beat),
          rx.delay(100),
        ),
      '3:0 4:1 5:2',
    ],
  ])('goes on through %s when its first subscriber dies', (_, chain, expected) => {
    const beat = rx.interval(100).pipe(rx.share());
    expect(
      logsOf(
        hill(({ act }) => pipe(chain(beat), act(dying)), 2),
        5,
      ),
    ).toEqual([expected]);
  });

  test('reaches each in its own turn when a command feeds it', () => {
    const bangs = new rx.Subject();
    const hearing = ({ act }) => pipe(rx.ignoreElements(), rx.mergeWith(bangs), act(log));
    const running = start(hill(hearing, 2, { commands: { bang: () => bangs.next('bang') } }));
    running.step();
    running.send('bang');
    expect(
      running
        .step()
        .all(ant)
        .map(({ log }) => log),
    ).toEqual([['2:bang'], ['2:bang']]);
  });

  test('fails the run when the game feeds it between ticks', () => {
    const bangs = new rx.Subject();
    const running = start(
      hill(({ act }) =>
        pipe(
          rx.switchMap(() => bangs),
          act(log),
        ),
      ),
    );
    running.step();
    bangs.next(1);
    expect(() => running.step()).toThrow(/from outside the run.*run\.tell/);
  });
});

describe('what stands above two branches runs once', () => {
  const halves = (x) =>
    rx.merge(x.pipe(rx.filter((v) => v === 'b')), x.pipe(rx.filter((v) => v !== 'b')));
  const ring = () =>
    machine('ring', {
      states: {
        a: { do: () => 'a', to: { b: () => true } },
        b: { do: () => 'b', to: { c: () => true } },
        c: { do: () => 'c', to: { a: () => true } },
      },
    });
  const counting = () => fold('count', 0, (n) => n + 1);

  test.each([
    ['a machine', ({ decide }) => decide(ring()), '1:b 2:c 3:a'],
    ['a fold', counting, '1:1 2:2 3:3'],
    ["Pincer's scan", () => ours.scan((n) => n + 1, 0), '1:1 2:2 3:3'],
    [
      "a fold below one of RxJS's operators",
      () =>
        pipe(
          rx.map((x) => x),
          counting(),
        ),
      '1:1 2:2 3:3',
    ],
    [
      'an act',
      ({ act, decide }) =>
        pipe(
          act((self) => self.total++),
          decide((self) => self.total),
        ),
      '1:1 2:2 3:3',
    ],
    [
      'a share',
      ({ share }) =>
        pipe(
          share((self) => self.id),
          ours.map(({ heard }) => heard.length),
        ),
      '1:2 2:2 3:2',
    ],
  ])('%s', (_, upstream, expected) => {
    const chain = (operators) => pipe(upstream(operators), halves, operators.act(log));
    expect(logsOf(hill(chain, 2), 3)).toEqual([expected, expected]);
  });

  test("when the branches begin with Pincer's operators, and one of them ends", () => {
    const chain = ({ act, decide }) =>
      pipe(
        counting(),
        (x) =>
          rx.merge(
            x.pipe(
              ours.take(1),
              decide((self, n) => -n),
            ),
            x,
            x.pipe(
              ours.delay(100),
              ours.map((n) => n * 10),
            ),
          ),
        act(log),
      );
    expect(logsOf(hill(chain), 3)).toEqual(['1:-1 1:1 2:10 2:2 3:20 3:3']);
  });

  test('when a branch joins later, and it stops with the last of them', () => {
    const chain = ({ act }) =>
      pipe(
        act((self) => self.total++),
        (x) =>
          rx.merge(x.pipe(rx.take(2)), rx.timer(100).pipe(rx.switchMap(() => x.pipe(rx.take(2))))),
      );
    expect(start(hill(chain)).step(6).sum(ant, 'total')).toBe(3);
  });

  test('but a timer that is subscribed to twice runs twice', () => {
    const chain =
      ({ act }) =>
      (ticks) => {
        const shot = rx.timer(250).pipe(act(log));
        return ticks.pipe(
          rx.take(2),
          rx.mergeMap(() => shot),
        );
      };
    expect(logsOf(hill(chain), 6)).toEqual(['4:0 5:0']);
  });
});

test.each([
  ['mergeMap', rx.mergeMap(async (x) => x)],
  [
    'a caught exhaustMap',
    pipe(
      rx.exhaustMap(() => Promise.resolve(1)),
      rx.catchError(() => rx.EMPTY),
    ),
  ],
  [
    'an async generator',
    rx.switchMap(async function* () {
      yield 1;
    }),
  ],
  ["Pincer's map", ours.map(async (x) => x)],
])('a promise in %s is refused at once, with the way to ask', (_, chain) => {
  expect(() =>
    start(
      hill(() => chain),
      { ticks: 5 },
    ).finish(),
  ).toThrow(/Tick 1, ant 0.*ask\(async/);
});

describe('a second copy of RxJS', () => {
  const other = createRequire(import.meta.url)('../../node_modules/rxjs/dist/bundles/rxjs.umd.js');

  test.each([
    ['an operator', () => other.delay(100)],
    [
      'an operator after one of the first copy',
      () => pipe(rx.map(Number), other.delay(100), rx.map(Number)),
    ],
    ['an inner stream', () => rx.switchMap(() => other.timer(100))],
    ['the whole chain', () => (ticks) => other.merge(ticks)],
  ])('is refused in %s', (_, chain) => {
    expect(() => start(hill(chain)).step()).toThrow(/another copy of RxJS/);
  });
});
