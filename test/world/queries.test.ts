import fc from 'fast-check';
import { continuous, graph, grid, kind, oneOf, plain, Random, vec2, vec3 } from 'pincer';
import { describe, expect, test } from 'vitest';
import { ids, inWorld, start } from '../helpers.js';
import { checkAgainstBruteForce } from './brute-force.js';

const dot = kind('dot', { position: vec3(), team: oneOf('a', 'b'), mass: 1 });
const cell = kind('cell', { position: vec2(), team: oneOf('a', 'b'), mass: 1 });
const torus = continuous({ size: [100, 100], wrap: true });

function gaps(a, b, size, wrap) {
  return ['x', 'y', 'z'].slice(0, size.length).map((axis, i) => {
    const gap = Math.abs(a[axis] - b[axis]);
    return wrap ? Math.min(gap, size[i] - gap) : gap;
  });
}

const common = {
  count: fc.oneof(fc.integer({ min: 1, max: 24 }), fc.constantFrom(30, 45, 70)),
  seed: fc.nat(),
  inSequence: fc.boolean(),
  wrap: fc.boolean(),
};
const forAll = (arbitraries, check) =>
  fc.assert(fc.property(fc.record({ ...common, ...arbitraries }), check), { seed: 3, numRuns: 40 });

describe('an index equals brute force', () => {
  test('in continuous space: 2D and 3D, even, clustered and vast', () => {
    const size = fc.array(fc.constantFrom(7.3, 50, 101.7, 1e7), { minLength: 2, maxLength: 3 });
    const radius = fc.constantFrom(0, 0.7, 4, 5.6, 13.1, 60, 1e9);
    forAll({ size, radius, clustered: fc.boolean() }, (c) =>
      checkAgainstBruteForce({
        ...c,
        of: dot,
        space: continuous({ size: c.size, wrap: c.wrap }),
        metric: (a, b) => Math.hypot(...gaps(a, b, c.size, c.wrap)),
        place: (world) =>
          c.clustered
            ? plain(world.at({ x: 0, y: 0, z: 0 }).randomPlaceNear(9))
            : world.randomPlace(),
      }),
    );
  });

  test('in a space with no edges', () => {
    forAll({ radius: fc.constantFrom(1, 30), spread: fc.constantFrom(5, 1e4) }, (c) =>
      checkAgainstBruteForce({
        ...c,
        of: cell,
        space: continuous(),
        metric: (a, b) => Math.hypot(a.x - b.x, a.y - b.y),
        place: ({ random }) => ({ x: random.normal(0, c.spread), y: random.normal(0, c.spread) }),
      }),
    );
  });

  test('on grids', () => {
    const size = fc.array(fc.integer({ min: 1, max: 14 }), { minLength: 2, maxLength: 2 });
    forAll({ size, radius: fc.integer({ min: 0, max: 9 }), moore: fc.boolean() }, (c) =>
      checkAgainstBruteForce({
        ...c,
        of: cell,
        space: grid({
          size: c.size,
          wrap: c.wrap,
          neighbourhood: c.moore ? 'moore' : 'von-neumann',
        }),
        metric: (a, b) =>
          gaps(a, b, c.size, c.wrap).reduce((x, y) => (c.moore ? Math.max(x, y) : x + y)),
        place: (world) => world.randomPlace(),
      }),
    );
  });

  test('on grids with one agent to a cell', () => {
    const size = fc.array(fc.integer({ min: 11, max: 16 }), { minLength: 2, maxLength: 2 });
    forAll({ size, radius: fc.integer({ min: 0, max: 7 }), moore: fc.boolean() }, (c) =>
      checkAgainstBruteForce({
        ...c,
        of: cell,
        space: grid({
          size: c.size,
          wrap: c.wrap,
          exclusive: true,
          neighbourhood: c.moore ? 'moore' : 'von-neumann',
        }),
        metric: (a, b) =>
          gaps(a, b, c.size, c.wrap).reduce((x, y) => (c.moore ? Math.max(x, y) : x + y)),
        place: (world) => world.randomEmptyPlace(),
      }),
    );
  });

  test('on graphs', () => {
    const node = kind('node', { position: 0, team: oneOf('a', 'b'), mass: 1 });
    forAll({ radius: fc.integer({ min: 0, max: 4 }) }, (c) => {
      const random = new Random(c.seed);
      const edges = Array.from({ length: 29 }, (_, i) => [i + 1, random.int(i + 1)]);
      edges.push([3, 20], [7, 28]);
      const hops = Array.from({ length: 30 }, (_, i) =>
        Array.from({ length: 30 }, (_, j) => (i === j ? 0 : 99)),
      );
      for (const [a, b] of edges) hops[a][b] = hops[b][a] = 1;
      for (const via of hops.keys())
        for (const row of hops)
          row.forEach((far, j) => (row[j] = Math.min(far, row[via] + hops[via][j])));
      const metric = (a, b) => hops[a][b];
      checkAgainstBruteForce({
        ...c,
        of: node,
        space: graph({ nodes: 30, edges }),
        metric,
        place: (world) => world.randomPlace(),
      });
    });
  });
});

