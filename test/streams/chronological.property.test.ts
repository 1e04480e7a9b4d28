import fc from 'fast-check';
import { alarm, chronological, grid, kind, layer, links, memory, model, Random } from 'pincer';
import { reference, run, Snapshot, state } from 'pincer';
import { expect, test } from 'vitest';

const eventsOf = (running, ticks) =>
  Array.from({ length: ticks }, () => running.step().events.map(({ data }) => data)).flat();

/** Runs `ticks` more ticks from a copy of a snapshot, as a saved game or a fork does. */
function goOn(subject, snapshot, ticks, options) {
  const from = Snapshot.fromData(snapshot.space, structuredClone(snapshot.toData()));
  const running = run(subject, { from, ...options });
  return { events: eventsOf(running, ticks), hash: running.snapshot.hash };
}

const bell = kind('bell', {});
const ALARMS = [alarm('early'), alarm('late')];
const turns = state('turns', 0);
const SECONDS = 6;

const deed = fc.record({
  verb: fc.constantFrom('set', 'set', 'set', 'set', 'cancel', 'die', 'spawn'),
  whom: fc.nat(),
  which: fc.nat(1),
  // Quarters make many events fall at one instant, and at the ends of ticks.
  delay: fc.oneof(
    fc.nat(8).map((n) => n / 4),
    fc.double({ min: 0.01, max: 2, noNaN: true }),
  ),
});

/** The events in order, from one list that is searched whole each time. */
function naiveAlarms(script) {
  let [living, pending, born, taken] = [[0, 1, 2], [], 3, 0];
  const log = [];
  const play = (now) => {
    for (const { verb, whom, which, delay } of script[taken++] ?? []) {
      const id = verb === 'spawn' ? born++ : living[whom % living.length];
      if (verb === 'spawn') living.push(id);
      if (verb === 'die') living = living.filter((other) => other !== id);
      const old = pending.find((event) => event.id === id && event.which === which);
      if (verb === 'set' && old?.due === now + delay) continue;
      pending = pending.filter((event) => event !== old && living.includes(event.id));
      if (id !== undefined && (verb === 'set' || verb === 'spawn'))
        pending.push({ id, which, due: now + delay });
    }
  };
  play(0);
  for (;;) {
    const now = Math.min(...pending.map(({ due }) => due));
    if (now > SECONDS) return log;
    const tied = pending.filter(({ due }) => due === now);
    for (const { id, which } of tied.sort((a, b) => a.id - b.id || a.which - b.which)) {
      const event = pending.find((it) => it.id === id && it.which === which && it.due === now);
      if (!event) continue;
      pending = pending.filter((other) => other !== event);
      log.push([now, id, which]);
      play(now);
    }
  }
}

function bells(script, step) {
  const play = (world) => {
    for (const { verb, whom, which, delay } of script[turns.get()] ?? []) {
      const living = world.all(bell);
      const agent = verb === 'spawn' ? world.spawn(bell) : living[whom % living.length];
      if (agent === undefined) continue;
      if (verb === 'die') agent.die();
      else if (verb === 'cancel') ALARMS[which].cancel(agent);
      else ALARMS[which].set(agent, delay);
    }
    turns.add(1);
  };
  const ring = (which) =>
    bell.does(({ act }) =>
      act(({ world, id }) => {
        world.emit('rang', [world.time, id, which]);
        play(world);
      }),
    );
  return model('bells', {
    step,
    setup: (world) => [world.populate(bell, 3), play(world)],
    stages: [chronological(...ALARMS.map((each, which) => ring(which).on(each)))],
  });
}

