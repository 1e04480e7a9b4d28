import fc from 'fast-check';
import { continuous, grid, obstacles, vec } from 'pincer';
import { describe, expect, test } from 'vitest';

const at = (x, y, z?) => (z === undefined ? { x, y } : { x, y, z });
const box = (x0, y0, x1, y1) => ({ points: [at(x0, y0), at(x1, y0), at(x1, y1), at(x0, y1)] });
const placed = (shapes, space = {}, options = {}) =>
  continuous({ size: [100, 100], ...space, terrain: obstacles(shapes, options) });
const lengthOf = (space, from, route) =>
  route.reduce((sum, to, i) => sum + space.distance(route[i - 1] ?? from, to), 0);

/** The signed distance to a shape, worked out with no index and no wrapping. */
function gapTo(shape, p) {
  const toLine = (a, b) => {
    const t =
      ((p.x - a.x) * (b.x - a.x) + (p.y - a.y) * (b.y - a.y)) /
      Math.hypot(b.x - a.x, b.y - a.y) ** 2;
    const held = Math.max(0, Math.min(1, t));
    return Math.hypot(p.x - a.x - held * (b.x - a.x), p.y - a.y - held * (b.y - a.y));
  };
  if (shape.centre) return Math.hypot(p.x - shape.centre.x, p.y - shape.centre.y) - shape.radius;
  if (shape.from) return toLine(shape.from, shape.to) - shape.thickness / 2;
  const sides = shape.points.map((a, i) => [a, shape.points[(i + 1) % shape.points.length]]);
  const winding = sides.reduce((sum, [a, b]) => {
    const [u, v] = [vec.subtract(a, p), vec.subtract(b, p)];
    return sum + Math.atan2(vec.cross(u, v), vec.dot(u, v));
  }, 0);
  return Math.min(...sides.map(([a, b]) => toLine(a, b))) * (Math.abs(winding) > 3 ? -1 : 1);
}
const laps = (wrap) => (wrap ? [-200, -100, 0, 100, 200] : [0]);
const gapIn = (shapes, wrap, p) =>
  Math.min(
    ...shapes.flatMap((shape) =>
      laps(wrap).flatMap((x) => laps(wrap).map((y) => gapTo(shape, at(p.x + x, p.y + y)))),
    ),
  );

const real = (min, max) =>
  fc.noBias(fc.integer({ min: min * 997, max: max * 997 })).map((n) => n / 997);
const point = fc.record({ x: real(0, 100), y: real(0, 100) });
const shape = fc.oneof(
  fc.record({ centre: point, radius: real(1, 15) }),
  fc.tuple(point, real(0, 6), real(5, 60), real(0, 4)).map(([from, way, size, thickness]) => ({
    from,
    to: vec.add(from, vec.fromAngle(way, size)),
    thickness,
  })),
  fc
    .tuple(point, fc.array(real(3, 20), { minLength: 4, maxLength: 8 }), fc.constantFrom(1, -1))
    .map(([centre, radii, turn]) => ({
      points: radii.map((r, i) =>
        vec.add(centre, vec.fromAngle((turn * i * 2 * Math.PI) / radii.length, r)),
      ),
    })),
);
const scene = [
  fc.array(shape, { minLength: 2, maxLength: 8 }),
  fc.boolean(),
  point,
  point,
] as const;
const holds = (property, numRuns) => fc.assert(property, { seed: 3, numRuns });

