// Behaviours that are written on the public API alone give the results of the built-in ones.
import { continuous, kind, memory, model, near, nearest, plain, run, vec2 } from 'pincer';
import { alignment, blend, drive, findNeighbours, findTarget, MutableVec3 } from 'pincer/steering';
import { pointMass, seek, separation, steeringBehaviour } from 'pincer/steering';
import { expect, test } from 'vitest';

const bird = kind('bird', { position: vec2(), velocity: vec2(), mass: 1, old: false, call: '' });
const tree = kind('tree', { position: vec2() });
const wings = pointMass({ maxSpeed: 3, maxForce: 6 });
const mates = near(bird, 4);

function flock(behaviour, ticks = 20) {
  const sky = model('sky', {
    space: continuous({ size: [20, 20], wrap: true }),
    step: 0.1,
    setup: (world) => {
      const { random } = world;
      const place = () => ({ x: 20 * random.next(), y: 20 * random.next() });
      world.spawn(tree, { position: place() });
      for (let i = 0; i < 40; i++)
        world.spawn(bird, { position: place(), velocity: place(), mass: i, old: i % 3 === 0 });
    },
    stages: [bird.does(({ act }) => act(drive(wings, behaviour)))],
  });
  return run(sky, { seed: 1 }).step(ticks);
}

function mySeek(target) {
  const find = findTarget(target);
  return steeringBehaviour('mySeek', (me, force) => {
    const found = find(me);
    return found !== undefined && me.reach(force.copy(found.offset).resize(me.maxSpeed));
  });
}

function mySeparation(neighbours) {
  const find = findNeighbours(neighbours);
  return steeringBehaviour('mySeparation', (me, force) => {
    const { count, offsets } = find(me);
    const away = new MutableVec3();
    force.set(0, 0, 0);
    for (let i = 0; i < count; i++)
      force.add(away.load(offsets, 4 * i), (-2 * me.radius) / offsets[4 * i + 3]);
    force.scale(me.maxForce);
    return count > 0;
  });
}

function myAlignment(neighbours) {
  const find = findNeighbours(neighbours);
  return steeringBehaviour('myAlignment', (me, force) => {
    const others = find(me);
    return others.count > 0 && me.reach(others.column('velocity').mean(0, others.count, force));
  });
}

test.each([
  ['seek', mySeek(nearest(tree)), seek(nearest(tree))],
  ['separation', mySeparation(mates), separation(mates)],
  ['alignment', myAlignment(mates), alignment(mates)],
])('a %s of your own moves a flock as the built-in one does', (_, mine, builtIn) => {
  expect(flock(mine).hash).toBe(flock(builtIn).hash);
  expect(flock(mine).hash).not.toBe(flock(() => undefined).hash);
});

test.each([
  ['a sensor', mates],
  ['live agents', (self) => self.near(bird, 4)],
  ['copies', (self) => plain(self.near(bird, 4))],
])('columns of %s hold what the agents hold', (_, neighbours) => {
  const find = findNeighbours(neighbours);
  const [read, expected] = [[], []];
  const probe = steeringBehaviour('probe', (me, scratch) => {
    const others = find(me);
    const [mass, old, velocity] = ['mass', 'old', 'velocity'].map((name) => others.column(name));
    for (let i = 0; i < others.count; i++)
      read.push([mass.number(i), old.number(i), velocity.vector(i, scratch).y]);
    for (const it of me.self.near(bird, 4)) expected.push([it.mass, +it.old, it.velocity.y]);
    return false;
  });
  flock(probe, 2);
  expect(read.length).toBeGreaterThan(100);
  expect(read).toEqual(expected);
});

test('it shares one query with the built-in behaviours', () => {
  let calls = 0;
  const counted = (self) => (calls++, self.near(bird, 4));
  flock(blend(mySeparation(counted), alignment(counted)), 1);
  expect(calls).toBe(40);
});

test('a kernel that adds to its force starts from zero, for each agent and in a blend', () => {
  const adding = steeringBehaviour('east', (_, force) => ((force.x += 1), true));
  const east = () => ({ x: 1, y: 0 });
  expect(flock(adding).hash).toBe(flock(east).hash);
  expect(flock(blend(separation(mates), adding)).hash).toBe(
    flock(blend(separation(mates), east)).hash,
  );
});

test("its state is part of its body's", () => {
  const turns = memory('turns', 0);
  const count = (me) => (turns.set(me.self, turns.get(me.self) + 1), false);
  const counter = steeringBehaviour('counter', count, { state: (recall) => recall(turns) });
  const snapshot = flock(counter, 3);
  expect(drive(wings, counter).stateOf(snapshot.all(bird)[0], snapshot)).toEqual({ counter: 3 });
});

test.each([
  [() => undefined, /"wrong" must return true/],
  [(me) => findNeighbours(mates)(me).column('mas'), /Did you mean "mass"/],
  [(me) => findNeighbours(mates)(me).column('call'), /numbers, booleans and vectors/],
  [(me, force) => findNeighbours(mates)(me).column('mass').vector(0, force), /number\(\)/],
  [(_, force) => Boolean(force.set(NaN, 0, 0)), /finite/],
])('a mistake in a kernel is named (%#)', (kernel, message) => {
  expect(() => flock(steeringBehaviour('wrong', kernel), 1)).toThrow(message);
});
