import {
  checkpoint,
  customSpace,
  host,
  kind,
  loadGame,
  math,
  model,
  resume,
  run,
  saveGame,
  sequential,
  Snapshot,
  solid,
  vec,
  vec2,
  vec3,
  type Vec3,
} from 'pincer';
import { drive, pointMass, seek } from 'pincer/steering';
import { describe, expect, test } from 'vitest';
import { hashes, ids, inWorld, start } from '../helpers.js';

const RADIUS = 100;

/** The length of the great circle between two places, from the chord between them. */
function distance(from: Vec3, to: Vec3): number {
  const chord = vec.length(vec.subtract(to, from));
  return 2 * RADIUS * math.asin(Math.min(1, chord / (2 * RADIUS)));
}

/** The part of a vector that lies along the ground at a place. */
const level = (at: Vec3, v: Vec3): Vec3 => vec.add(v, at, -vec.dot(v, at) / (RADIUS * RADIUS));

const globe = customSpace<Vec3>({
  size: [2 * RADIUS, 2 * RADIUS, 2 * RADIUS],
  origin: [-RADIUS, -RADIUS, -RADIUS],
  distance,
  offset: (from, to) => vec.normalize(level(from, to), distance(from, to)),
  move(from, step) {
    const along = level(from, step);
    const angle = vec.length(along) / RADIUS;
    return vec.add(
      vec.scale(from, math.cos(angle)),
      vec.normalize(along, RADIUS * math.sin(angle)),
    );
  },
  fit: (point) => vec.normalize(point, RADIUS),
  randomPlace: (random) => ({ x: random.normal(), y: random.normal(), z: random.normal() }),
  straightLine: (radius) => radius, // A chord is never longer than its arc.
});

/** A ring road of 500 m, on which a change of lane costs three times its width. */
const ringDistance = (a, b) => {
  const along = Math.abs(a.x - b.x);
  return Math.min(along, 500 - along) + 3 * Math.abs(a.y - b.y);
};
const RING = { size: [500, 10], wrap: [true, false], distance: ringDistance };

const SPACES = {
  sphere: {
    space: globe,
    position: vec3(),
    // By the angle between the two, and not by the chord that the space uses.
    expected: (a, b) => RADIUS * Math.acos(Math.min(1, vec.dot(a, b) / (RADIUS * RADIUS))),
  },
  'indexed ring': {
    space: customSpace({ ...RING, straightLine: (radius) => radius }),
    position: vec2(),
    expected: ringDistance,
  },
  'unindexed ring': { space: customSpace(RING), position: vec2(), expected: ringDistance },
};

describe.each(Object.entries(SPACES))('on the %s', (name, { space, position, expected }) => {
  const ant = kind(`ant on the ${name}`, { position, met: 0 });
  const roam = (check = () => undefined) =>
    ant.does(({ act }) =>
      act((self) => {
        check(self);
        self.met += self.count(ant, 15);
        const other = self.randomOne(ant, 30);
        if (other) self.moveToward(other, 4);
        self.moveTo(self.randomPlaceNear(5));
        if (self.random.chance(0.03)) self.die();
        else if (self.random.chance(0.04)) self.world.spawn(ant);
      }),
    );
  const colony = (stage) =>
    model('colony', { space, setup: (world) => world.populate(ant, 120), stages: [stage] });

  function agrees(asker, from, others, radius) {
    const byDistance = others
      .map(({ id, position }) => ({ id, away: expected(from, position) }))
      .sort((a, b) => a.away - b.away);
    const within = byDistance.filter(({ away }) => away <= radius);
    expect(ids(asker.near(ant, radius))).toEqual(ids(within));
    expect(asker.count(ant, radius)).toBe(within.length);
    expect(asker.near(ant, { limit: 3 }).map(({ id }) => id)).toEqual(
      byDistance.slice(0, 3).map(({ id }) => id),
    );
    expect(asker.nearest(ant).distance).toBeCloseTo(byDistance[0].away, 5);
    return within.length;
  }

  test.each([
    ['simultaneous', (behaviour) => behaviour],
    ['sequential', sequential],
  ])('queries agree with brute force in a %s stage, and in its snapshot', (_, stage) => {
    let found = 0;
    const check = (self) => {
      const others = self.world.all(ant).filter(({ id }) => id !== self.id);
      found += agrees(self, { ...self.position }, others, self.random.pick([3, 25, 70, 400]));
    };
    const snapshot = run(colony(stage(roam(check))), { seed: 1 }).step(3);
    expect(found).toBeGreaterThan(1000);
    const copy = Snapshot.fromData(space, structuredClone(snapshot.toData()));
    for (const { position } of copy.all(ant).slice(0, 10))
      agrees(copy.at(position), position, copy.all(ant), 25);
  });

  test('moves cover the distance that they are given', () => {
    inWorld(space, (world) => {
      world.populate(ant, 40);
      for (const self of world.all(ant)) {
        const [from, goal] = [self.position, world.randomPlace()];
        const way = expected(from, goal);
        expect(self.moveToward(goal, way / 3)).toBe(false);
        expect(expected(from, self.position)).toBeCloseTo(way / 3, 5);
        expect(self.distanceTo(goal)).toBeCloseTo((2 * way) / 3, 5);
        self.moveBy(self.offsetTo(goal));
        expect(self.distanceTo(goal)).toBeCloseTo(0, 5);
        expect(expected(goal, self.randomPlaceNear(5))).toBeLessThanOrEqual(5 + 1e-6);
      }
    });
  });

  test('a checkpoint and a saved game go on as the run does', () => {
    const definition = colony(sequential(roam()));
    const game = host(definition, { seed: 2 });
    game.run.step(3);
    const loaded = loadGame(definition, saveGame(game));
    const running = run(definition, { seed: 2 });
    running.step(3);
    const resumed = resume(definition, checkpoint(running));
    const later = hashes(running, 3);
    expect(hashes(resumed, 3)).toEqual(later);
    expect(hashes(loaded.run, 3)).toEqual(later);
  });
});

