import fc from 'fast-check';
import { kind, model, near, nearest, run, vec, vec2 } from 'pincer';
import * as s from 'pincer/steering';
import { follow, team } from 'pincer/strategy';
import { expect, test } from 'vitest';
import { agent, at, gap, LIMITS, mark, play } from './arena.js';

const members = near(agent, { same: 'team' });
const agents = [at(-9, 4), at(3, -8), at(-5, -5), at(6, -2)].map((position) => ({ position }));
const marks = [{ position: at(0, 0), velocity: at(0, 2) }];
const R = Math.SQRT2;

function expectPlaces(all, anchor, places) {
  expect(all).toHaveLength(places.length);
  for (const place of places)
    expect(Math.min(...all.map((one) => gap(one, vec.add(anchor.position, place))))).toBeLessThan(
      0.01,
    );
}

test.each([
  ['line', s.line(2), [at(-3, -2), at(-1, -2), at(1, -2), at(3, -2)]],
  ['column', s.column(2), [at(0, -2), at(0, -4), at(0, -6), at(0, -8)]],
  ['wedge', s.wedge(2), [at(-R, -R), at(R, -R), at(-2 * R, -2 * R), at(2 * R, -2 * R)]],
  ['ring', s.ring(3), [at(3, 0), at(0, 3), at(-3, 0), at(0, -3)]],
  ["a user's pattern", (slot) => at(0, 0, slot + 1), [1, 2, 3, 4].map((z) => at(0, 0, z))],
])('%s forms about a moving leader', (_, pattern, places) => {
  const { all, it } = play(s.formation(nearest(mark), pattern, { members }), {
    agents,
    marks,
    space: { dimensions: 3 },
  }).end;
  expectPlaces(all, it, places);
});

test('a claw cups its quarry from the side that the team comes from, and closes', () => {
  const scale = (self) => (self.world.time > 15 ? 0.5 : 1);
  const frames = play(s.formation(nearest(mark), s.claw(4), { members, scale }), {
    agents: [-9, 0, 9].map((y) => ({ position: at(30, y) })),
    marks: [{}],
    seconds: 25,
  });
  expectPlaces(frames[300].all, frames[300].it, [at(0, 4), at(4, 0), at(0, -4)]);
  expectPlaces(frames.end.all, frames.end.it, [at(0, 2), at(2, 0), at(0, -2)]);
});

test('each team fills its own slots, across a seam, and closes the gap that a death leaves', () => {
  const anchors = [at(0, 10), at(50, 60)];
  const keep = s.formation((self) => anchors[self.team], s.line(2), {
    members,
    facing: Math.PI / 2,
  });
  const fall = (self) =>
    void (self.world.time > 25 && self.team === 1 && self.position.x > 51.5 && self.die());
  const frames = play(s.priority(fall, keep), {
    agents: [0, 0, 1, 1, 1].map((team, i) => ({ team, position: at(20 * i, 40) })),
    space: { size: [100, 100], wrap: true },
    seconds: 35,
  });
  const origin = { position: at(0, 0) };
  expectPlaces(frames[490].all, origin, [at(99, 8), at(1, 8), at(48, 58), at(50, 58), at(52, 58)]);
  expectPlaces(frames.end.all, origin, [at(99, 8), at(1, 8), at(49, 58), at(51, 58)]);
});

test('a leader from among the members takes no slot', () => {
  const chief = (self) => self.world.all(agent)[0];
  const steering = s.priority(
    s.formation(chief, s.column(2), { members, assign: s.inOrder }),
    s.matchVelocity(at(1, 0)),
  );
  const { all } = play(steering, { agents }).end;
  expect(all.map(({ position }) => position.x - all[0].position.x)).toEqual(
    [0, -2, -4, -6].map((x) => expect.closeTo(x)),
  );
});

test('byDistance costs no more than the best of all orders', () => {
  const orders = (left) =>
    left.length
      ? left.flatMap((n) => orders(left.filter((m) => m !== n)).map((rest) => [n, ...rest]))
      : [[]];
  const points = fc.array(fc.record({ x: fc.nat(50), y: fc.nat(50) }), {
    minLength: 5,
    maxLength: 5,
  });
  fc.assert(
    fc.property(points, points, (from, to) => {
      const cost = (order) => order.reduce((sum, slot, i) => sum + gap(from[i], to[slot]) ** 2, 0);
      expect(cost(s.byDistance(from, to))).toBeCloseTo(
        Math.min(...orders([0, 1, 2, 3, 4]).map(cost)),
      );
    }),
    { seed: 5, numRuns: 40 },
  );
});

test("formations serve as a team's policies", () => {
  const guard = kind('guard', { position: vec2(), velocity: vec2() });
  const about = (pattern) => s.formation(at(0, 0), pattern, { members: near(guard) });
  const squad = team('squad', {
    members: guard,
    strategies: { defend: ['ring'], march: ['file'] },
  });
  const policy = follow(squad, { ring: about(s.ring(3)), file: about(s.column(2)) });
  const drill = run(
    model('drill', {
      step: 0.1,
      setup: (world) => world.populate(guard, 2),
      stages: [
        (world) => world.tick === 101 && squad.order(world, 'march'),
        squad,
        guard.does(({ act }) => act(s.drive(s.pointMass(LIMITS), policy))),
      ],
    }),
  );
  const origin = { position: at(0, 0) };
  expectPlaces(drill.step(100).all(guard), origin, [at(3, 0), at(-3, 0)]);
  expectPlaces(drill.step(100).all(guard), origin, [at(-2, 0), at(-4, 0)]);
});