describe('sight', () => {
  test('a ray reports where it meets each type of shape', () => {
    const hit = { point: at(4, 0), normal: at(-1, 0), distance: 4 };
    for (const one of [
      { centre: at(6, 0), radius: 2 },
      { from: at(4, -1), to: at(4, 1) },
      box(4, -1, 6, 1),
    ])
      expect(obstacles([one]).raycast(at(0, 0), at(8, 0))).toEqual(hit);
  });

  test('no ray slips through the joint of two walls', () => {
    const walls = obstacles([
      { from: at(0.1, 0.7), to: at(3.3, 3.3) },
      { from: at(3.3, 3.3), to: at(7, 0.3) },
    ]);
    for (let x = 2; x < 5; x += 0.01)
      expect(walls.raycast(at(x, 0), vec.add(at(3.3, 3.3), at(3.3 - x, 3.3)))).toBeDefined();
  });

  test('a ball stops where marching along the ray first touches', () =>
    holds(
      fc.property(...scene, real(0, 3), (shapes, wrap, from, to, radius) => {
        fc.pre(gapIn(shapes, wrap, from) > radius);
        const hit = placed(shapes, { wrap }).terrain.raycast(from, to, radius);
        const way = vec.subtract(to, from);
        let [gone, gap] = [0, 1];
        while (gone <= vec.length(way) && gap > 1e-7)
          gone += gap = gapIn(shapes, wrap, vec.add(from, vec.normalize(way, gone))) - radius;
        if (gone > vec.length(way)) expect(hit).toBeUndefined();
        else expect(hit.distance).toBeCloseTo(gone, 3);
      }),
      120,
    ));

  test('near and contains agree with brute force', () =>
    holds(
      fc.property(...scene, real(0, 70), (shapes, wrap, from, _, radius) => {
        const { terrain } = placed(shapes, { wrap });
        const gaps = shapes.map((one) => gapIn([one], wrap, from)).sort((a, b) => a - b);
        const found = terrain.near(from, radius);
        expect(found.map(({ distance }) => distance)).toEqual(
          gaps.filter((gap) => gap <= radius).map((gap) => expect.closeTo(gap, 6)),
        );
        for (const { shape, point, normal } of found)
          expect(gapIn([shape], wrap, vec.add(point, normal, 1e-4))).toBeCloseTo(1e-4, 4);
        expect(terrain.contains(from)).toBe(gaps[0] <= 0);
      }),
      200,
    ));

  test('a long ray among many shapes meets the first that a lone shape would report', () => {
    const walls = Array.from({ length: 400 }, (_, i) => ({
      from: at(i, (i * 37) % 101),
      to: at(i, ((i * 37) % 101) + 1),
    }));
    const [all, each] = [obstacles(walls), walls.map((wall) => obstacles([wall]))];
    for (let y = 0.5; y < 100; y += 3) {
      const reach = (terrain) => terrain.raycast(at(-1, y), at(399, 100.7 - y))?.distance ?? 1e9;
      expect(reach(all)).toBeCloseTo(Math.min(...each.map(reach)), 9);
    }
  });

  test('in 3D a sphere can be passed over, and a pillar cannot', () => {
    const over = (centre) => obstacles([{ centre, radius: 2 }]).raycast(at(0, 0, 3), at(10, 0, 3));
    expect(over(at(5, 0, 0))).toBeUndefined();
    expect(over(at(5, 0)).point).toEqual(at(3, 0, 3));
  });
});