const ship = kind('ship', { position: vec3() });
const car = kind('car', { position: vec2(), velocity: vec2() });

test('a birth and a move end on the sphere, and its poles are places', () => {
  inWorld(globe, (world) => {
    const self = world.find(ship, world.spawn(ship, { position: { x: 0, y: 0, z: 7 } }));
    expect(self.position.z).toBeCloseTo(RADIUS, 9);
    self.moveBy({ x: Math.PI * RADIUS, y: 0, z: 0 });
    expect(self.position.z).toBeCloseTo(-RADIUS, 9);
    self.moveTo({ x: 900, y: 900, z: 0 });
    expect(self.position.x).toBeCloseTo(RADIUS / Math.SQRT2, 9);
  });
});

test('with straightLine, a query measures only those that are near', () => {
  let measured = 0;
  const distance = (a, b) => (measured++, ringDistance(a, b));
  inWorld(customSpace({ ...RING, distance, straightLine: (radius) => radius }), (world) => {
    world.populate(car, 2000);
    measured = 0;
    expect(world.at({ x: 1, y: 5 }).count(car, 5)).toBeGreaterThan(5);
    expect(measured).toBeLessThan(60);
  });
});

test('a mistake in the geometry is named', () => {
  const asking = (options) => () =>
    inWorld(customSpace({ ...RING, ...options }), (world) => {
      world.populate(car, 2);
      world.all(car)[0].moveBy({ x: 1, y: 0 });
      world.all(car)[0].nearest(car);
    });
  const randomPlace = () => ({ x: 1, y: 1 });
  expect(asking({ distance: undefined })).toThrow('"distance" of customSpace() must be a function');
  expect(asking({ distance: () => NaN })).toThrow(
    'must return a finite number of 0 or more, not NaN',
  );
  expect(asking({ offset: () => ({ x: 1 }) })).toThrow(
    '"offset" of customSpace() must return a vector',
  );
  expect(asking({ move: () => undefined })).toThrow('"move" of customSpace() must return a vector');
  expect(asking({ fit: (point) => point })).toThrow('needs randomPlace beside fit');
  expect(asking({ fit: () => ({ x: 1, y: 99 }), randomPlace })).toThrow('outside its box');
  expect(asking({ straightLine: (radius) => radius / 2 })).toThrow('is too short');
  expect(asking({ wrap: false, straightLine: (radius) => radius })).toThrow('is too short');
  expect(asking({ terrain: {} })).toThrow('has no "terrain"');
});

test('what assumes straight lines refuses it', () => {
  const definition = { space: customSpace(RING), setup: (world) => world.spawn(car), stages: [] };
  expect(() => start({ ...definition, solids: [solid(car, { radius: 1 })] })).toThrow(
    'not customSpace()',
  );
  const steer = car.does(({ act }) =>
    act(drive(pointMass({ maxSpeed: 1, maxForce: 1 }), seek({ x: 1, y: 1 }))),
  );
  expect(() => start({ ...definition, stages: [steer] }).step()).toThrow('not customSpace()');
});
