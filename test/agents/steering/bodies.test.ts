import {
  checkpoint,
  continuous,
  grid,
  kind,
  math,
  model,
  near,
  resume,
  run,
  sequential,
  vec,
  vec2,
} from 'pincer';
import * as s from 'pincer/steering';
import { map, pipe } from 'rxjs';
import { describe, expect, test } from 'vitest';
import {
  agent,
  arena,
  at,
  closestPair,
  forceOf,
  gap,
  least,
  LIMITS,
  most,
  play,
  speed,
} from './arena.js';

const push = (x, y) => () => at(x, y);

describe('pitfalls', () => {
  const mates = near(agent, 5);
  const flock = s.blend(s.separation(mates), s.alignment(mates), [0.1, s.cohesion(mates)]);

  test.each([flock, s.avoidAgents(mates), s.flee((self) => self.nearest(agent))])(
    'two resting agents on one point part, repeatably (%#)',
    (steering) => {
      const [first, second] = [1, 2].map(
        () => play(steering, { agents: [{}, {}], seconds: 3 }).end,
      );
      expect(closestPair(first)).toBeGreaterThan(1);
      expect(second).toEqual(first);
    },
  );

  test("seeking one's own position, or flocking alone, leaves an agent at rest", () => {
    for (const body of [s.pointMass(LIMITS), s.vehicle({ ...LIMITS, maxTurn: 1 })])
      for (const steering of [
        s.seek((self) => self),
        s.arrive(at(0, 0)),
        s.pursue((self) => self, { predictor: s.intercept() }),
        flock,
      ])
        expect(gap(play(steering, { body, seconds: 1 }).end.me, at(0, 0))).toBe(0);
  });

  test.each([s.pointMass(LIMITS), s.vehicle({ ...LIMITS, maxTurn: 1 })])(
    'halving the step converges for a $name',
    (body) => {
      const agents = [{ velocity: at(5, 0) }];
      const ends = [0.08, 0.04, 0.02, 0.01, 0.005].map(
        (step) => play(s.seek(at(-10, 30)), { body, agents, step, seconds: 4 }).end.me,
      );
      const errors = ends.slice(1).map((end, i) => gap(end, ends[i]));
      errors.slice(1).forEach((error, i) => expect(error).toBeLessThan(0.65 * errors[i]));
    },
  );

  test.each([0.02, 0.2, 1])(
    'a sharp corner breaks no limit, and ends at rest (step %f)',
    (step) => {
      const path = [at(20, 0), at(2, 3), at(20, 20)];
      const body = s.vehicle({ maxSpeed: 5, maxForce: 8, mass: 2, maxTurn: 1.2 });
      const frames = play(s.followPath(path), { body, step, seconds: 80 });
      const change = (measure) =>
        most(frames.slice(1), ({ me }, i) => measure(me, frames[i].me) / step);
      expect(most(frames, ({ me }) => speed(me))).toBeLessThan(5 + 1e-9);
      expect(change((a, b) => 2 * gap(a.velocity, b.velocity))).toBeLessThan(8 + 1e-9);
      expect(change((a, b) => Math.abs(math.wrapAngle(a.heading - b.heading)))).toBeLessThan(
        1.2 + 1e-9,
      );
      for (const corner of path)
        expect(least(frames, ({ me }) => gap(me, corner))).toBeLessThan(Math.max(1, 5 * step));
      expect(gap(frames.end.me, path[2]) + speed(frames.end.me)).toBeLessThan(1e-3);
    },
  );
});

