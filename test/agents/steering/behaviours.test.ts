import { layer, math, near, nearest, vec } from 'pincer';
import * as s from 'pincer/steering';
import { describe, expect, test } from 'vitest';
import {
  agent,
  at,
  closestPair,
  forceOf,
  gap,
  least,
  LIMITS,
  mark,
  most,
  play,
  speed,
} from './arena.js';

const target = nearest(mark);
const close = ({ x, y, z }, digits = 2) =>
  at(...([x, y, z].map((n) => expect.closeTo(n, digits)) as [0, 0]));
const meeting = (frames) => frames.find(({ me, it }) => gap(me, it) < 0.3)?.time ?? Infinity;

describe.each([
  ['a point mass in 2D', s.pointMass(LIMITS), 0],
  ['a point mass in 3D', s.pointMass(LIMITS), 1],
  ['a vehicle in 2D', s.vehicle({ ...LIMITS, maxTurn: 3 }), 0],
  ['a vehicle in 3D', s.vehicle({ ...LIMITS, maxTurn: 3 }), 1],
])('%s', (_, body, z) => {
  const go = (steering, options = {}) =>
    play(steering, { body, space: { dimensions: 2 + z }, ...options });
  const goal = at(-20, 10, 8 * z);
  const crossing = { position: at(0, 30, 10 * z), velocity: at(4, 0) };

  test('seek passes through its target at full speed', () => {
    const passing = go(s.seek(goal)).find(({ me }) => gap(me, goal) < 0.3);
    expect(speed(passing.me)).toBeCloseTo(5, 1);
  });

  test('flee runs straight away, until it is out of range', () => {
    expect(go(s.flee(goal)).end.me.velocity).toEqual(close(vec.normalize(goal, -5), 0));
    const { me } = go(s.priority(s.flee(goal, { within: 30 }), s.cruise(0))).end;
    expect(gap(me, goal)).toBeGreaterThan(30);
    expect(gap(me, goal)).toBeLessThan(32);
  });

  test('arrive rests on its target without overshooting', () => {
    const frames = go(s.arrive(goal));
    expect(frames.end.me.position).toEqual(close(goal, 4));
    expect(least(frames, ({ me }) => me.position.x)).toBeGreaterThan(-20.001);
  });

  test('a better predictor meets a crossing target sooner', () => {
    const [none, linear, exact] = [s.noPrediction(), s.linear(), s.intercept()].map((predictor) =>
      meeting(go(s.pursue(target, { predictor }), { marks: [crossing] })),
    );
    expect(linear).toBeLessThan(none);
    expect(exact).toBeLessThan(linear);
    expect(exact).toBeLessThan(gap(crossing, at(0, 0)) / 3 + 1.5);
  });

  test('evade escapes a slower pursuer', () => {
    const lead = s.pursue(nearest(agent));
    const markBody = s.pointMass({ maxSpeed: 4, maxForce: 10 });
    const frames = go(s.evade(target), { marks: [{ position: at(10, 1, z) }], lead, markBody });
    expect(least(frames, ({ me, it }) => gap(me, it))).toBeGreaterThan(4);
    expect(gap(frames.end.me, frames.end.it)).toBeGreaterThan(20);
  });

  test('offsetPursuit keeps its place in the frame of a moving leader', () => {
    const marks = [{ position: at(5, 5), velocity: at(0, 3) }];
    const { me, it } = go(s.offsetPursuit(target, at(-2, 3, z)), { marks }).end;
    expect(vec.subtract(me.position, it.position)).toEqual(close(at(-3, -2, z)));
  });

  test('interpose rests between two things', () => {
    const { me } = go(s.interpose(goal, at(20, 30), { share: 0.25 })).end;
    expect(me.position).toEqual(close(at(-10, 15, 6 * z)));
  });

  test('followLeader gets out of the way, and then falls in behind', () => {
    const marks = [{ position: at(-10, 0), velocity: at(3, 0) }];
    const frames = go(s.followLeader(target), { marks });
    expect(least(frames, ({ me, it }) => gap(me, it))).toBeGreaterThan(1.5);
    expect(vec.subtract(frames.end.me.position, frames.end.it.position)).toEqual(close(at(-3, 0)));
  });

  test.each([false, true])('circle holds its radius (reverse: %s)', (reverse) => {
    const frames = go(s.circle(goal, { radius: 6, speed: 4, reverse })).slice(-100);
    expect(most(frames, ({ me }) => Math.abs(gap(me, goal) - 6))).toBeLessThan(0.15);
    const { position, velocity } = frames[0].me;
    expect(vec.cross(vec.subtract(position, goal), velocity) / 6).toBeCloseTo(reverse ? -4 : 4, 0);
  });

  test('wander keeps its speed, and turns both ways', () => {
    const frames = go(s.wander(), { seconds: 40 }).slice(40);
    const turn = ({ me }) => vec.cross(me.velocity, me.acceleration) / 25;
    expect(least(frames, ({ me }) => speed(me))).toBeGreaterThan(4.8);
    expect(least(frames, turn)).toBeLessThan(-0.3);
    expect(most(frames, turn)).toBeGreaterThan(0.3);
    expect(most(frames, ({ me }) => Math.abs(me.velocity.z)) > 1).toBe(z > 0);
  });

  const square = [at(10, 0), at(10, 10, 5 * z), at(0, 10, 5 * z), at(0, 0)];

  test('followPath visits a loop in order, again and again', () => {
    const visits = go(s.followPath(square, { loop: true }))
      .slice(20)
      .map(({ me }) => square.findIndex((corner) => gap(me, corner) < 1.2))
      .filter((corner, i, all) => corner >= 0 && corner !== all[i - 1]);
    expect(visits.slice(0, 6)).toEqual([0, 1, 2, 3, 0, 1]);
  });

  test('stayOnPath keeps a wanderer near the path', () => {
    const steering = s.priority(s.stayOnPath([at(-200, 0), at(200, 0)], { radius: 2 }), s.wander());
    const frames = go(steering);
    expect(most(frames, ({ me }) => Math.hypot(me.position.y, me.position.z))).toBeLessThan(2.5);
    expect(most(frames, ({ me }) => Math.abs(me.position.x))).toBeGreaterThan(15);
  });

  test('a one-way path turns back an agent that goes against it', () => {
    const steering = s.stayOnPath([at(-200, 0), at(200, 0)], { oneWay: true });
    const { me } = go(s.priority(steering, s.cruise(3)), { agents: [{ velocity: at(-3, 0) }] }).end;
    expect(me.position.x).toBeGreaterThan(40);
    expect(Math.abs(me.position.y)).toBeLessThan(1.5);
  });

  test('followFlow takes on the velocity of the field', () => {
    const { me } = go(s.followFlow(({ y }) => at(2, 7 - y, z))).end;
    expect(me.velocity).toEqual(close(at(2, 0, z)));
    expect(me.position.y).toBeCloseTo(7);
  });

  test('contain keeps a wanderer in its box', () => {
    const box = { min: at(-10, -10, -10), max: at(10, 10, 10) };
    const frames = go(s.priority(s.contain(box), s.wander()), { seconds: 60 });
    const furthest = most(frames, ({ me }) =>
      Math.max(...Object.values(me.position).map(Math.abs)),
    );
    expect(furthest).toBeLessThan(10);
    expect(furthest).toBeGreaterThan(7);
  });

  test('avoidAgents lets a ring of agents cross to the other side', () => {
    const agents = Array.from({ length: 6 }, (_, team) => ({
      position: { ...vec.fromAngle((team * math.TAU) / 6, 15), z: 0 },
      team,
    }));
    const across = s.arrive((self) => vec.scale(agents[self.team].position, -1));
    const frames = go(s.priority(s.avoidAgents(near(agent, 10)), across), { agents, seconds: 30 });
    expect(least(frames, closestPair)).toBeGreaterThan(1);
    expect(frames.end.me.position).toEqual(close(at(-15, 0)));
    expect(least(go(across, { agents }), closestPair)).toBeLessThan(0.3);
  });

  test('queue forms a spaced line behind the first to arrive', () => {
    const agents = [0, -4, -8, -12].map((x) => ({ position: at(x, 0) }));
    const frames = go(s.queue(near(agent, 8), s.arrive(at(20, 0))), { agents });
    expect(least(frames, closestPair)).toBeGreaterThan(1.2);
    expect(frames.end.all.map(({ position }) => position.x)).toEqual(
      [20, 18.5, 17, 15.5].map((x) => expect.closeTo(x, 0)),
    );
  });

  const trio = [at(0, 0), at(1, 0.5, z), at(-1, 2)].map((position, i) => ({
    position,
    velocity: at(2, i - 1, z * i),
  }));

  test('separation spreads a group, cohesion gathers it, and alignment makes it parallel', () => {
    const spread = s.priority(s.separation(near(agent, 6)), s.cruise(0));
    expect(closestPair(go(spread, { agents: trio }).end)).toBeGreaterThan(6);
    const { all } = go(s.cohesion(near(agent)), {
      agents: trio.map(({ position }) => ({ position: vec.scale(position, 20) })),
    }).end;
    expect(most(all, (one) => gap(one, all[0]))).toBeLessThan(4);
    for (const { velocity } of go(s.alignment(near(agent)), { agents: trio }).end.all)
      expect(velocity).toEqual(close(at(2, 0, z), 0));
  });

  test('face turns toward a target, or to an angle', () => {
    expect(go(s.face(goal)).end.me.heading).toBeCloseTo(Math.atan2(10, -20));
    expect(go(s.face(() => -2)).end.me.heading).toBeCloseTo(-2);
  });

  test('matchVelocity takes on a velocity, or that of a target, and cruise a speed', () => {
    expect(go(s.matchVelocity(at(-1, 2, z))).end.me.velocity).toEqual(close(at(-1, 2, z)));
    expect(go(s.matchVelocity(target), { marks: [crossing] }).end.me.velocity).toEqual(
      close(at(4, 0)),
    );
    expect(go(s.cruise(3), { agents: [{ heading: Math.PI / 2 }] }).end.me.velocity).toEqual(
      close(at(0, 3)),
    );
  });
});