test('alarms fire as in a naive list, whatever the tick, across deaths, saves and forks', () => {
  const script = fc.array(fc.array(deed, { minLength: 1, maxLength: 6 }), {
    maxLength: 80,
    size: 'max',
  });
  let fired = 0;
  const property = fc.property(
    script,
    fc.constantFrom(0.25, 1, 3),
    fc.nat(),
    (deeds, step, cut) => {
      const expected = naiveAlarms(deeds);
      const subject = bells(deeds, step);
      const ticks = SECONDS / step;
      const running = run(subject, { seed: 1 });
      const before = eventsOf(running, cut % ticks);
      const { snapshot } = running;
      const after = eventsOf(running, ticks - snapshot.tick);
      expect([...before, ...after]).toEqual(expected);
      const resumed = goOn(subject, snapshot, ticks - snapshot.tick);
      expect(resumed).toEqual({ events: after, hash: running.snapshot.hash });
      expect(goOn(subject, snapshot, ticks - snapshot.tick, { seed: 2 }).events).toEqual(after);
      fired += expected.length;
    },
  );
  fc.assert(property, { seed: 19, numRuns: 300 });
  expect(fired).toBeGreaterThan(3000);
});

const node = kind('node', { heat: 1, idol: reference() });
const wires = links('wires', { directed: true, fields: { gain: 1 } });
const season = state('season', 1);
const tired = memory('tired', 0);
const ground = layer('ground');

/** Each thing that a rate can read: as a model reads it, and from the naive world. */
const RATES = {
  own: [(self) => self.heat, (it) => it.heat],
  memory: [(self) => tired.get(self), (it) => it.tired],
  state: [(self) => (self.heat > 1 ? season.get() : 1), (it, w) => (it.heat > 1 ? w.season : 1)],
  layer: [() => ground.get({ x: 0, y: 0 }), (_, w) => w.ground],
  degree: [(self) => wires.degree(self), (it, w) => w.from(it).length],
  gains: [
    (self) => wires.of(self).reduce((sum, { gain }) => sum + gain, 0),
    (it, w) => w.from(it).reduce((sum, { gain }) => sum + gain, 0),
  ],
  neighbours: [
    (self) => self.sum(node, 'heat', wires),
    (it, w) => w.from(it).reduce((sum, { to }) => sum + to.heat, 0),
  ],
  fans: [
    (self) => self.count(node, { via: wires.reversed, heat: 2 }),
    (it, w) => w.wires.filter(({ from, to }) => to === it && from.heat === 2).length,
  ],
  far: [
    (self) => self.count(node, wires.within(2)),
    (it, w) =>
      new Set([it, ...w.from(it).flatMap(({ to }) => [to, ...w.from(to).map((l) => l.to)])]).size -
      1,
  ],
  reference: [(self) => self.idol?.idol?.heat ?? 1, (it) => it.idol?.idol?.heat ?? 1],
  everyone: [
    (self) => self.count(node, { heat: 2 }) / 4,
    (it, w) => w.nodes.filter((other) => other !== it && other.heat === 2).length / 4,
  ],
};
const CHANGES = 'heat heat tire season ground link link link unlink refer refer die spawn'.split(
  ' ',
);
const change = fc.record({
  verb: fc.constantFrom(...CHANGES),
  a: fc.nat(),
  b: fc.nat(),
  n: fc.nat(3),
});

