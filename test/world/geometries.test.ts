import fc from 'fast-check';
import { continuous, graph, grid, kind, layer, model, obstacles, oneOf, plain } from 'pincer';
import { checkpoint, resume, run, sequential, Snapshot, vec, vec2, vec3 } from 'pincer';
import { describe, expect, test } from 'vitest';
import { inWorld, start } from '../helpers.js';
import { checkAgainstBruteForce } from './brute-force.js';

const AXES = ['x', 'y', 'z'];
const fields = { team: oneOf('a', 'b'), mass: 1 };
const flat = kind('flat', { position: vec2(), ...fields });
const solid = kind('solid', { position: vec3(), ...fields });
const kindIn = ({ size }) => (size.length > 2 ? solid : flat);
const key = (place) => AXES.map((axis) => place[axis] ?? '').join();
const keys = (places) => places.map(key).sort();
const forAll = (arbitraries, check, numRuns = 60) =>
  fc.assert(fc.property(...arbitraries, check), { seed: 5, numRuns });

const layouts = (dimensions, extent, low) => {
  const each = (part) => fc.array(part, { minLength: dimensions, maxLength: dimensions });
  return { size: each(extent), wrap: each(fc.boolean()), origin: each(low) };
};
const gridsOf = (dimensions, most, ...names) =>
  fc.record({
    ...layouts(dimensions, fc.integer({ min: 1, max: most }), fc.constantFrom(0, -3, 8, -9e6)),
    neighbourhood: fc.constantFrom(...names),
  });
const grids = fc.oneof(
  gridsOf(2, 11, 'moore', 'von-neumann', 'euclidean'),
  gridsOf(3, 6, 'moore', 'von-neumann', 'euclidean'),
  gridsOf(2, 11, 'hexagonal').filter(({ size, wrap }) => !wrap[1] || size[1] % 2 === 0),
);
const radii = fc.constantFrom(0, 1, 1.5, Math.sqrt(3), 2, 2.9, 3, 4.5, 13, Infinity);

const gaps = ({ size, wrap }, a, b) =>
  size.map((extent, i) => {
    const gap = Math.abs(a[AXES[i]] - b[AXES[i]]);
    return wrap[i] ? Math.min(gap, extent - gap) : gap;
  });

/** A grid as a list of cells and who touches whom, with distances by breadth-first search. */
function naive(options) {
  const { size, wrap, origin, neighbourhood } = options;
  const cells = size.reduce(
    (places, extent, i) =>
      places.flatMap((place) =>
        Array.from({ length: extent }, (_, at) => ({ ...place, [AXES[i]]: origin[i] + at })),
      ),
    [{}],
  );
  const lands = (from, by, to, i) =>
    wrap[i] ? (from + by - to) % size[i] === 0 : from + by === to;
  const touches = (a, b) => {
    const apart = gaps(options, a, b);
    if (neighbourhood === 'moore') return Math.max(...apart) === 1;
    if (neighbourhood !== 'hexagonal') return apart.reduce((x, y) => x + y) === 1;
    if (apart[1] !== 1) return apart[1] === 0 && apart[0] === 1;
    return [0, a.y % 2 ? 1 : -1].some((by) => lands(a.x, by, b.x, 0));
  };
  const beside = new Map(cells.map((a) => [key(a), cells.filter((b) => touches(a, b))]));
  const stepsFrom = (from, open = (a, b) => !!b) => {
    const steps = new Map([[key(from), 0]]);
    for (const queue = [from]; queue.length > 0;) {
      const at = queue.shift();
      for (const next of beside.get(key(at)))
        if (!steps.has(key(next)) && open(at, next)) {
          steps.set(key(next), steps.get(key(at)) + 1);
          queue.push(next);
        }
    }
    return steps;
  };
  const known = {};
  const metric = (a, b) =>
    neighbourhood === 'euclidean'
      ? Math.sqrt(gaps(options, a, b).reduce((sum, gap) => sum + gap * gap, 0))
      : (known[key(a)] ??= stepsFrom(a)).get(key(b));
  return { cells, touches, beside, stepsFrom, metric };
}