describe('routes', () => {
  test('round a circle, the length is within 1% of two tangents and an arc', () => {
    const space = placed([{ centre: at(50, 50), radius: 18 }], {}, { clearance: 2 });
    const exact = 2 * Math.sqrt(40 ** 2 - 20 ** 2) + (20 * Math.PI) / 3;
    const ratio = lengthOf(space, at(10, 50), space.route(at(10, 50), at(90, 50))) / exact;
    expect(ratio).toBeGreaterThan(1);
    expect(ratio).toBeLessThan(1.01);
  });

  test('a route keeps its clearance, and is no longer than a way over a lattice', () =>
    holds(
      fc.property(...scene, fc.constantFrom(0, 1.5), (shapes, wrap, a, b, clearance) => {
        const [from, to] = [a, b].map(({ x, y }) => at(Math.floor(x) % 100, Math.floor(y) % 100));
        fc.pre([from, to].every((end) => gapIn(shapes, wrap, end) > clearance + 0.5));
        const space = placed(shapes, { wrap }, { clearance });
        const route = space.route(from, to);
        const cells = grid({
          size: [100, 100],
          wrap,
          terrain: obstacles(shapes, { clearance: clearance + 0.5 }),
        }).route(from, to);
        if (cells)
          expect(lengthOf(space, from, route)).toBeLessThanOrEqual(
            lengthOf(space, from, cells) * 1.01,
          );
        route?.forEach((next, i) => {
          const last = route[i - 1] ?? from;
          for (let t = 0; t <= 1; t += 0.1)
            expect(gapIn(shapes, wrap, vec.add(last, space.offset(last, next), t))).toBeGreaterThan(
              clearance - 1e-6,
            );
        });
      }),
      60,
    ));

  test('a wall across the world is passed only by wrapping', () => {
    const wall = [{ from: at(50, 0), to: at(50, 100) }];
    expect(placed(wall).route(at(40, 50), at(60, 50))).toBeUndefined();
    const torus = placed(wall, { wrap: true });
    expect(lengthOf(torus, at(40, 50), torus.route(at(40, 50), at(60, 50)))).toBeCloseTo(80);
  });

  test('a gap is taken only by those who fit', () => {
    const { terrain } = placed([box(40, 0, 60, 48), box(40, 52, 60, 100)]);
    expect(terrain.route(at(10, 10), at(90, 10), 1.9)).toBeDefined();
    expect(terrain.route(at(10, 10), at(90, 10), 2.1)).toBeUndefined();
  });

  test('the ends may be within the clearance, and the start inside a shape', () => {
    const space = placed([box(40, 40, 60, 60)], {}, { clearance: 3 });
    expect(space.route(at(39, 50), at(61, 50)).at(-1)).toEqual(at(61, 50));
    expect(space.route(at(41, 50), at(90, 50))[0].x).toBeCloseTo(37);
    expect(space.route(at(10, 50), at(50, 50))).toBeUndefined();
  });

  test('in 3D a route passes spheres, and climbs evenly round a wall', () => {
    const size = [100, 100, 100];
    const ball = placed([{ centre: at(50, 50, 50), radius: 20 }], { size });
    const route = ball.route(at(50, 50, 10), at(50, 50, 90));
    route.forEach((to, i) =>
      expect(ball.terrain.raycast(route[i - 1] ?? at(50, 50, 10), to)).toBeUndefined(),
    );
    expect(lengthOf(ball, at(50, 50, 10), route)).toBeLessThan(100);
    const wall = placed([{ from: at(50, 0), to: at(50, 80) }], { size });
    expect(wall.route(at(40, 10, 0), at(60, 10, 20))[0].z).toBeCloseTo(10);
  });

  test.each([
    ['moore', 12],
    ['von-neumann', 16],
  ] as const)('a %s grid goes round a wall in %i steps', (neighbourhood, steps) => {
    const terrain = obstacles([{ from: at(5, 0), to: at(5, 5) }]);
    const space = grid({ size: [10, 10], neighbourhood, terrain });
    const route = space.route(at(3, 0), at(7, 0));
    expect(route).toHaveLength(steps);
    expect(lengthOf(space, at(3, 0), route)).toBe(steps);
    expect(route).toContainEqual(at(5, 6));
  });
});

test('shapes are copied, and survive JSON', () => {
  const wall = { from: at(0, 0), to: at(1, 1) };
  const { shapes } = JSON.parse(JSON.stringify(obstacles([wall])));
  expect(obstacles(shapes).shapes).toEqual([{ type: 'wall', ...wall, thickness: 0 }]);
  expect(Object.isFrozen(wall.from)).toBe(false);
});

test.each([
  [{ center: at(0, 0), radius: 1 }, /Obstacle 0 has no "center". Did you mean "centre"/],
  [{ centre: at(0, NaN), radius: 1 }, /Obstacle 0: "centre" must be a point/],
  [{ centre: at(0, 0), radius: -1 }, /"radius" must be a number above 0/],
  [{ from: at(1, 1), to: at(1, 1) }, /no length/],
  [{ points: [at(0, 0), at(1, 1)] }, /three or more points/],
  [{ points: [at(0, 0), at(2, 2), at(2, 0), at(0, 2)] }, /sides that cross/],
])('a bad shape is refused: %j', (bad, message) => expect(() => obstacles([bad])).toThrow(message));

test('a hole in a polygon is open ground, with routes of its own', () => {
  const ring = (...xys) => xys.map(([x, y]) => ({ x, y }));
  const island = ring([2, 2], [8, 2], [8, 4], [4, 4], [4, 8], [2, 8]);
  const lake = obstacles([{ points: ring([0, 0], [0, 10], [10, 10], [10, 0]), holes: [island] }]);
  const [east, north, water, shore] = ring([7, 3], [3, 7], [6, 6], [12, 5]);
  expect([east, water, shore].map((point) => lake.contains(point))).toEqual([false, true, false]);
  expect(lake.raycast(east, north).point).toEqual({ x: 6, y: 4 });
  const [corner, end] = lake.route(east, north);
  expect([corner.x, corner.y, end]).toEqual([expect.closeTo(4), expect.closeTo(4), north]);
  expect(lake.route(east, shore)).toBeUndefined();
});