describe('bodies', () => {
  test.each([
    [s.explicitEuler, 0.9],
    [s.semiImplicitEuler, 1.1],
    [s.trapezoid, 1],
  ])('a constant force under integrator %#', (integrator, x) => {
    const body = s.pointMass({ ...LIMITS, mass: 2, integrator });
    expect(play(push(4, 0), { body, step: 0.1, seconds: 1 }).end.me.position.x).toBeCloseTo(x, 12);
  });

  test('limits may differ from agent to agent, and the least speed holds', () => {
    const body = s.pointMass({ maxSpeed: (self) => self.team, minSpeed: 1, maxForce: 10 });
    const agents = [0, 2, 3].map((team) => ({ team }));
    expect(play(s.cruise(9), { body, agents }).end.all.map(speed)).toEqual(
      [0, 2, 3].map((n) => expect.closeTo(n)),
    );
    expect(play(s.cruise(0), { body, agents }).end.all.map(speed)).toEqual([0, 1, 1]);
  });

  test('a point mass faces one way while it moves another', () => {
    const { me } = play(s.priority(s.face(2), s.matchVelocity(at(3, 0)))).end;
    expect([me.heading, me.velocity.x]).toEqual([expect.closeTo(2), expect.closeTo(3)]);
  });

  test('a point mass slides along the edge of the world', () => {
    const { me } = play(push(1, 0.1), { space: { size: [10, 100] } }).end;
    expect([me.position.x, me.velocity.x, me.velocity.y]).toEqual([10, 0, expect.closeTo(2)]);
  });

  test("a user's body takes a built-in behaviour", () => {
    const railcar = s.body(LIMITS, ({ velocity, step }, force) =>
      at(velocity.x + force.x * step, 0),
    );
    expect(gap(play(s.arrive(at(8, 1)), { body: railcar }).end.me, at(8, 0))).toBeLessThan(1e-6);
  });

  test('steer then move is drive, fused or not, in either activation', () => {
    const steering = s.blend(s.wander(), s.separation(near(agent, 9)));
    const body = s.vehicle({ ...LIMITS, maxTurn: 2 });
    for (const activate of [(stage) => stage, sequential]) {
      const [first, ...rest] = [
        ({ act }) => act(s.drive(body, steering)),
        ({ decide, act }) => pipe(decide(s.steer(body, steering)), act(s.move)),
        ({ decide, act }) =>
          pipe(
            decide(s.steer(body, steering)),
            map((x) => x),
            act(s.move),
          ),
      ].map((chain) => {
        const stages = [activate(agent.does(chain))];
        const space = continuous({ size: [20, 20] });
        return run(
          model('same', { space, step: 0.1, setup: (world) => world.populate(agent, 5), stages }),
          { seed: 2 },
        ).step(50).hash;
      });
      expect(rest).toEqual([first, first]);
    }
  });

  test('a run that wanders along a path resumes exactly', () => {
    const trip = arena(
      s.blend(s.wander(), [3, s.followPath([at(9, 0), at(9, 9), at(0, 9)], { loop: true })]),
    );
    const whole = run(trip, { seed: 4 });
    whole.step(70);
    const saved = checkpoint(whole);
    expect(resume(trip, saved).step(100).hash).toBe(whole.step(100).hash);
  });

  test('a behaviour may step another run of the same model', () => {
    let nested = false;
    const peek = () => {
      if (nested) return;
      nested = true;
      run(peeking, { seed: 9 }).step(3);
      nested = false;
    };
    const peeking = arena(s.blend(s.seek(at(5, 5)), peek, s.flee(at(9, 0))));
    const plain = arena(s.blend(s.seek(at(5, 5)), s.flee(at(9, 0))));
    expect(run(peeking).step(20).all(agent)).toEqual(run(plain).step(20).all(agent));
  });
});

describe('combining', () => {
  const silent = () => undefined;

  test('blend adds weighted forces, and nests', () => {
    expect(
      forceOf(s.blend([2, push(1, 0)], silent, [() => 3, s.blend(push(0, 1), push(1, 1))])),
    ).toEqual(at(5, 6));
    expect(forceOf(s.blend(silent))).toBeUndefined();
  });

  test('priority takes the first opinion, and runs no more', () => {
    expect(
      forceOf(s.priority(silent, [0, push(9, 9)], [2, push(1, 0)], () => expect.unreachable())),
    ).toEqual(at(2, 0));
  });

  test('budget gives each behaviour what is left of the force', () => {
    expect(forceOf(s.budget(push(6, 0), push(0, 8), () => expect.unreachable()))).toEqual(at(6, 4));
  });

  test('dither tries each behaviour with its probability', () => {
    const body = s.pointMass({ maxSpeed: 1e6, maxForce: 10 });
    const { velocity } = play(s.dither([0.25, push(1, 0)], [0.5, push(0, 1)]), {
      body,
      seconds: 200,
    }).end.me;
    expect([velocity.x / 200, velocity.y / 200]).toEqual([
      expect.closeTo(0.25, 1),
      expect.closeTo(0.375, 1),
    ]);
  });

  test('behaviours that are given the same neighbours share one query', () => {
    let calls = 0;
    const mates = (self) => (calls++, self.near(agent, 9));
    play(s.blend(s.separation(mates), s.priority(s.cohesion(mates)), s.alignment(mates)), {
      agents: [{}, {}],
      seconds: 0.5,
    });
    expect(calls).toBe(20);
  });

  test("a user's behaviour can ask for a velocity as the built-in ones do", () => {
    const own = (self) =>
      s.forceToward(vec.normalize(self.offsetTo(at(3, 4)), s.steered().maxSpeed));
    expect(forceOf(own)).toEqual(forceOf(s.seek(at(3, 4))));
  });

  test('an inspected agent says what each behaviour asked for', () => {
    const running = run(arena(s.blend(s.seek(at(9, 0)), s.separation(near(agent, 1)))));
    const reasons = [];
    running
      .inspect(running.snapshot.all(agent)[0].id)
      .subscribe((trace) => reasons.push(...trace.reasons));
    running.step();
    expect(reasons.map(({ summary }) => summary)).toEqual([
      'seek asks for a force of 40',
      'blend asks for a force of 40',
    ]);
  });
});