const crowd = fc.record({
  count: fc.constantFrom(3, 12, 30, 45),
  seed: fc.nat(),
  inSequence: fc.boolean(),
});

describe('against brute force', () => {
  test('queries on every grid', () => {
    forAll([grids, radii, crowd], (options, radius, agents) =>
      checkAgainstBruteForce({
        ...agents,
        radius,
        of: kindIn(options),
        space: grid(options),
        metric: naive(options).metric,
        place: (world) => world.randomPlace(),
      }),
    );
  });

  test('queries in continuous space with an origin, wrapping by axis', () => {
    const spaces = [2, 3].map((n) =>
      fc.record(layouts(n, fc.constantFrom(7.3, 50, 1e5), fc.constantFrom(0, -25, 0.1, 4.6e6))),
    );
    forAll(
      [fc.oneof(...spaces), fc.constantFrom(0.7, 4, 13.1, 6e4), crowd],
      (options, radius, agents) =>
        checkAgainstBruteForce({
          ...agents,
          radius,
          of: kindIn(options),
          space: continuous(options),
          metric: (a, b) => Math.hypot(...gaps(options, a, b)),
          place: (world) => world.randomPlace(),
        }),
      40,
    );
  });

  test('the cells around a cell', () => {
    forAll([grids, radii], (options, radius) => {
      const { cells, metric } = naive(options);
      inWorld(grid(options), (world) => {
        for (const cell of world.random.shuffled(cells).slice(0, 30)) {
          const near = keys(cells.filter((to) => to !== cell && metric(cell, to) <= radius));
          expect(keys(world.at(cell).placesNear(radius))).toEqual(near);
        }
        const [at, drawn] = [world.at(cells.at(-1)), new Set()];
        const near = keys(at.placesNear(radius));
        for (let i = 0; i < 15 * near.length; i++) drawn.add(key(at.randomPlaceNear(radius)));
        expect([...drawn].sort()).toEqual(near);
      });
    });
  });

  test('the best cell around a cell', () => {
    forAll([grids, radii, fc.boolean(), fc.nat(3)], (options, radius, empty, count) => {
      const layers = ['a', 'b', 'c'].slice(0, count).map((name) => layer(name));
      const how = count > 0 ? { empty, layers } : { empty };
      const sum = (...values) => values.reduce((total, value, i) => total + (i + 1) * value, 0);
      const { cells, metric } = naive(options);
      const score = ({ x, y }) => Math.abs(x + 2 * y) % 3;
      inWorld(grid(options), (world) => {
        // Only with its layers in order does the weighted sum leave the score.
        layers.forEach((one, i) =>
          one.fill((at) => (i === 0 ? score(at) - [0, 0, 2, 5][count] * at.x : at.x)),
        );
        world.populate(kindIn(options), cells.length >> 1);
        const taken = new Set(keys(world.all(kindIn(options)).map(({ position }) => position)));
        const from = world.random.pick(cells);
        const rank = (to) => 1000 * score(to) - vec.length(world.space.offset(from, to));
        const free = cells.filter(
          (to) => to !== from && metric(from, to) <= radius && !(empty && taken.has(key(to))),
        );
        const best = free.filter((to) => rank(to) > Math.max(...free.map(rank)) - 1e-9);
        const drawn = Array.from({ length: 1 + 15 * best.length }, () =>
          world.at(from).bestPlaceNear(radius, layers.length > 0 ? sum : score, how),
        );
        expect([...new Set(keys(drawn.filter(Boolean)))]).toEqual(keys(best));
      });
    });
  });

  test('a layer is updated from the same cells of another', () => {
    forAll([grids], (options) => {
      const [crop, cap] = [layer('crop', { initial: 1 }), layer('cap')];
      const limit = ({ x, y, z = 0 }) => Math.abs(x + 2 * y + z) % 4;
      inWorld(grid(options), () => {
        cap.fill(limit);
        crop.update((now, most) => Math.min(now + 1, most), cap);
        for (const cell of naive(options).cells)
          expect(crop.get(cell)).toBe(Math.min(2, limit(cell)));
        expect(() => crop.update((now) => now, layer('coarse', { cellSize: 2 }))).toThrow(
          /same cellSize/,
        );
      });
    });
  });

  test('an offset leads to the neighbour, and a route takes the fewest steps', () => {
    forAll([grids], (options) => {
      const { touches, stepsFrom } = naive(options);
      const of = kindIn(options);
      inWorld(grid(options), (world) => {
        for (let trial = 0; trial < 10; trial++) {
          const self = world.find(of, world.spawn(of));
          const [from, to] = [plain(self.position), world.randomPlace()];
          const route = self.routeTo(to);
          expect(route.at(-1)).toEqual(to);
          if (key(from) === key(to)) continue;
          expect(route.length).toBe(stepsFrom(from).get(key(to)));
          expect(route.every((cell, i) => touches(route[i - 1] ?? from, cell))).toBe(true);
          self.moveToward(to);
          expect(plain(self.position)).toEqual(route[0]);
          self.moveBy(self.offsetTo(to));
          expect(plain(self.position)).toEqual(to);
        }
      });
    });
  });

  test('routes round obstacles', () => {
    forAll([grids, fc.array(fc.nat(), { maxLength: 20 })], (options, picks) => {
      const { cells, touches, stepsFrom } = naive(options);
      const rocks = picks.map((pick) => cells[pick % cells.length]);
      const terrain = obstacles(rocks.map((centre) => ({ centre, radius: 0.2 })));
      const space = grid({ ...options, terrain });
      const [from, ...open] = cells.filter((cell) => !rocks.includes(cell));
      if (!from) return;
      const steps = stepsFrom(from, (_, to) => !rocks.includes(to));
      for (const to of open.filter((_, i) => i % 7 === 0)) {
        const route = space.route(from, to);
        expect(route?.length).toBe(steps.get(key(to)));
        route?.forEach((cell, i) => expect(touches(route[i - 1] ?? from, cell)).toBe(true));
        expect(keys(route ?? []).filter((cell) => keys(rocks).includes(cell))).toEqual([]);
      }
    });
  });

  test('layers have a value for each cell, and diffusion keeps their total', () => {
    const heat = layer('heat');
    forAll([grids], (options) => {
      const { cells, beside } = naive(options);
      const value = (place) => keys(cells).indexOf(key(place));
      const values = new Map(cells.map((cell) => [key(cell), value(cell)]));
      const setup = () => heat.fill((place) => values.get(key(place)));
      const running = start({ space: grid(options), setup, stages: [() => heat.diffuse(0.6)] });
      const [before, after] = [running.snapshot.get(heat), running.step().get(heat)];
      expect(cells.map((cell) => before.at(cell))).toEqual([...values.values()]);
      expect(after.sum()).toBeCloseTo(before.sum(), 6);
      if (options.size.length === 2 && options.neighbourhood !== 'hexagonal') return;
      const share = 0.6 / (options.neighbourhood === 'moore' ? 26 : 6);
      for (const cell of cells) {
        const gains = beside.get(key(cell)).map((other) => before.at(other) - before.at(cell));
        const gain = gains.reduce((a, b) => a + b, 0);
        expect(after.at(cell)).toBeCloseTo(before.at(cell) + share * gain, 9);
      }
    });
  });

  test('a run resumes exactly, and its snapshots answer as the world does', () => {
    const scent = layer('scent');
    forAll([grids, fc.boolean()], (options, inSequence) => {
      const of = kindIn(options);
      const wander = of.does(({ act }) =>
        act((self) => {
          scent.add(self, self.count(of, 1));
          self.moveTo(self.randomEmptyPlaceNear(2) ?? self);
        }),
      );
      const space = grid({ ...options, exclusive: true });
      const count = Math.ceil(options.size.reduce((a, b) => a * b) / 3);
      const walk = model('walk', {
        space,
        setup: (world) => world.populate(of, count),
        stages: [inSequence ? sequential(wander) : wander],
      });
      const first = run(walk, { seed: 1 });
      first.step(2);
      const second = resume(walk, structuredClone(checkpoint(first)));
      const last = Snapshot.fromData(space, second.step(3).toData());
      expect(last.hash).toBe(first.step(3).hash);
      const places = last.all(of).map(({ position }) => position);
      expect(new Set(keys(places)).size).toBe(count);
      const { metric } = naive(options);
      expect(last.at(places[0]).count(of, 2)).toBe(
        places.filter((place) => metric(places[0], place) <= 2).length,
      );
    });
  });
});

