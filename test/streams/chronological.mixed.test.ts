// Continuous time among the features that count in ticks.
import { alarm, chronological, clock, continuous, event, kind, machine, model, run } from 'pincer';
import { memory, reference, sequential, Snapshot, vec2 } from 'pincer';
import { family, matrix } from 'pincer/interactions';
import { drive, pointMass, seek } from 'pincer/steering';
import * as ours from 'pincer/operators';
import * as rx from 'rxjs';
import { describe, expect, test } from 'vitest';
import { start } from '../helpers.js';

const { pipe } = rx;
const atom = kind('atom', { position: vec2(), velocity: vec2(), seen: 0 });
const bell = alarm('bell');
const walk = drive(pointMass({ maxSpeed: 1, maxForce: 1 }), seek({ x: 5, y: 5 }));
const nudge = event('nudge');
const does = (action) => atom.does(({ act }) => act(action));
const reporting = (...operators) =>
  atom.does(({ act }) =>
    pipe(
      ...operators,
      act(({ world }, value) => world.emit('value', value)),
    ),
  );
const of = (count, ...stages) => ({ setup: (world) => world.populate(atom, count), stages });
const eventsOf = (running, ticks) =>
  Array.from({ length: ticks }, () => running.step().events).flat();

describe("RxJS's clock", () => {
  test('reads the time of the world, in every stage', () => {
    const stamp = () => reporting(rx.timestamp(), rx.map(({ timestamp }) => timestamp)); // prettier-ignore
    const events = eventsOf(start(of(1, stamp(), chronological(stamp().every(0.75)), stamp())), 2);
    expect(events.map(({ data }) => data)).toEqual([0, 750, 1000, 1000, 1500, 2000]);
    for (const { data, time } of events) expect(data).toBe(1000 * time);
  });

  test.each([0.25, 1, 5])(
    "fires the world's own timers among the events, with a step of %d",
    (step) => {
      const setup = (world) => {
        const id = world.spawn(atom);
        rx.interval(1400).subscribe(() => [world.emit('timer', clock.now()), bell.set(id, 0.5)]);
      };
      const running = start({ step, setup, stages: [chronological(reporting().on(bell))] });
      const times = eventsOf(running, 5 / step).map(
        ({ type, time }) => `${type} ${time.toFixed(9) * 1}`,
      );
      expect(times).toEqual([
        'timer 1.4',
        'value 1.9',
        'timer 2.8',
        'value 3.3',
        'timer 4.2',
        'value 4.7',
      ]);
    },
  );

  test.each([
    ['before', (chain, events) => [chain, events], [2, 3]],
    ['after', (chain, events) => [events, chain], [3, 4]],
  ])('keeps a delay whole in a stage %s the events', (_, arrange, times) => {
    for (const { delay } of [rx, ours]) {
      const stages = arrange(reporting(delay(1500)), chronological(reporting().on(bell)));
      expect(eventsOf(start(of(1, ...stages)), 4).map(({ time }) => time)).toEqual(times);
    }
  });
});

test('an operator that keeps a state keeps it from event to event, in the snapshot of a large kind', () => {
  const count = atom.does(({ act }) =>
    pipe(
      ours.scan((sum) => sum + 1, 0),
      act((self, sum) => expect((self.seen += 1)).toBe(sum)),
    ),
  );
  const subject = model('large', of(3000, chronological(count.atRate(({ id }) => +(id < 5)))));
  const running = run(subject, { seed: 1 });
  const from = Snapshot.fromData(running.snapshot.space, running.step(6).toData());
  expect(run(subject, { from }).step(6).hash).toBe(running.step(6).hash);
  expect(running.snapshot.sum(atom, 'seen')).toBeGreaterThan(30);
});