describe('mistakes', () => {
  test.each([
    [
      () => s.pointMass({ maxSpeed: -1, maxForce: 1 }),
      /"maxSpeed" of pointMass\(\) must be a number above 0, not -1/,
    ],
    [() => s.pointMass({ maxSpeed: 1 }), /"maxForce" of pointMass\(\).*not undefined/],
    [() => s.pointMass({ ...LIMITS, minSpeed: 6 }), /must not exceed/],
    [() => s.pointMass({ ...LIMITS, maxspeed: 6 }), /Did you mean "maxSpeed"/],
    [() => s.vehicle(LIMITS), /needs "maxTurn"/],
    [() => s.followPath([]), /at least one waypoint/],
    [() => s.stayOnPath([at(0, 0), [1, 1]]), /Waypoint 1 of stayOnPath\(\)/],
    [() => s.seek(agent), /such as nearest\(kind\)/],
    [() => s.separation(agent), /such as near\(bird, 5\)/],
    [() => s.circle(at(0, 0), {}), /"radius" of circle\(\)/],
    [() => s.blend([s.wander(), 2]), /\[number, behaviour\]/],
    [() => s.blend([s.wander(), s.wander(), s.wander()]), /\[number, behaviour\]/],
    [() => s.dither([2, s.wander()]), /from 0 to 1/],
    [() => s.contain({ min: at(5, 0), max: at(0, 5) }), /greater than "min"/],
    [() => s.drive(s.wander()), /needs a body first/],
  ])('are refused when the model is built (%#)', (build, message) =>
    expect(build).toThrow(message),
  );

  const stone = kind('stone', { position: vec2() });
  const ball = kind('ball', { position: vec2(), velocity: vec2() });
  const legs = s.pointMass(LIMITS);
  test.each([
    [stone, s.drive(legs, s.wander()), /"stone" needs the field velocity: vec2\(\)/],
    [ball, s.drive(s.vehicle({ ...LIMITS, maxTurn: 1 }), s.wander()), /needs the field heading/],
    [ball, s.drive(legs, s.face(1)), /needs the field heading/],
    [ball, s.drive(legs, push(NaN, 0)), /must return a finite vector/],
    [
      ball,
      s.drive(
        legs,
        s.pursue((self) => self, { predictor: s.quadratic() }),
      ),
      /acceleration field/,
    ],
    [ball, s.seek(at(0, 0)), /seek\(\) needs a body/],
    [ball, s.drive(legs, s.hide), /hide\(\) takes its options/],
    [ball, s.drive(legs, s.wander()), /continuous\(\) space/, grid({ size: [3, 3] })],
  ])('are named in the first tick (%#)', (who, action, message, space = continuous()) => {
    const stages = [who.does(({ act }) => act(action))];
    expect(() =>
      run(model('bad', { space, setup: (world) => world.spawn(who), stages })).step(),
    ).toThrow(message);
  });
});

test('a sensor, a callback and a sensed copy all give one flock', () => {
  const query = { within: 6, fov: 4 };
  const [first, ...rest] = [
    near(agent, query),
    (self) => self.near(agent, query),
    (_, { mates }) => mates,
  ].map((mates) => {
    const flock = s.blend(
      s.separation(mates),
      s.alignment(mates),
      s.cohesion(mates),
      s.avoidAgents(mates),
    );
    const fly = agent.does(({ sense, act }) =>
      pipe(sense({ mates: near(agent, query) }), act(s.drive(s.pointMass(LIMITS), flock))),
    );
    const space = continuous({ size: [30, 30], wrap: true });
    const setup = (world) => world.populate(agent, 40);
    return run(model('flock', { space, step: 0.1, setup, stages: [fly] }), { seed: 3 })
      .step(10)
      .all(agent);
  });
  for (const all of rest) expect(most(all, (one, i) => gap(one, first[i]))).toBeLessThan(1e-9);
});

test('separations of different reach share neighbours, and each heeds its own', () => {
  const mates = near(agent, 9);
  const both = s.blend(s.separation(mates, { within: 3 }), s.separation(mates));
  const agents = [{}, { position: at(2, 0) }, { position: at(0, 5) }];
  expect(gap(forceOf(both, { agents }), at(-10, -2))).toBeLessThan(1e-12);
});
