import { alarm, chronological, kind, math, model, oneOf, run, sequential, state } from 'pincer';
import { delay, map, pipe } from 'rxjs';
import { describe, expect, test } from 'vitest';
import { start } from '../helpers.js';

const atom = kind('atom', { mass: 1, form: oneOf('solid', 'liquid', 'gas') });
const bell = alarm('bell');
const does = (action) => atom.does(({ act }) => act(action));
const ping = does(({ world, id }) => world.emit('ping', id));

const timesOf = (running, ticks) =>
  Array.from({ length: ticks }, () => running.step().events.map(({ time }) => time)).flat();
const of = (count, ...stages) => ({ setup: (world) => world.populate(atom, count), stages });

test('atoms decay as the exponential law says', () => {
  const running = start(of(20_000, chronological(does((self) => self.die()).atRate(0.5))));
  for (const seconds of [1, 2, 3])
    expect(running.step().count(atom) / 20_000).toBeCloseTo(Math.exp(-seconds / 2), 1.7);
});

test('the length of a tick changes no event', () => {
  const grow = does((self) => [self.mass++, self.world.emit('grew')]);
  const stage = chronological(
    grow.atRate(({ mass }) => 4 / mass),
    ping.every(({ random }) => random.next()),
  );
  const [fine, coarse] = [0.01, 5].map((step) =>
    timesOf(start({ ...of(5, stage), step }), 10 / step),
  );
  expect(fine.length).toBeGreaterThan(100);
  expect(fine).toEqual(coarse);
  expect(fine).toEqual(fine.toSorted((a, b) => a - b));
});

test('an interval of one tick falls in every tick, though tenths do not add up', () => {
  const running = start({ ...of(1, chronological(ping.every(0.1))), step: 0.1 });
  for (let tick = 0; tick < 200; tick++) expect(running.step().events).toHaveLength(1);
});

test('a bounded rate may vary with the time', () => {
  const rate = ({ world }) => 1 + math.sin(world.time);
  const times = timesOf(start(of(5000, chronological(ping.atRate(rate, { atMost: 2 })))), 6);
  for (const end of [1, 3, 6]) {
    const each = times.filter((time) => time <= end).length / 5000;
    expect(each / (end + 1 - Math.cos(end))).toBeCloseTo(1, 1.3);
  }
});

test('commands and earlier stages happen at the start of a tick, and later ones at its end', () => {
  const log = [];
  const note = (what) => (world) => log.push(`${what} ${world.time}`);
  const running = start({
    ...of(
      1,
      note('before'),
      chronological(does(({ world }) => note('bell')(world)).on(bell)),
      note('after'),
    ),
    commands: {
      ring: (world) => [bell.set(0, 0.25), log.push(`due ${bell.due(0)} at ${world.time}`)],
    },
  });
  running.step();
  running.send('ring');
  running.step();
  expect(log).toEqual(['before 0', 'after 1', 'due 1.25 at 1', 'before 1', 'bell 1.25', 'after 2']);
});

test("a refused command leaves no alarm, and RxJS's map changes nothing", () => {
  const mapped = atom.does(({ act }) =>
    pipe(
      map((x) => x),
      act((self) => self.mass++),
    ),
  );
  const [plain, spoilt] = [does((self) => self.mass++), mapped].map((grow) =>
    start({
      ...of(3, chronological(grow.atRate(2), ping.on(bell))),
      commands: { spoil: () => [bell.set(0, 0.5), bell.set(1, -1)] },
    }),
  );
  spoilt.refusal$.subscribe();
  spoilt.step();
  spoilt.send('spoil');
  expect(spoilt.step(3).hash).toBe(plain.step(4).hash);
});

test('a fork with another rate scales the waits', () => {
  const decay = model('decay', { rate: 0.001 }, ({ rate }) =>
    of(4, chronological(ping.atRate(rate))),
  );
  const from = run(decay, { seed: 1 }).step();
  const [slow, fast] = [0.1, 0.4].map(
    (rate) => timesOf(run(decay, { from, params: { rate } }), 99)[0],
  );
  expect((slow - 1) / (fast - 1)).toBeCloseTo(4, 9);
});

