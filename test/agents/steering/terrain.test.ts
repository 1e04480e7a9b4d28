import { nearest, obstacles, Random, vec } from 'pincer';
import * as s from 'pincer/steering';
import { describe, expect, test } from 'vitest';
import { at, forceOf, gap, least, LIMITS, mark, most, play } from './arena.js';

/** The same obstacles as a host game would offer them. */
const hosted = (terrain) => ({
  raycast: (from, to) => terrain.raycast(from, to),
  route: (from, to) => terrain.route(from, to),
});
const room =
  (terrain) =>
  ({ me }) =>
    terrain.near(me.position, 1e3)[0].distance;
const ell = { points: [at(0, 0), at(30, 0), at(30, 10), at(10, 10), at(10, 30), at(0, 30)] };

test('a stunned agent swerves from an obstacle with a real force', () => {
  const body = s.pointMass({ ...LIMITS, maxSpeed: () => 0 });
  const space = { terrain: obstacles([{ centre: at(2.2, 0), radius: 1 }]) };
  expect(vec.length(forceOf(s.avoidObstacles(), { body, space }))).toBeCloseTo(LIMITS.maxForce);
});

describe.each([
  ['obstacles', (terrain) => terrain, s.pointMass(LIMITS)],
  ['obstacles, by a vehicle', (terrain) => terrain, s.vehicle({ ...LIMITS, maxTurn: 3 })],
  ["a host's terrain", hosted, s.pointMass(LIMITS)],
])('among %s', (_, offer, body) => {
  const go = (steering, terrain, { space = {}, ...options }) =>
    play(steering, { body, space: { ...space, terrain: offer(terrain) }, ...options });

  test.each([2, 3])('avoidObstacles passes a ball dead ahead in %iD', (dimensions) => {
    const ball = obstacles([{ centre: at(20, 0, 0), radius: 5 }]);
    const frames = go(s.priority(s.avoidObstacles(), s.arrive(at(40, 0))), ball, {
      space: { dimensions },
    });
    expect(least(frames, room(ball))).toBeGreaterThan(0.5);
    expect(gap(frames.end.me, at(40, 0))).toBeLessThan(0.01);
  });

  test.each([1, 2, 3])('a wanderer in a cluttered room touches nothing (seed %i)', (seed) => {
    const random = new Random(seed);
    const corners = [at(-20, -20), at(20, -20), at(20, 20), at(-20, 20)];
    const clutter = obstacles([
      ...corners.map((from, i) => ({ from, to: corners[(i + 1) % 4] })),
      ...Array.from({ length: 10 }, () => ({
        centre: vec.fromAngle(random.angle(), random.between(7, 18)),
        radius: random.between(1, 4),
      })),
    ]);
    const frames = go(s.priority(s.avoidObstacles(), s.wander()), clutter, { seed, seconds: 60 });
    expect(least(frames, room(clutter))).toBeGreaterThan(0.4);
    expect(
      frames.reduce((sum, { me }) => sum + vec.length(me.velocity), 0) / frames.length,
    ).toBeGreaterThan(2.5);
  });

  test.each([
    ['left', 1],
    ['right', -1],
  ])('followWall goes round with it on the %s', (side, sign) => {
    const terrain = obstacles([ell]);
    const agents = [{ position: at(15, -5) }];
    const frames = go(s.followWall({ side, distance: 2 }), terrain, { agents, seconds: 50 }).slice(
      60,
    );
    expect(least(frames, room(terrain))).toBeGreaterThan(1);
    expect(most(frames, room(terrain))).toBeLessThan(3);
    const bearings = frames.map(({ me }) => vec.subtract(me.position, at(5, 5)));
    const swept = bearings
      .slice(1)
      .reduce(
        (sum, b, i) => sum + Math.atan2(vec.cross(bearings[i], b), vec.dot(bearings[i], b)),
        0,
      );
    expect(swept * sign).toBeGreaterThan(2 * Math.PI);
  });

  test.each([
    { centre: at(10, 8), radius: 3 },
    { from: at(10, 4), to: at(10, 12) },
    { points: [at(8, 5), at(13, 6), at(10, 12)] },
  ])('hide gets out of sight behind %j', (shape) => {
    const terrain = obstacles([shape]);
    const steering = s.priority(s.avoidObstacles({ margin: 0 }), s.hide(nearest(mark)));
    const frames = go(steering, terrain, { marks: [{ position: at(30, 0) }] });
    const seen = ({ me, it }) => !terrain.raycast(it.position, me.position);
    expect([seen(frames[0]), seen(frames.end)]).toEqual([true, false]);
    expect(room(terrain)(frames.end)).toBeGreaterThan(0.5);
    expect(room(terrain)(frames.end)).toBeLessThan(4);
  });

  test('navigate leaves a dead end, and rests on its goal', () => {
    const terrain = obstacles([ell], { clearance: 1.5 });
    const frames = go(s.navigate(at(-5, -5)), terrain, {
      agents: [{ position: at(12, 13) }],
      seconds: 30,
    });
    expect(least(frames, room(terrain))).toBeGreaterThan(0.5);
    expect(gap(frames.end.me, at(-5, -5))).toBeLessThan(0.01);
  });
});

test('navigate follows a goal that moves behind a wall', () => {
  const terrain = obstacles([{ from: at(10, 3), to: at(10, 60) }], { clearance: 1 });
  const marks = [{ position: at(15, 0), velocity: at(0, 2) }];
  const agents = [{ position: at(0, 20) }];
  const { me, it } = play(s.navigate(nearest(mark)), { space: { terrain }, marks, agents }).end;
  expect(gap(me, it)).toBeLessThan(1.5);
});

test('navigate rounds a thin wall with no clearance without crossing it', () => {
  const terrain = obstacles([{ from: at(10, -20), to: at(10, 8) }]);
  const frames = play(s.navigate(at(20, 0)), { space: { terrain } });
  frames
    .slice(1)
    .forEach(({ me }, i) =>
      expect(terrain.raycast(frames[i].me.position, me.position)).toBeUndefined(),
    );
  expect(gap(frames.end.me, at(20, 0))).toBeLessThan(0.01);
});

test('with no cover, hide flees', () => {
  expect(play(s.hide(at(1, 0))).end.me.velocity.x).toBeCloseTo(-5);
});
