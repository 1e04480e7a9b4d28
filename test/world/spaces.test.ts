import { continuous, graph, grid, kind, layer, sequential, vec2 } from 'pincer';
import { expect, test } from 'vitest';
import { inWorld, start } from '../helpers.js';

const pawn = kind('pawn', { position: vec2() });

test('a bounded space holds agents at its edge', () => {
  const leave = (world) => {
    const self = world.find(pawn, world.spawn(pawn));
    self.moveBy({ x: 99, y: -99 });
    return self.toJSON().position;
  };
  expect(inWorld(continuous({ size: [10, 10] }), leave)).toEqual({ x: 10, y: 0 });
  expect(inWorld(grid({ size: [10, 10] }), leave)).toEqual({ x: 9, y: 0 });
});

test.each([50, 97])('a random empty cell is uniform with %d of 100 taken', (taken) => {
  inWorld(grid({ size: [10, 10], exclusive: true }), (world) => {
    world.populate(pawn, taken);
    world.all(pawn)[0].moveTo(world.randomEmptyPlace());
    const draws = new Map();
    for (let i = 0; i < 400 * (100 - taken); i++) {
      const { x, y } = world.randomEmptyPlace();
      expect(world.isEmpty({ x, y })).toBe(true);
      draws.set(`${x},${y}`, (draws.get(`${x},${y}`) ?? 0) + 1);
    }
    expect(draws.size).toBe(100 - taken);
    for (const count of draws.values()) expect(Math.abs(count - 400)).toBeLessThan(80);
  });
});

test('an exclusive cell never holds two', () => {
  const space = grid({ size: [3, 1], exclusive: true });
  const setup = (world) => world.populate(pawn, 2, (i) => ({ position: { x: 2 * i, y: 0 } }));
  const rush = pawn.does(({ act }) => act((self) => self.moveTo({ x: 1, y: 0 })));
  const winners = Array.from({ length: 200 }, (_, seed) => {
    const xs = start({ space, setup, stages: [rush] }, { seed })
      .step()
      .all(pawn)
      .map(({ position }) => position.x);
    expect(['1,2', '0,1']).toContain(xs.join());
    return xs.indexOf(1);
  });
  expect(Math.abs(winners.filter(Boolean).length - 100)).toBeLessThan(25);
  expect(() => start({ space, setup, stages: [sequential(rush)] }).step()).toThrow(
    /Cell \(1, 0\) is taken/,
  );
  expect(() => inWorld(space, (world) => world.populate(pawn, 4))).toThrow(/Every cell is taken/);
});

test('a graph routes by cost, and counts distance in links', () => {
  const edges = [
    [0, 1],
    [1, 2],
    [2, 3],
    [0, 3, 10],
  ];
  const roads = graph({ nodes: 5, edges });
  expect(roads.route(0, 3)).toEqual([1, 2, 3]);
  expect(roads.route(3, 0)).toEqual([2, 1, 0]);
  expect(roads.distance(0, 3)).toBe(1);
  expect([roads.route(0, 4), roads.distance(0, 4)]).toEqual([undefined, Infinity]);
  const oneWay = graph({ nodes: 5, edges, directed: true });
  expect([oneWay.route(0, 2), oneWay.route(2, 0)]).toEqual([[1, 2], undefined]);
  expect(inWorld(roads, (world) => world.at(0).placesNear())).toEqual([1, 3]);
});

const heat = layer('heat');
const spreadOnce = (space, from) =>
  start({ space, setup: () => heat.set(from, 16), stages: [() => heat.diffuse(0.5)] })
    .step()
    .get(heat);