test('the snapshots of a large kind, which are put together late, are those of their ticks', () => {
  const total = state('total', 5000);
  const grow = does((self) => {
    self.mass++;
    total.add(self.random.chance(0.1) ? (self.world.spawn(atom), 2) : 1);
  });
  const cull = (world) =>
    world.tick % 30 === 0 && [total.add(-world.all(atom)[7].mass), world.all(atom)[7].die()];
  const definition = of(5000, chronological(grow.atRate(0.004)), cull);
  const running = start(definition);
  const snapshots = Array.from({ length: 70 }, () => running.step());
  for (const snapshot of snapshots.toReversed())
    expect(snapshot.sum(atom, 'mass')).toBe(snapshot.get(total));
  expect(start(definition, { from: snapshots[44] }).step(25).hash).toBe(running.snapshot.hash);
});

const late = atom.does(({ act }) =>
  pipe(
    delay(100),
    act(() => undefined),
  ),
);

test.each([
  [() => [chronological(ping)], /say when they run/],
  [() => [ping.atRate(1)], /belongs in chronological/],
  [() => [chronological(ping.every(1)), chronological(ping.every(2))], /one chronological/],
  [() => [chronological(ping.on(bell), ping.on(bell))], /Two behaviours of "atom" wait/],
  [() => [chronological(ping.while(() => true).atRate(1))], /while\(\) cannot hold it back/],
  [() => [chronological(ping.atRate(-1))], /A rate must be a number/],
  [() => [chronological(ping.atRate(() => NaN))], /atom 0: A rate of "atom" must be a number/],
  [() => [chronological(ping.atRate(() => Infinity))], /set an alarm for 0 seconds/],
  [() => [chronological(ping.atRate(({ world }) => world.time))], /needs a bound/],
  [() => [chronological(ping.atRate(({ random }) => random.next()))], /cannot draw at random/],
  [() => [chronological(ping.atRate((self) => self.mass++))], /has changed an agent/],
  [() => [chronological(ping.atRate(() => 99, { atMost: 50 }))], /above its atMost/],
  [() => [chronological(ping.every(() => 0))], /keep setting off more at 0 seconds/],
  [() => [chronological(late.every(0.5))], /An RxJS operator has set a timer/],
  [() => [() => bell.set(0, 1)], /No behaviour of "atom" waits for alarm "bell"/],
  [() => [chronological(ping.on(bell)), does(() => bell.set(1, 1))], /changes only itself/],
  [() => [sequential(ping).inOrderOf('mas')], /Did you mean "mass"/],
])('what cannot run in order is refused (%#)', (stages, message) => {
  expect(() => start(of(2, ...stages())).step()).toThrow(message);
});

describe('turns in the order of a field', () => {
  const ion = kind('ion', { mass: 0 });
  const spark = ion.does(({ act }) => act(({ world, id }) => world.emit('ping', id)));
  const setup = (world) => {
    for (const [mass, form] of [
      [3, 'gas'],
      [1, 'solid'],
      [3, 'liquid'],
    ])
      world.spawn(atom, { mass, form });
    world.spawn(ion, { mass: 2 });
  };
  const ordersOf = (stage) => {
    const running = start({ setup, stages: [stage] });
    const order = () =>
      running
        .step()
        .events.map(({ data }) => data)
        .join('');
    return [...new Set(Array.from({ length: 20 }, order))].sort();
  };

  test.each([
    [sequential(ping, spark).inOrderOf('mass'), ['1302', '1320']],
    [sequential(spark, ping).inOrderOf('mass', { descending: true, ties: 'id' }), ['0231']],
    [sequential(spark, ping).inOrderOf('id'), ['0123']],
    [sequential(ping).inOrderOf('form'), ['120']],
  ])('hold across kinds, with equals at random (%#)', (stage, orders) => {
    expect(ordersOf(stage)).toEqual(orders);
  });
});