describe('prediction', () => {
  const aim = (predictor, values) => {
    let point;
    const tracker = (predicted) => (self, input) => void (point = predicted(self, input).position);
    forceOf(s.pursue(target, { predictor, tracker }), { marks: [values] });
    return at(point.x, point.y);
  };

  test.each([
    ['slower', at(0, 30), at(4, 0), at(40, 30)],
    ['as fast', at(0, 16), at(3, -4), at(6, 8)],
    ['faster, and coming', at(0, 30), at(0, -10), at(0, 10)],
    ['faster, and leaving', at(0, 30), at(0, 10), at(0, 50)],
  ])('intercept of a target that is %s', (_, position, velocity, point) =>
    expect(aim(s.intercept(), { position, velocity })).toEqual(close(point, 9)),
  );

  test('quadratic adds half the acceleration times the time squared', () => {
    const values = { position: at(0, 18), velocity: at(4, 0), acceleration: at(0, 3) };
    expect(aim(s.linear(), values)).toEqual(at(8, 18));
    expect(aim((...given) => s.linear()(...given), values)).toEqual(at(8, 18));
    expect(aim(s.quadratic(), values)).toEqual(at(8, 24));
    expect(aim(s.quadratic({ horizon: 1 }), values)).toEqual(at(4, 19.5));
  });

  test("a user's predictor works with a built-in tracker", () => {
    const predictor = ({ offset }) => at(offset.x, offset.y + 3);
    const { me } = play(s.pursue(target, { predictor, tracker: s.arrive }), {
      marks: [{ position: at(9, 0) }],
    }).end;
    expect(me.position).toEqual(close(at(9, 3)));
  });
});