test('diffusion shares a cell out, and keeps the total', () => {
  expect(spreadOnce(grid({ size: [3, 3] }), { x: 1, y: 1 }).values).toEqual([
    1, 1, 1, 1, 8, 1, 1, 1, 1,
  ]);
  expect(spreadOnce(grid({ size: [3, 3] }), { x: 0, y: 0 }).values).toEqual([
    13, 1, 0, 1, 1, 0, 0, 0, 0,
  ]);
  expect(spreadOnce(grid({ size: [4, 3], wrap: true }), { x: 0, y: 0 }).values).toEqual([
    8, 1, 0, 1, 1, 1, 0, 1, 1, 1, 0, 1,
  ]);
  expect(
    spreadOnce(
      graph({
        nodes: 4,
        edges: [
          [0, 1],
          [0, 2],
        ],
      }),
      0,
    ).values,
  ).toEqual([8, 4, 4, 0]);
  expect(spreadOnce(continuous({ size: [2.5, 1] }), { x: 2.5, y: 1 }).sum()).toBe(16);
});

test("a simultaneous stage reads a layer as it was, and every agent's addition counts", () => {
  const seen = [];
  const warm = pawn.does(({ act }) =>
    act((self) => (seen.push(heat.get(self)), heat.add(self, 4))),
  );
  const running = start({
    space: grid({ size: [1, 1] }),
    setup: (world) => world.populate(pawn, 2),
    stages: [warm, () => heat.decay(0.25)],
  });
  const first = running.step();
  running.step();
  expect(seen).toEqual([0, 0, 6, 6]);
  expect(first.get(heat).at({ x: 0, y: 0 })).toBe(6);
});

test.each([
  [() => grid({ size: [10] }), /size of 2 or 3 numbers/],
  [() => grid({ size: [1e5, 1e5] }), /at most/],
  [() => grid({ size: [3, 3], torus: true }), /no "torus"/],
  [() => continuous({ size: [10, 0] }), /above 0/],
  [() => continuous({ wrap: true }), /needs a size/],
  [() => graph({ nodes: 2, edges: [[0, 2]] }), /edge 0/],
  [
    () =>
      inWorld(grid({ size: [3, 3] }), (world) => world.spawn(pawn, { position: { x: 0.5, y: 0 } })),
    /whole-number/,
  ],
  [() => inWorld(continuous({ size: [3, 3, 3] }), (world) => world.spawn(pawn)), /vec3\(\)/],
  [() => inWorld(continuous(), () => heat.fill(1)), /Give the space a size/],
])('a bad space is refused with its remedy (%#)', (make, message) => {
  expect(make).toThrow(message);
});

test('a random place is never inside an obstacle', () => {
  const terrain = { raycast: () => undefined, route: () => undefined, contains: ({ x }) => x < 8 };
  for (const space of [
    continuous({ size: [10, 10], terrain }),
    grid({ size: [10, 10], exclusive: true, terrain }),
  ]) {
    const { snapshot } = start({ space, setup: (world) => world.populate(pawn, 20), stages: [] });
    expect(
      Math.min(...snapshot.all(pawn).map(({ position }) => position.x)),
    ).toBeGreaterThanOrEqual(8);
  }
});

test('an index does not outlive the rows that the dead leave', () => {
  const row = pawn.does(({ act }) =>
    act((self) =>
      self.id === 0 ? self.die() : self.id === 1 && self.claim('x', (it) => it.count(pawn, 1)),
    ),
  );
  for (const space of [continuous(), grid({ size: [400, 1] })]) {
    let found;
    const setup = (world) => world.populate(pawn, 40, (i) => ({ position: { x: 10 * i, y: 0 } }));
    start({
      space,
      setup,
      stages: [
        row,
        (world) =>
          void (found = world
            .at({ x: 50, y: 0 })
            .near(pawn, 1)
            .map(({ id }) => id)),
      ],
    }).step();
    expect(found).toEqual([5]);
  }
});

test('of several moves in one simultaneous turn, the last counts', () => {
  const twice = pawn.does(({ act }) => act((self) => [self.position.x++, self.position.y++]));
  const setup = (world) => world.spawn(pawn, { position: { x: 0, y: 0 } });
  expect(
    start({ space: grid({ size: [3, 3], exclusive: true }), setup, stages: [twice] })
      .step(2)
      .all(pawn)[0].position,
  ).toEqual({ x: 2, y: 2 });
});