test('among hexagons, the six neighbours lie 60° apart from every row', () => {
  const space = grid({ size: [6, 6], neighbourhood: 'hexagonal', wrap: true });
  for (const y of [0, 3])
    inWorld(space, (world) => {
      const self = world.find(flat, world.spawn(flat, { position: { x: 0, y } }));
      for (const position of self.placesNear()) world.spawn(flat, { position });
      const sixths = self.near(flat, 1).map(({ bearing }) => +(bearing / (Math.PI / 3)).toFixed(9));
      expect(sixths.sort((a, b) => a - b)).toEqual([-2, -1, 0, 1, 2, 3]);
      expect(self.count(flat, { fov: (2 * Math.PI) / 3, facing: 0 })).toBe(3);
      expect(vec.length(self.mean(flat, 'offset', 1))).toBeCloseTo(0, 12);
      for (let side = 0; side < 6; side++) self.moveBy(vec.fromAngle((side * Math.PI) / 3), 2);
      self.moveBy({ x: 1, y: 1 });
      expect(plain(self.position)).toEqual({ x: 1, y: y + 1 });
    });
});

describe('a cylinder with an origin', () => {
  const options = { size: [20, 10], origin: [-10, 100], wrap: [true, false] };

  test.each([
    [continuous, 110],
    [grid, 109],
  ])('wraps along one axis, and stops along the other (%#)', (make, top) => {
    inWorld(make(options), (world) => {
      const self = world.find(flat, world.spawn(flat, { position: { x: 9, y: 100 } }));
      self.moveBy({ x: 3, y: 50 });
      expect(plain(self.position)).toEqual({ x: -8, y: top });
      expect(() => world.at({ x: 0, y: 5 })).toThrow(/20 × 10 from \(-10, 100\)/);
    });
  });

  test('a layer covers it, and spreads over its seam alone', () => {
    const heat = layer('heat', { cellSize: 2 });
    const setup = () => heat.fill(({ x, y }) => +(x === -9 && y === 101) * 8);
    const spread = start({ space: continuous(options), setup, stages: [() => heat.diffuse(1)] })
      .step()
      .get(heat);
    const at = (x, y) => spread.at({ x, y });
    expect([at(-10, 100), at(9.9, 100), at(-10, 109)]).toEqual([3, 1, 0]);
  });

  test('routes and rays cross its seam alone', () => {
    const wall = (from, to) => continuous({ ...options, terrain: obstacles([{ from, to }]) });
    const upright = wall({ x: 0, y: 99 }, { x: 0, y: 111 });
    const [from, to] = [-2, 2].map((x) => ({ x, y: 105 }));
    const route = [from, ...upright.route(from, to)];
    const length = route.slice(1).reduce((sum, at, i) => sum + upright.distance(route[i], at), 0);
    expect(length).toBeCloseTo(16, 9);
    expect(upright.terrain.raycast(to, { x: 30, y: 105 }).distance).toBeCloseTo(18, 6);
    const level = wall({ x: -11, y: 105 }, { x: 11, y: 105 });
    expect(level.route({ x: 0, y: 101 }, { x: 0, y: 109 })).toBeUndefined();
  });
});

