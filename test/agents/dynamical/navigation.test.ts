import fc from 'fast-check';
import { continuous, grid, kind, math, model, obstacles, run, vec2 } from 'pincer';
import { advance, navigation } from 'pincer/dynamical';
import { pipe } from 'rxjs';
import { describe, expect, it } from 'vitest';

const walker = kind('walker', { position: vec2(), heading: 0, speed: 2 });
const GOAL = { x: 35, y: 20 };
const disc = (y, radius, x = 20) => ({ centre: { x, y }, radius });

/** Walks from (5, 20) to the goal. Gives the least gap, and where it crossed the middle. */
function walk(shapes, { seed = 1, step = 0.05, fields, space, ...options } = {}) {
  const way = navigation('way', { target: GOAL, ...options });
  const trial = model('walk', {
    step,
    space: space ?? continuous({ size: [40, 40], terrain: obstacles(shapes) }),
    setup: (world) => world.spawn(walker, { position: { x: 5, y: 20 }, ...fields }),
    stages: [walker.does(({ decide, act }) => pipe(decide(way), act(advance)))],
  });
  const running = run(trial, { seed });
  const path = [];
  let arrived = false;
  while (!arrived && running.snapshot.time < 90) {
    path.push(running.step().all(walker)[0]);
    arrived = running.snapshot.space.distance(path.at(-1).position, GOAL) < 0.05;
  }
  const terrain = obstacles(shapes);
  const gap = Math.min(
    ...path.map(({ position }) => (terrain.near(position, 2)[0]?.distance ?? 2) - 0.5),
  );
  const aside = Math.abs(path.find(({ position }) => position.x >= 20)?.position.y - 20);
  return { arrived, gap, aside, path };
}

describe('navigation', () => {
  it.each([1, -2, Math.PI])('settles on the target from a heading of %s', (heading) => {
    const { path } = walk([], { fields: { heading, speed: 0 }, step: 0.5 });
    expect(Math.max(...path.slice(20).map((each) => Math.abs(each.heading)))).toBeLessThan(0.06);
  });

  it("follows φ' = −a sin φ, closer as the step shrinks", () => {
    const [coarse, fine] = [0.02, 0.01].map((step) => {
      const { path } = walk([], {
        fields: { heading: 2, speed: 0 },
        noise: 0,
        step,
        attraction: 1,
      });
      return Math.abs(path[1 / step - 1].heading - 2 * Math.atan(Math.tan(1) * Math.exp(-1)));
    });
    expect(coarse).toBeLessThan(0.01);
    expect(coarse / fine).toBeCloseTo(2, 0);
  });

  describe.each([
    [2, 0.05],
    [5, 0.1],
  ])('at speed %s and step %s', (speed, step) => {
    const tries = (shapes) =>
      [1, 2, 3].map((seed) => walk(shapes, { seed, step, fields: { speed } }));
    const pair = (gap) => [disc(22 + gap / 2, 2), disc(18 - gap / 2, 2)];

    it.each([
      ['a small disc', [disc(20, 0.3)], 0.8],
      ['a large disc', [disc(20, 6)], 6.5],
      ['a wall', [{ from: { x: 20, y: 16 }, to: { x: 20, y: 24 } }], 4.5],
      ['two discs too close together, as one', pair(0.6), 4.3],
    ])('goes round %s dead ahead', (_, shapes, width) => {
      for (const { arrived, gap, aside } of tries(shapes)) {
        expect(arrived).toBe(true);
        expect(gap).toBeGreaterThan(0);
        expect(aside).toBeGreaterThan(width);
      }
    });

    it('takes a gap that is wide enough', () => {
      for (const { arrived, gap, aside } of tries(pair(2.5))) {
        expect(arrived).toBe(true);
        expect(gap).toBeGreaterThan(0);
        expect(aside).toBeLessThan(0.75);
      }
    });
  });

  it('crosses fields of scattered discs without touching one', () => {
    const jitter = fc.integer({ min: -15, max: 15 }).map((n) => n / 10);
    const cells = [12, 20, 28].flatMap((x) => [12, 20, 28].map((y) => ({ x, y })));
    const field = fc.tuple(
      ...cells.map(({ x, y }) =>
        fc.tuple(jitter, jitter, jitter).map(([a, b, c]) => disc(y + a, 1 + c / 2, x + b)),
      ),
    );
    const crosses = fc.property(field, (shapes) => {
      const { arrived, gap } = walk(shapes, { step: 0.1 });
      return arrived && gap > 0;
    });
    fc.assert(crosses, { seed: 8, numRuns: 25 });
  });

  it('breaks a tie with no noise, avoids repellers, and can be told to avoid nothing', () => {
    expect(walk([disc(20, 2)], { noise: 0 })).toMatchObject({
      arrived: true,
      aside: expect.toSatisfy((y) => y > 2.5),
    });
    expect(
      walk([], { repellers: () => [{ position: { x: 20, y: 20 }, radius: 3 }] }).aside,
    ).toBeGreaterThan(3.5);
    expect(walk([disc(20, 2)], { repulsion: 0 }).aside).toBeLessThan(0.1);
  });

  it('reaches a target inside its turning circle, and keeps its heading on it', () => {
    const near = { position: { x: 35, y: 19 }, speed: 9 };
    expect(walk([], { fields: near }).path.length).toBeLessThan(60);
    const there = { position: { x: 35 + 1e-12, y: 20 }, heading: 1 };
    expect(walk([], { fields: there }).path).toMatchObject([there]);
    expect(walk([], { repellers: (self) => [self.position] }).path.at(-1).heading).not.toBeNaN();
  });

  it('goes the short way round a torus', () => {
    const { path } = walk([], {
      space: continuous({ size: [40, 40], wrap: true }),
      fields: { heading: 3 },
    });
    expect(path.length).toBeLessThan(120);
    expect(Math.abs(math.wrapAngle(path[50].heading - Math.PI))).toBeLessThan(0.1);
  });

  it('refuses mistakes', () => {
    expect(() => navigation('way', {})).toThrow(/needs a target/);
    expect(() => navigation('way', { target: GOAL, radios: 1 })).toThrow(/Did you mean "radius"/);
    expect(() => navigation('way', { target: GOAL, radius: 0 })).toThrow(
      /"radius" of Navigation "way" must be/,
    );
    expect(() => walk([], { space: grid({ size: [40, 40] }) })).toThrow(/continuous space/);
  });
});