test('a large kind that has no events has every sort of write in its snapshots', () => {
  const mote = kind('mote', { position: vec2(), velocity: vec2(), notes: [], pal: reference() });
  const marked = memory('marked', 0);
  const stir = does(({ world, random }) => {
    const [one, other] = world.randomSample(mote, 2);
    one.moveBy({ x: random.next(), y: 0 });
    one.notes.push(world.time);
    one.pal = other;
    marked.set(other, 1);
  });
  const few = mote.does(({ when, act }) =>
    pipe(
      when(({ id }) => id < 5),
      ours.throttleTime(2000),
      act(walk),
    ),
  );
  const all = mote.does(({ act }) => act(walk)).while(({ tick }) => tick === 4);
  const subject = model('motes', {
    space: continuous({ size: [9, 9] }),
    setup: (world) => [world.spawn(atom), world.populate(mote, 3000)],
    stages: [chronological(stir.atRate(3)), sequential(few), all],
  });
  const running = run(subject, { seed: 1 });
  const snapshots = Array.from({ length: 8 }, () => running.step());
  for (const from of snapshots.slice(0, -1))
    expect(run(subject, { from }).step().hash).toBe(snapshots[from.tick].hash);
});

test('what an event tells is heard in the next ticking stage, with its exact time', () => {
  const hear = atom.does(({ on, act }) =>
    pipe(
      on(nudge),
      act(({ world }, { time, from }) => world.emit('heard', [time, from])),
    ),
  );
  const running = start(of(1, chronological(does((self) => nudge.tell(self)).every(0.5)), hear));
  expect(eventsOf(running, 1).map(({ data }) => data)).toEqual([
    [0.5, 0],
    [1, 0],
  ]);
});

test.each([0.25, 1, 8])("a machine's seconds are exact, with a step of %d", (step) => {
  const light = machine('light', {
    states: {
      red: { do: () => undefined, to: { green: (_, __, seconds) => seconds >= 1 } },
      green: { do: () => 'go', to: { red: () => true } },
    },
  });
  const signal = atom.does(({ decide, act }) =>
    pipe(
      decide(light),
      act(({ world }) => world.emit('go')),
    ),
  );
  const running = start({ step, ...of(1, chronological(signal.every(0.75))) });
  expect(eventsOf(running, 8 / step).map(({ time }) => time)).toEqual([2.25, 4.5, 6.75]);
});

const WAITING = ['throttleTime', 'debounceTime', 'auditTime', 'delay', 'bufferTime'];
const idle = matrix('idle', { atoms: family(atom, {}) }, {});

test.each([
  ...WAITING.map((name) => [`RxJS's ${name}`, () => rx[name](10), /has set a timer.*Set an alarm/]),
  ...[...WAITING, 'remember'].map((name) => [
    name,
    () => ours[name](10),
    `${name}() acts in an agent's turn in each tick`,
  ]),
  ['sequence', () => ours.sequence(() => []), /sequence\(\) acts/],
  ['on', ({ on }) => on(nudge), /on\(\) acts/],
  ['mergeOn', ({ mergeOn }) => mergeOn(nudge), /mergeOn\(\) acts/],
  ['ask', ({ ask }) => ask(async () => 1), /ask\(\) acts/],
  ['a delayed share', ({ share }) => share(() => 1, { delay: 0.5 }), /counts whole ticks/],
  ['steering', ({ act }) => act(walk), /Steering moves a body for one tick/],
  ['a matrix', ({ decide }) => decide(idle), /one interaction in a tick/],
  ['world.step', ({ act }) => act(({ world }) => world.step), /lasts no time/],
])('%s is refused in an event', (_, chain, message) => {
  const space = continuous({ size: [9, 9] });
  const step = () => start({ space, ...of(2, chronological(atom.does(chain).every(0.25))) }).step();
  expect(step).toThrow(message);
});

describe('a fork', () => {
  const subject = model('forked', { step: 1, active: true }, ({ step, active }) => ({
    step,
    setup: (world) => [world.spawn(atom), active && bell.set(0, 2.5)],
    stages: [
      active
        ? chronological(reporting().on(bell), reporting().every(3), reporting().atRate(0.5))
        : chronological(),
    ],
  }));
  const from = run(subject, { seed: 1 }).step();

  test('that takes a behaviour up again never turns time back', () => {
    const idle = run(subject, { from, params: { active: false } }).step(19);
    const times = eventsOf(run(subject, { from: idle }), 3).map(({ time }) => time);
    expect(times.filter(Number.isInteger)).toEqual([20, 20, 23]);
    expect(Math.min(...times)).toBe(20);
  });

  test('with another step is refused', () => {
    expect(() => run(subject, { from, params: { step: 0.5 } }).step()).toThrow(
      /step of 1 s, not 0.5 s/,
    );
  });
});