/** The next reaction method, with every rate worked out again after every change. */
function naiveRates(names, script) {
  const random = new Random(1, 'kind:node');
  const log = [];
  let [born, taken] = [0, 0];
  const make = () => ({ id: born++, heat: 1, tired: 0, rates: [0, 0, 0], dues: [] });
  const w = { nodes: Array.from({ length: 6 }, make), wires: [], season: 1, ground: 0 };
  w.from = (it) => w.wires.filter(({ from }) => from === it);
  const play = () => {
    for (const { verb, n, ...picks } of script[taken++ % script.length]) {
      const [a, b] = [picks.a, picks.b].map((i) => w.nodes[i % w.nodes.length]);
      const wire = w.wires.find(({ from, to }) => from === a && to === b);
      if (verb === 'heat') a.heat = n;
      if (verb === 'tire') a.tired = n;
      if (verb === 'season' || verb === 'ground') w[verb] = n;
      if (verb === 'link' && wire) wire.gain = n;
      else if (verb === 'link' && a !== b) w.wires.push({ from: a, to: b, gain: n });
      if (verb === 'unlink') w.wires = w.wires.filter((other) => other !== wire);
      if (verb === 'refer') a.idol = b;
      if (verb === 'spawn' && w.nodes.length < 9) w.nodes.push(make());
      if (verb !== 'die' || w.nodes.length < 4) continue;
      w.nodes = w.nodes.filter((other) => other !== a);
      w.wires = w.wires.filter(({ from, to }) => from !== a && to !== a);
      for (const other of w.nodes) if (other.idol === a) other.idol = undefined;
    }
  };
  const refresh = (now) =>
    names.forEach((name, k) => {
      for (const it of w.nodes) {
        const [rate, before, due = Infinity] = [RATES[name][1](it, w), it.rates[k], it.dues[k]];
        if (rate === 0) it.dues[k] = Infinity;
        else if (due === Infinity) it.dues[k] = now + random.exponential() / rate;
        else if (rate !== before) it.dues[k] = now + ((due - now) * before) / rate;
        it.rates[k] = rate;
      }
    });
  play();
  for (let tick = 1; tick <= 4; tick++) {
    for (let now = tick - 1; ;) {
      refresh(now);
      now = Math.min(...w.nodes.flatMap(({ dues }) => dues));
      if (now > tick) break;
      const it = w.nodes.find(({ dues }) => dues.includes(now));
      log.push([now, it.id, it.dues.indexOf(now)]);
      it.dues[it.dues.indexOf(now)] = Infinity;
      play();
    }
    play();
  }
  return log;
}

function reactions(names, script) {
  const play = (world) => {
    for (const { verb, n, ...picks } of script[turns.get() % script.length]) {
      const nodes = world.all(node);
      const [a, b] = [picks.a, picks.b].map((i) => nodes[i % nodes.length]);
      if (verb === 'heat') a.heat = n;
      if (verb === 'tire') tired.set(a, n);
      if (verb === 'season') season.set(n);
      if (verb === 'ground') ground.fill(n);
      if (verb === 'link' && a !== b) wires.link(a, b, { gain: n });
      if (verb === 'unlink') wires.unlink(a, b);
      if (verb === 'refer') a.idol = b;
      if (verb === 'spawn' && nodes.length < 9) world.spawn(node);
      if (verb === 'die' && nodes.length >= 4) a.die();
    }
    turns.add(1);
  };
  const react = (name, k) =>
    node
      .does(({ act }) =>
        act(({ world, id }) => [world.emit('fired', [world.time, id, k]), play(world)]),
      )
      .atRate(RATES[name][0]);
  return model('reactions', {
    space: grid({ size: [1, 1] }),
    setup: (world) => [world.populate(node, 6), play(world)],
    stages: [chronological(...names.map(react)), play],
  });
}

test('rates follow all that they read, as if each were worked out again after every change', () => {
  const names = fc.array(fc.constantFrom(...Object.keys(RATES)), { minLength: 1, maxLength: 3 });
  const script = fc.array(fc.array(change, { maxLength: 3 }), { minLength: 20, maxLength: 60 });
  let fired = 0;
  const property = fc.property(names, script, fc.nat(3), (chosen, changes, cut) => {
    const subject = reactions(chosen, changes);
    const running = run(subject, { seed: 1 });
    const before = eventsOf(running, cut);
    const { snapshot } = running;
    const after = eventsOf(running, 4 - cut);
    expect([...before, ...after]).toEqual(naiveRates(chosen, changes));
    expect(goOn(subject, snapshot, 4 - cut)).toEqual({
      events: after,
      hash: running.snapshot.hash,
    });
    fired += before.length + after.length;
  });
  fc.assert(property, { seed: 19, numRuns: 250 });
  expect(fired).toBeGreaterThan(5000);
});