describe('cells that are exclusive for some kinds', () => {
  test.each([true, false])('hold one of those, and any number of others (%#)', (inSequence) => {
    const [cow, horse, fly] = ['cow', 'horse', 'fly'].map((name) =>
      kind(name, { position: vec2() }),
    );
    const roam = (of) =>
      of.does(({ act }) =>
        act((self) => {
          const { world } = self;
          for (const other of [cow, fly]) {
            const near = world.all(other).filter((it) => it !== self && self.distanceTo(it) <= 1);
            expect([self.count(other, 1), self.near(other, 1).length]).toEqual([
              near.length,
              near.length,
            ]);
          }
          self.moveTo(self.randomPlaceNear(), () => {});
        }),
      );
    const stages = [cow, horse, fly].map((of) => (inSequence ? sequential(roam(of)) : roam(of)));
    const check = (world) => {
      const taken = keys(world.all([cow, horse]).map(({ position }) => position));
      expect(new Set(taken).size).toBe(5);
      expect(taken).not.toContain(key(world.randomEmptyPlace()));
    };
    const setup = (world) => {
      world.populate(fly, 260, { position: { x: 0, y: 0 } });
      world.populate(fly, 10);
      expect(world.at({ x: 0, y: 0 }).count(fly, 0)).toBeGreaterThan(259);
      expect(world.isEmpty({ x: 0, y: 0 })).toBe(true);
      world.populate(cow, 3);
      world.populate(horse, 2);
      expect(() => world.spawn(horse, { position: world.all(cow)[0].position })).toThrow(/taken/);
    };
    const space = grid({ size: [3, 2], exclusive: [cow, horse] });
    start({ space, setup, stages: [...stages, check] }).step(3);
  });

  test('so do nodes', () => {
    const [car, walker] = ['car', 'walker'].map((name) => kind(name, { position: 0 }));
    inWorld(graph({ nodes: 1, edges: [], exclusive: [car] }), (world) => {
      world.populate(walker, 3);
      world.spawn(car);
      expect(() => world.spawn(car)).toThrow(/Every cell is taken/);
    });
  });
});

