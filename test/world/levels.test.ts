import fc from 'fast-check';
import { continuous, grid, level, obstacles } from 'pincer';
import { describe, expect, test } from 'vitest';

const at = (x, y) => ({ x, y });
const holds = (property, numRuns) => fc.assert(property, { seed: 7, numRuns });
const COSTS = { '.': 1, '~': 3, '-': 0.5, '#': Infinity };
const legend = { '~': 3, '-': 0.5 };

const rowsOf = (tiles: string, side = 12) =>
  fc
    .array(fc.noBias(fc.constantFrom(...tiles)), { minLength: side * side, maxLength: side * side })
    .map((cells) =>
      Array.from({ length: side }, (_, y) => cells.slice(y * side, (y + 1) * side).join('')),
    );
const cell = fc.noBias(fc.record({ x: fc.nat(11), y: fc.nat(11) }));
const costIn = (rows, { x, y }) => COSTS[rows[rows.length - 1 - y][x]];

/** What a step costs by the rules of the manual, or infinity if it is no step. */
function stepCost(space, rows, diagonal, from, to) {
  if (space.distance(from, to) !== 1) return Infinity;
  if (from.x === to.x || from.y === to.y || space.neighbourhood !== 'moore')
    return costIn(rows, to);
  const corners = costIn(rows, at(from.x, to.y)) + costIn(rows, at(to.x, from.y));
  return corners === Infinity ? Infinity : diagonal * costIn(rows, to);
}

/** The cost from every cell, by relaxing every step until none improves. */
function costsTo(space, rows, diagonal, goal) {
  const cells = rows.flatMap((row, y) => [...row].map((_, x) => at(x, y)));
  const steps = cells.flatMap((from, i) =>
    cells
      .map((to, j) => [i, j, stepCost(space, rows, diagonal, from, to)])
      .filter(([, , cost]) => cost < Infinity),
  );
  const best = cells.map(({ x, y }) => (x === goal.x && y === goal.y ? 0 : Infinity));
  for (let improved = true; improved;) {
    improved = false;
    for (const [i, j, cost] of steps)
      if (best[j] + cost < best[i] - 1e-9) [best[i], improved] = [best[j] + cost, true];
  }
  return cells.map((place, i) => ({ place, cost: best[i] }));
}

describe('routes on a grid', () => {
  const geometry = fc.record({
    neighbourhood: fc.constantFrom('moore', 'moore', 'von-neumann', 'hexagonal'),
    wrap: fc.constantFrom(false, false, true),
  });
  const maps = fc.oneof(rowsOf('....#'), rowsOf('.........#'), rowsOf('..~-#'));

  test('are the cheapest, and the same from a first search, a kept route and a flow field', () =>
    holds(
      fc.property(
        maps,
        geometry,
        fc.constantFrom(1, Math.SQRT2, 2),
        cell,
        (rows, options, diagonal, goal) => {
          fc.pre(costIn(rows, goal) < Infinity);
          const terrain = level(rows, { legend, diagonal });
          const make = () => grid({ size: terrain.size, terrain, ...options });
          const [used, walked] = [make(), make()];
          const all = costsTo(used, rows, diagonal, goal).filter(({ cost }) => cost > 0);
          for (let round = 0; round < 3; round++)
            for (const { place } of all) used.route(place, goal);
          all.forEach(({ place, cost }, i) => {
            const route = used.route(place, goal);
            const total = route?.reduce(
              (sum, to, k) => sum + stepCost(used, rows, diagonal, route[k - 1] ?? place, to),
              0,
            );
            expect(total ?? Infinity).toBeCloseTo(cost, 3);
            if (i % 5 > 0) return;
            expect(make().route(place, goal)).toEqual(route);
            const walk = walked.terrain.waypoints(place, goal);
            expect(walk && [...walk]).toEqual(route);
          });
        },
      ),
      120,
    ));

  test('among shapes, the rest of a route is the route from each of its cells', () =>
    holds(
      fc.property(
        fc.array(fc.tuple(cell, cell), { maxLength: 4 }),
        fc.constantFrom([12, 12], [12, 12, 3]),
        fc.constantFrom(0, 0.6),
        cell,
        cell,
        (lines, size, clearance, a, b) => {
          const walls = lines.map(([from, to]) => ({ from, to: at(to.x + 0.5, to.y) }));
          const make = () => grid({ size, terrain: obstacles(walls, { clearance }) });
          const [from, to] = size[2]
            ? [
                { ...a, z: 0 },
                { ...b, z: 2 },
              ]
            : [a, b];
          const route = make().route(from, to) ?? [];
          route
            .slice(0, -1)
            .forEach((place, i) => expect(make().route(place, to)).toEqual(route.slice(i + 1)));
        },
      ),
      40,
    ));
});

