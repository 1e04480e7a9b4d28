import fc from 'fast-check';
import { continuous, graph, grid, kind, layer } from 'pincer';
import { cells, family, interaction, matrix, nodes } from 'pincer/interactions';
import { expect, test } from 'vitest';
import { at, evenly, expectShares, hare, start } from './support.js';

const alive = layer('alive');
const GLIDER = [
  [1, 0],
  [2, 1],
  [0, 2],
  [1, 2],
  [2, 2],
];

test("Conway's Life carries a glider round a torus", () => {
  const company = layer('company');
  const patches = cells({
    alive: (cell) => alive.get(cell) === 1,
    two: (cell) => company.get(cell) === 2,
    three: (cell) => company.get(cell) === 3,
    count: (cell) => company.set(cell, cell.placesNear().filter((p) => alive.get(p)).length),
    live: (cell) => alive.set(cell, 1),
    die: (cell) => alive.set(cell, 0),
  });
  const Count = interaction('Count', { actions: 'count' });
  const Live = interaction('Live', {
    trigger: { anyOf: ['three', ['alive', 'two']] },
    actions: 'live',
  });
  const Die = interaction('Die', { actions: 'die' });
  const life = matrix(
    'life',
    { patches },
    { patches: { update: Count(0), alone: [Live(1), Die(0)] } },
  );
  const setup = () => GLIDER.forEach(([x, y]) => alive.set({ x, y }, 1));
  const running = start(life, setup, { space: grid({ size: [8, 8], wrap: true }) });
  for (let shift = 1; shift <= 10; shift++) {
    const { values } = running.step(4).get(alive);
    const expected = GLIDER.map(([x, y]) => ((y + shift) % 8) * 8 + ((x + shift) % 8));
    expect(values.flatMap((value, cell) => (value ? cell : []))).toEqual(
      expected.sort((a, b) => a - b),
    );
  }
});

const Mark = interaction('Mark', { actions: 'target:mark' });

test('the cells within a distance are those that brute force finds', () => {
  const lengths = { euclidean: Math.hypot, moore: Math.max, 'von-neumann': (x, y) => x + y };
  const scenes = fc.record({
    cellSize: fc.constantFrom(undefined, 1, 2, 0.5),
    wrap: fc.boolean(),
    metric: fc.constantFrom(...Object.keys(lengths)),
    within: fc.constantFrom(0, 0.6, 1, 1.5, 2, 3.3, 20, Infinity),
    x: fc.nat(31),
    y: fc.nat(15),
  });
  const property = fc.property(scenes, ({ cellSize, wrap, metric, within, x, y }) => {
    const found = [];
    const size = [8, 4];
    const space = cellSize ? continuous({ size, wrap }) : grid({ size, wrap });
    const from = cellSize ? at(x / 4, y / 4) : at(x >> 2, y >> 2);
    const patches = cells(
      { mark: ({ position }) => found.push(`${position.x} ${position.y}`) },
      { cellSize },
    );
    const rows = { hares: { patches: Mark(0, { within, policy: 'all' }) } };
    const table = matrix('m', { hares: family(hare), patches }, rows, { metric });
    start(table, (world) => world.spawn(hare, from), { space }).step();
    const gap = (d, extent) => Math.min(Math.abs(d), wrap ? extent - Math.abs(d) : Infinity);
    const expected = [];
    const [step, first] = [cellSize ?? 1, (cellSize ?? 0) / 2];
    for (let cx = first; cx < 8; cx += step)
      for (let cy = first; cy < 4; cy += step)
        if (lengths[metric](gap(cx - from.position.x, 8), gap(cy - from.position.y, 4)) <= within)
          expected.push(`${cx} ${cy}`);
    expect(found.sort()).toEqual(expected.sort());
  });
  fc.assert(property, { seed: 6, numRuns: 300 });
});

test('a cell reaches the cells around it, and never itself', () => {
  const patches = cells({ mark: (cell) => alive.add(cell, 1) });
  const table = matrix(
    'm',
    { patches },
    { patches: { patches: Mark(0, { within: 1, policy: 'all' }) } },
  );
  const { values } = start(table, undefined, { space: grid({ size: [3, 3] }) })
    .step()
    .get(alive);
  expect(values).toEqual([2, 3, 2, 3, 4, 3, 2, 3, 2]);
});

test('cells and agents take turns in one fair order, and use up each other’s', () => {
  const log = [];
  const Take = interaction('Take', { exclusive: true, actions: 'note' });
  const families = {
    patches: cells({ note: () => log.push('cell') }),
    hares: family(hare, { note: (self) => log.push(self.id) }),
  };
  const take = Take(0, { within: 0 });
  const table = matrix('m', families, { patches: { hares: take }, hares: { patches: take } });
  start(table, (world) => world.populate(hare, 2), { space: grid({ size: [1, 1] }) }).step(3000);
  expect(log).toHaveLength(3000);
  expectShares(log, evenly('cell', 0, 1));
});

test('cells leave an exclusive grid empty for agents', () => {
  const Hop = interaction('Hop', { condition: 'target:free', actions: 'hop' });
  const families = {
    patches: cells({ free: (cell) => cell.world.isEmpty(cell) }),
    hares: family(hare, { hop: (self, cell) => self.moveTo(cell) }),
  };
  const table = matrix('m', families, { hares: { patches: Hop(0, { within: 1 }) } });
  const space = grid({ size: [2, 1], exclusive: true });
  const running = start(table, (world) => world.spawn(hare, at(0, 0)), { space });
  expect([1, 2, 3].map(() => running.step().all(hare)[0].position.x)).toEqual([1, 0, 1]);
});

test('on a graph the cells are nodes, and distances count links', () => {
  const walker = kind('walker', { position: 0 });
  const families = {
    walkers: family(walker),
    towns: nodes({ mark: (town) => alive.add(town, 1) }),
  };
  const table = matrix('m', families, {
    walkers: { towns: Mark(0, { within: 2, policy: 'all' }) },
  });
  const space = graph({
    nodes: 5,
    edges: [
      [0, 4],
      [4, 2],
      [2, 1],
      [1, 3],
    ],
  });
  const running = start(table, (world) => world.spawn(walker, { position: 0 }), { space });
  expect(running.step().get(alive).values).toEqual([1, 0, 1, 0, 1]);
});

test.each([
  [continuous(), {}, 'Cells need a flat grid()'],
  [grid({ size: [4, 4] }), { cellSize: 2 }, 'Leave out cellSize'],
])('a space that has no such cells is refused', (space, options, message) => {
  const table = matrix('m', { patches: cells({}, options) }, { patches: { alone: Mark(0) } });
  expect(() => start(table, undefined, { space }).step()).toThrow(message);
});