describe('on a torus', () => {
  const at = (world, ...points) =>
    points.forEach(([x, y]) => world.spawn(cell, { position: { x, y } }));

  test('offsets take the short way', () => {
    expect(torus.offset({ x: 51, y: 51 }, { x: 49, y: 49 })).toEqual({ x: -2, y: -2 });
    expect(torus.offset({ x: 99, y: 50 }, { x: 1, y: 50 })).toEqual({ x: 2, y: 0 });
  });

  test('the mean of neighbours lies across the edge', () => {
    inWorld(torus, (world) => {
      at(world, [1, 50], [99, 50], [97, 50]);
      const [self] = world.all(cell);
      expect(self.mean(cell, 'offset', 10)).toEqual({ x: -3, y: 0 });
      expect(self.mean(cell, 'position', 10)).toEqual({ x: 98, y: 50 });
      expect(self.mean(cell, 'distance', 10)).toBe(3);
      expect(self.mean(cell, 'offset', 1)).toEqual({ x: 0, y: 0 });
    });
  });

  test.each([100, 1e9])('a radius of %d finds each other agent once', (radius) => {
    inWorld(torus, (world) => {
      at(world, [1, 1], [50, 50], [99, 20]);
      expect(ids(world.all(cell)[0].near(cell, radius))).toEqual([1, 2]);
    });
  });

  test('a 2×2 grid has three distinct cells around each', () => {
    const places = inWorld(grid({ size: [2, 2], wrap: true }), (world) =>
      world.at({ x: 0, y: 0 }).placesNear(),
    );
    expect(places.map(({ x, y }) => `${x}${y}`).sort()).toEqual(['01', '10', '11']);
  });

  test('every position wraps into [0, size)', () => {
    const setup = (world) => at(world, [-1e-17, 0], [100, 0], [-250, 0]);
    const { snapshot } = start({ space: torus, setup, stages: [] });
    expect(snapshot.all(cell).map(({ position }) => position.x)).toEqual([0, 0, 50]);
  });
});

test.each([1, 2, 5, 40])(
  'of neighbours at one distance, the lowest id is nearest (radius %d)',
  (within) => {
    const ring = { 2: [51, 50], 7: [50, 49], 10: [49, 50], 30: [50, 51] };
    inWorld(torus, (world) => {
      world.populate(cell, 60, (i) => ({
        position: { x: ring[i]?.[0] ?? i, y: ring[i]?.[1] ?? 0 },
      }));
      const centre = world.at({ x: 50, y: 50 });
      expect(centre.nearest(cell, within).id).toBe(2);
      centre.nearest(cell).die();
      expect(centre.nearest(cell, within).id).toBe(7);
      expect(world.spawn(cell)).toBe(60);
    });
  },
);

test('a query may span kinds, test with a function, and keep to a field of view', () => {
  const guard = kind('guard', { position: vec2(), heading: Math.PI / 2 });
  inWorld(continuous(), (world) => {
    const self = world.find(guard, world.spawn(guard));
    const [ahead, beside, behind] = [
      [0, 4],
      [3, 0],
      [0, -2],
    ].map(([x, y]) => world.spawn(cell, { position: { x, y } }));
    const other = world.spawn(dot, { position: { x: 1, y: 2, z: 0 }, mass: 5 });
    expect(ids(self.near([cell, dot], { fov: Math.PI / 2 }))).toEqual([ahead, other]);
    expect(ids(self.near(cell, { fov: Math.PI }))).toEqual([ahead, beside]);
    expect(self.nearest([cell, dot]).id).toBe(behind);
    expect(self.sum([cell, dot], 'mass')).toBe(8);
    expect(ids(self.near(cell, { where: (it) => it.count(cell, 5) === 1 }))).toEqual([
      ahead,
      behind,
    ]);
    expect(self.nearest(cell, { fov: 1, facing: { x: 1, y: 0 } }).bearing).toBe(0);
  });
});

test("a host's own terrain decides what is visible, and the routes", () => {
  const terrain = {
    raycast: (from, to) =>
      from.x < 5 && to.x > 5 ? { point: to, normal: { x: -1, y: 0 }, distance: 1 } : undefined,
    route: (from, to) => [{ x: 5, y: 9 }, to],
  };
  inWorld(continuous({ terrain }), (world) => {
    world.populate(cell, 3, (i) => ({ position: { x: 4 * i, y: 0 } }));
    const [self, , hidden] = world.all(cell);
    expect(ids(self.near(cell, { visible: true }))).toEqual([1]);
    expect(self.sees(hidden)).toBe(false);
    expect(plain(self.routeTo(hidden))).toEqual([
      { x: 5, y: 9 },
      { x: 8, y: 0 },
    ]);
  });
});

test.each([
  [{ withn: 3 }, /no "withn". Did you mean "within"/],
  [{ same: 'taem' }, /no field "taem". Did you mean "team"/],
  [{ where: { team: 'c' } }, /"team" cannot be "c"/],
  [{ fov: 120, facing: 0 }, /in radians/],
  [-1, /radius/],
  [NaN, /radius/],
])('the query %j is refused', (query, message) => {
  const ask = (world) => world.find(cell, world.spawn(cell)).count(cell, query);
  expect(() => inWorld(torus, ask)).toThrow(message);
});