describe('a level in a continuous space', () => {
  const placed = (rows, options = {}) => {
    const terrain = level(rows, { legend, cellSize: 2, origin: [-4, 10], ...options });
    return continuous({ size: terrain.size, origin: terrain.origin, terrain });
  };
  const inside = ({ x, y }, dx = 0.5, dy = 0.5) => at(-4 + 2 * (x + dx), 10 + 2 * (y + dy));
  /** The cost of a route, by sampling the cells under it. */
  const sampled = (rows, from, route) =>
    route.reduce((sum, to, i) => {
      const { x, y } = route[i - 1] ?? from;
      const costs = Array.from({ length: 400 }, (_, k) => {
        const share = (k + 0.5) / 400;
        const [px, py] = [x + (to.x - x) * share, y + (to.y - y) * share];
        return costIn(rows, at(Math.floor((px + 4) / 2), Math.floor((py - 10) / 2)));
      });
      return sum + (Math.hypot(to.x - x, to.y - y) * costs.reduce((a, b) => a + b)) / 400;
    }, 0);

  test('is solid in just its walls', () =>
    holds(
      fc.property(fc.oneof(rowsOf('.#'), rowsOf('.###')), (rows) => {
        const { terrain } = placed(rows);
        for (let i = 0; i < 144; i++) {
          const place = at(i % 12, Math.floor(i / 12));
          expect(terrain.contains(inside(place, 0.1, 0.8))).toBe(costIn(rows, place) === Infinity);
        }
      }),
      40,
    ));

  test('has a route wherever its grid has, which costs no more', () =>
    holds(
      fc.property(
        fc.oneof(rowsOf('...#'), rowsOf('..~-#')),
        fc.constantFrom(0, 0.7),
        cell,
        cell,
        (rows, clearance, from, to) => {
          fc.pre(costIn(rows, from) + costIn(rows, to) < Infinity);
          const terrain = level(rows, { legend, diagonal: Math.SQRT2 });
          const cells = grid({ size: terrain.size, terrain }).route(from, to);
          const route = placed(rows, { clearance }).route(inside(from), inside(to));
          expect(route === undefined).toBe(cells === undefined);
          if (!route) return;
          const stepped = sampled(
            rows,
            inside(from),
            cells.map((place) => inside(place)),
          );
          expect(sampled(rows, inside(from), route)).toBeLessThanOrEqual(stepped * 1.01);
        },
      ),
      150,
    ));
});

test('one key of a legend can hold several marks, and no mark stands for all but the walls', () => {
  const terrain = level(['#a+', 'b~#'], { legend: { ab: 'floor', '~': 3 } });
  expect(terrain.cellsOf('b')).toEqual([{ x: 0, y: 0 }]);
  expect(terrain.cellsOf().map(({ x, y }) => `${x},${y}`)).toEqual(['1,1', '2,1', '0,0', '1,0']);
  expect(terrain.centresOf()[0]).toEqual({ x: 1.5, y: 1.5 });
});

test.each([
  ['a text', '# #\n . \n   \n ##'],
  ['an indented text', '\n\t\t# #\n\t\t .   \n\t\t   \n\t\t ##\n\t'],
  ['a text from Windows', '\uFEFF# #\r\n . \r\n   \r\n ##\r\n'],
  ['the lines of such a text', '\uFEFF# #\r\n . \r\n   \r\n ##\r\n'.split('\n')],
])('%s keeps the spaces that are cells', (_, source) => {
  const terrain = level(source);
  expect(terrain.size).toEqual([3, 4]);
  expect(terrain.cellsOf('#')).toEqual([at(0, 3), at(2, 3), at(1, 0), at(2, 0)]);
});

test("a level's marks are at its origin, before it has a space", () => {
  const terrain = level(['A#', '..'], { legend: { A: 3 }, origin: [-5, 7] });
  expect([terrain.cellsOf('A'), terrain.centresOf('A')]).toEqual([[at(-5, 8)], [at(-4.5, 8.5)]]);
  const space = grid({ size: terrain.size, origin: terrain.origin, terrain });
  expect([at(-5, 8), at(-4, 8)].map((place) => space.terrain.costAt(place))).toEqual([3, Infinity]);
});