test('simultaneous agents see cells as they were, and their births compete fairly', () => {
  const child = kind('child', { position: vec2(), parent: 0 });
  const middle = { x: 1, y: 0 };
  const setup = (world) => world.populate(pawn, 2, (i) => ({ position: { x: 2 * i, y: 0 } }));
  const after = (options, action, seed) =>
    start(
      { space: grid(options), setup, stages: [pawn.does(({ act }) => act(action))] },
      { seed },
    ).step();
  const met = after({ size: [3, 1] }, (self) => self.world.isEmpty(middle) && self.moveTo(middle));
  expect(met.all(pawn).map(({ position }) => position.x)).toEqual([1, 1]);

  const bear = (self) =>
    self.world.isEmpty(middle) && self.world.spawn(child, { position: middle, parent: self.id });
  const parents = Array.from({ length: 200 }, (_, seed) =>
    after({ size: [3, 1], exclusive: true }, bear, seed)
      .all(child)
      .map(({ parent }) => parent)
      .join(),
  );
  expect(new Set(parents)).toEqual(new Set(['0', '1']));
  expect(Math.abs(parents.filter((parent) => parent === '0').length - 100)).toBeLessThan(25);

  for (let seed = 0; seed < 20; seed++) {
    const born = after(
      { size: [4, 1], exclusive: true },
      (self) => self.world.spawn(child),
      seed,
    ).all(child);
    expect(born.map(({ position }) => position.x).sort()).toEqual([1, 3]);
  }
});

test('on a graph, an agent that cannot be reached is not the nearest', () => {
  const node = kind('node', { position: 0 });
  const ask = (world) => (world.spawn(node, { position: 1 }), world.at(0).nearest(node));
  expect(inWorld(graph({ nodes: 2, edges: [] }), ask)).toBeUndefined();
});

test('an agent moves toward a place in the same way on every space', () => {
  const node = kind('node', { position: 0 });
  const path = (space, of, from, to, distance) =>
    inWorld(space, (world) => {
      const self = world.find(of, world.spawn(of, { position: from }));
      return [1, 2, 3].map(() =>
        [
          self.moveToward(to, distance),
          ...Object.values(self.toJSON().position),
          ...(of === node ? [self.position] : []),
        ].join(),
      );
    });
  const corner = { x: 0, y: 0 };
  expect(path(continuous(), pawn, corner, { x: 6, y: 8 }, 5)).toEqual([
    'false,3,4',
    'true,6,8',
    'true,6,8',
  ]);
  expect(path(grid({ size: [9, 9], wrap: true }), pawn, corner, { x: 6, y: 1 })).toEqual([
    'false,8,1',
    'false,7,1',
    'true,6,1',
  ]);
  expect(
    path(grid({ size: [9, 9], neighbourhood: 'von-neumann' }), pawn, corner, { x: 1, y: 2 }),
  ).toEqual(['false,0,1', 'false,1,1', 'true,1,2']);
  const line = graph({
    nodes: 5,
    edges: [
      [0, 1],
      [1, 2],
      [2, 3],
    ],
  });
  expect(path(line, node, 0, 3, 2)).toEqual(['false,2', 'true,3', 'true,3']);
  expect(path(line, node, 0, 4)).toEqual(['false,0', 'false,0', 'false,0']);
});

test('of equal routes on a graph, it takes the one that release 0.1.0 took', () => {
  const ends = ['03', '42', '20', '54', '41', '35', '23', '20', '12'];
  const costs = [3, 1, 2, 2, 3, 2, 1, 1, 4];
  const edges = ends.map(([from, to], i) => [+from, +to, costs[i]]);
  expect(graph({ nodes: 6, edges }).route(0, 5)).toEqual([2, 4, 5]);
});