describe('across the seam of a wrapping world', () => {
  const space = { size: [100, 100], wrap: true };
  const [here, there] = [at(2, 50), at(96, 50)];
  test.each([
    ['seek', s.seek(there), -1],
    ['flee', s.flee(there), 1],
    ['arrive', s.arrive(there), -1],
    ['pursue', s.pursue(target), -1],
    ['evade', s.evade(target), 1],
    ['offsetPursuit', s.offsetPursuit(target, at(1, 0)), -1],
    ['followLeader', s.followLeader(target, { distance: 1 }), -1],
    ['interpose', s.interpose(at(40, 50), at(60, 50)), 1],
    ['interpose', s.interpose(at(90, 50), at(4, 50)), -1],
    ['followPath', s.followPath([there, at(80, 50)]), -1],
    ['stayOnPath', s.stayOnPath([at(96, 40), at(96, 60)]), -1],
    ['navigate', s.navigate(there), -1],
    ['contain', s.contain({ min: at(80, 0), max: at(98, 100) }), -1],
    ['cohesion', s.cohesion(near(mark, 10)), -1],
    ['separation', s.separation(near(mark, 10)), 1],
  ])('%s goes the short way', (_, steering, sign) => {
    const force = forceOf(steering, {
      space,
      agents: [{ position: here }],
      marks: [{ position: there }],
    });
    expect(vec.normalize(force)).toEqual(close(at(sign, 0), 9));
  });
});

test('a path of its own restarts when it changes', () => {
  const paths = [
    [at(10, 0), at(10, 10)],
    [at(0, 20), at(-10, 20)],
  ];
  const frames = play(
    s.followPath((self) => paths[+(self.world.time > 10)]),
    { seconds: 25 },
  );
  expect(frames[200].me.position).toEqual(close(at(10, 10)));
  expect(least(frames, ({ me }) => gap(me, at(0, 20)))).toBeLessThan(1.1);
  expect(frames.end.me.position).toEqual(close(at(-10, 20)));
});

test('followFlow climbs a layer', () => {
  const scent = layer('scent');
  const setup = () => scent.fill(({ x, y }) => -Math.hypot(x - 30, y - 20));
  const { me } = play(s.followFlow(scent), { space: { size: [40, 40] }, setup }).end;
  expect(gap(me, at(30, 20))).toBeLessThan(2);
});

test('a behaviour with no target has no opinion', () => {
  for (const make of [
    s.seek,
    s.flee,
    s.arrive,
    s.pursue,
    s.evade,
    s.hide,
    s.navigate,
    s.followLeader,
    s.matchVelocity,
  ])
    expect(forceOf(make(target))).toBeUndefined();
});