test.each([
  [() => grid({ size: [4, 5], neighbourhood: 'hexagonal', wrap: true }), /even number of rows/],
  [() => grid({ size: [4, 4, 4], neighbourhood: 'hexagonal' }), /flat/],
  [() => grid({ size: [4, 4], origin: [0.5, 0] }), /origin must be a whole/],
  [() => grid({ size: [4, 4], origin: { x: 1, y: 1 } }), /a number for each axis/],
  [() => grid({ size: [4, 4], exclusive: ['cow'] }), /list of kinds/],
  [() => continuous({ origin: [1, 1] }), /needs a size/],
  [() => inWorld(grid({ size: [4, 4, 4] }), () => layer('a', { cellSize: 2 }).fill(1)), /cellSize/],
])('a space that cannot be is refused (%#)', (make, message) => expect(make).toThrow(message));

test.each(['moore', 'hexagonal'] as const)(
  'the mean position on a wrapping %s grid may lie between cells',
  (neighbourhood) => {
    const space = grid({ size: [10, 10], origin: [-5, -5], wrap: true, neighbourhood });
    const mean = inWorld(space, (world) => {
      world.spawn(flat, { position: { x: 4, y: 1 } });
      world.spawn(flat, { position: { x: -5, y: 2 } });
      return world.at({ x: -4, y: 0 }).mean(flat, 'position', 4);
    });
    expect(mean).toEqual({ x: 4.5, y: 1.5 });
  },
);

test('a run does not go on in a space that its agents or layers do not fit', () => {
  const heat = layer('heat');
  const within = (options) =>
    model('plain', {
      space: grid({ size: [4, 4], ...options }),
      setup: (world) => [world.spawn(flat, { position: { x: 0, y: 3 } }), heat.fill(1)],
      stages: [],
    });
  const from = run(within({})).snapshot;
  expect(() => run(within({ origin: [1, 0] }), { from })).toThrow(/flat stands at \(0, 3\)/);
  expect(() => run(within({ size: [5, 4] }), { from })).toThrow(/saved with 16 cells/);
});

test('on a hexagonal grid, sight runs from cell to cell', () => {
  const terrain = obstacles([{ from: { x: -4, y: 0 }, to: { x: 4, y: 0 } }]);
  const space = grid({ size: [5, 19], origin: [-2, -9], neighbourhood: 'hexagonal', terrain });
  inWorld(space, (world) => {
    world.populate(flat, 30);
    const all = world.all(flat);
    for (const self of all) {
      const onItsSide = (other) => other !== self && other.position.y * self.position.y > 0;
      const ids = (agents) => agents.map(({ id }) => id).sort();
      const expected = ids(all.filter(onItsSide));
      expect(ids(self.near(flat, { visible: true }))).toEqual(expected);
      expect(ids(all.filter((other) => other !== self && self.sees(other)))).toEqual(expected);
    }
  });
});
