import fc from 'fast-check';
import {
  continuous,
  kind,
  model,
  near,
  nearest,
  run,
  sequential,
  simultaneous,
  state,
  vec2,
  vec3,
} from 'pincer';
import * as s from 'pincer/steering';
import { pipe } from 'rxjs';
import { describe, expect, it } from 'vitest';

const rest = { energy: 1, trail: [] };
const KINDS = {
  flat: kind('agent', { position: vec2(), velocity: vec2(), ...rest }),
  mixed: kind('agent', { position: vec3(), velocity: vec2(), heading: 0, ...rest }),
  solid: kind('agent', { position: vec3(), velocity: vec3(), ...rest }),
  full: kind('agent', {
    position: vec3(),
    velocity: vec3(),
    acceleration: vec3(),
    heading: 0,
    ...rest,
  }),
};
const mark = kind('mark', { position: vec3(), velocity: vec3() });
const visits = state('visits', 0);
const LIMITS = { maxSpeed: 5, maxForce: 10 };
const SPOT = { x: 9, y: -4, z: 3 };

const SPACES = [
  {},
  { size: [12, 9] },
  { size: [12, 9], wrap: true },
  { size: [22, 19], origin: [-10, -10], wrap: [true, false] },
  { dimensions: 3 },
  { size: [12, 9, 7] },
  { size: [12, 9, 7], wrap: true },
];

const BODIES = [
  s.pointMass(LIMITS),
  s.pointMass({ ...LIMITS, minSpeed: 2, mass: 3, integrator: s.trapezoid }),
  s.pointMass({ ...LIMITS, maxSpeed: (self) => self.energy + self.random.next() }),
  s.body(LIMITS, (_, force) => force),
];

/** Each takes the agents' kind. The last few are a user's own, and do all that a turn may. */
const PARTS = [
  () => s.seek(SPOT),
  () => s.flee(SPOT, { within: 9 }),
  () => s.arrive(nearest(mark)),
  () => s.pursue(nearest(mark)),
  (agent) => s.interpose(nearest(mark), (self) => self.world.find(agent, 0)),
  () => s.wander(),
  () => s.contain(),
  () => s.followPath([SPOT, { x: 1, y: 1 }], { loop: true }),
  (agent) => s.evade(nearest(agent)),
  (agent) => s.separation(near(agent, 4)),
  (agent) => s.alignment(near(agent, { within: 6, where: (other) => other.velocity.x > 0 })),
  () => (self) => void (self.random.chance(0.1) && self.die()),
  (agent) => (self) => void (self.random.chance(0.1) && self.world.spawn(agent, self)),
  () => (self, tick) => void self.trail.push(tick, (self.energy += 1), self.energy),
  () => (self) => void (self.position.x *= 0.5),
  () => () => void visits.add(1),
];

const CHAINS = {
  inOneLoop: ({ act }, body, steering) => act(s.drive(body, steering)),
  turnByTurn({ act }, body, steering) {
    const drive = s.drive(body, steering);
    return act((self, input) => drive(self, input));
  },
  throughFields: ({ decide, act }, body, steering) =>
    pipe(decide(s.steer(body, steering)), act(s.move)),
};

const indexIn = (list) => fc.nat(list.length - 1);
const scenes = fc.record({
  seed: fc.nat(),
  space: fc.constantFrom(...SPACES),
  fields: fc.constantFrom(...Object.keys(KINDS)),
  agents: fc.nat(40),
  marks: fc.nat(2),
  inTurn: fc.constantFrom(false, false, false, true),
  behaviours: fc.array(
    fc.record({
      body: fc.nat(BODIES.length),
      combine: fc.constantFrom('blend', 'priority', 'budget'),
      parts: fc.array(indexIn(PARTS), { minLength: 1, maxLength: 4 }),
    }),
    { minLength: 1, maxLength: 2 },
  ),
});

function hashes(chain, { seed, space, fields, agents, marks, inTurn, behaviours }) {
  const place = continuous(space);
  const agent = KINDS[place.dimensions > 2 && fields !== 'solid' ? 'full' : fields];
  const other = 'heading' in agent.fields ? s.vehicle({ ...LIMITS, maxTurn: 3 }) : BODIES[0];
  const chains = behaviours.map(({ body, combine, parts }) =>
    agent.does((operators) =>
      chain(operators, BODIES[body] ?? other, s[combine](...parts.map((i) => PARTS[i](agent)))),
    ),
  );
  chains.push(mark.does((operators) => chain(operators, BODIES[0], s.wander())));
  const setup = (world) => {
    const vector = (size) => ({ x: world.random.next() * size, y: world.random.next() * size });
    const values = () => ({ position: vector(9), velocity: vector(3) });
    world.populate(agent, agents, values);
    world.populate(mark, marks, values);
  };
  const stages = [(inTurn ? sequential : simultaneous)(...chains)];
  const running = run(model('scene', { space: place, step: 0.4, setup, stages }), { seed });
  return Array.from({ length: 8 }, () => running.step().hash);
}

function crowd(steering, body = BODIES[0]) {
  const { flat } = KINDS;
  const setup = (world) => world.populate(flat, 5, (i) => ({ position: { x: i, y: 0 } }));
  const stages = [flat.does(({ act }) => act(s.drive(body, steering)))];
  return run(model('crowd', { space: continuous(), setup, stages }));
}

describe('a chain that only drives', () => {
  it('gives the bits of the same chain taken turn by turn', () => {
    const same = fc.property(scenes, (scene) => {
      const expected = hashes(CHAINS.turnByTurn, scene);
      expect(hashes(CHAINS.inOneLoop, scene)).toEqual(expected);
    });
    fc.assert(same, { seed: 1, numRuns: 300 });
  });

  it('moves agents as assigning their fields does', () => {
    // One that dies as it decides never acts, so it would draw and move otherwise.
    const living = scenes.filter(({ behaviours }) =>
      behaviours.every(({ parts }) => !parts.some((i) => String(PARTS[i]).includes('die'))),
    );
    const same = fc.property(living, (scene) => {
      expect(hashes(CHAINS.inOneLoop, scene)).toEqual(hashes(CHAINS.throughFields, scene));
    });
    fc.assert(same, { seed: 2, numRuns: 200 });
  });

  it('names the agent whose turn failed', () => {
    const lost = s.seek((self) => ({ x: self.id === 3 ? NaN : 0, y: 0 }));
    expect(() => crowd(lost).step()).toThrow(/^Tick 1, agent 3: The target of seek/);
    const integrator = (_, after) => (after < 0 ? Infinity : after);
    const wild = s.pointMass({ ...LIMITS, integrator });
    expect(() => crowd(s.seek({ x: 1.5, y: 0 }), wild).step()).toThrow(
      /^Tick 1, agent 2: Field "position" must be a vector of finite numbers/,
    );
  });

  it('shows a part its own writes', () => {
    const read = [];
    crowd((self) => void read.push(((self.energy = self.id), self.energy))).step();
    expect(read).toEqual([0, 1, 2, 3, 4]);
  });

  it('explains an agent that is inspected, and runs as before', () => {
    const [watched, alone] = [crowd(s.seek(SPOT)), crowd(s.seek(SPOT))];
    const traces = [];
    watched.inspect(3).subscribe((trace) => traces.push(trace));
    expect(watched.step(2).hash).toBe(alone.step(2).hash);
    expect(traces.map(({ reasons }) => reasons[0].detail.behaviour)).toEqual(['seek', 'seek']);
  });
});

describe('the only one of its kind', () => {
  it('is the nearest, unless it is the asker, is filtered out or has died', () => {
    const velocityOf = (target, ...first) => {
      const { flat } = KINDS;
      const setup = (world) => {
        world.spawn(flat, { position: { x: 0, y: 0 } });
        world.spawn(mark, { position: { x: 10, y: 0 } });
      };
      const kill = (self) => first.forEach((each) => self.nearest(each).die());
      const drive = s.drive(BODIES[0], s.seek(target));
      const stages = [sequential(flat.does(({ act }) => pipe(act(kill), act(drive))))];
      const running = run(model('lone', { space: continuous(), setup, stages }));
      return running.step().all(flat)[0].velocity.x;
    };
    expect(velocityOf(nearest(mark))).toBeGreaterThan(0);
    expect(velocityOf(nearest(KINDS.flat))).toBe(0);
    expect(velocityOf(nearest(mark, 9))).toBe(0);
    expect(velocityOf(nearest(mark, { where: () => false }))).toBe(0);
    expect(velocityOf(nearest(mark), mark)).toBe(0);
  });
});

describe('a target that others have sighted', () => {
  it('is read again in each stage, and after each turn of a sequential one', () => {
    const copied = (self) => ({ position: { ...self.nearest(mark).position } });
    const hashOf = (target, activation) => {
      const { flat } = KINDS;
      const setup = (world) => {
        world.populate(flat, 9, (i) => ({ position: { x: i, y: 0 } }));
        world.spawn(mark, { position: { x: 3, y: 3 } });
      };
      const chase = flat.does(({ act }) => act(s.drive(BODIES[0], s.seek(target))));
      const dodge = mark.does(({ act }) => act((self) => self.moveTo(self.randomPlaceNear(4))));
      const stages = [activation(chase, dodge)];
      return run(model('chase', { space: continuous(), setup, stages }), { seed: 1 }).step(5).hash;
    };
    for (const activation of [simultaneous, sequential])
      for (const target of [nearest(mark), (self) => self.world.find(mark, 9)])
        expect(hashOf(target, activation)).toBe(hashOf(copied, activation));
  });
});

describe('a space with an origin, or with one axis that wraps', () => {
  const after = (space, steering, position, ticks) => {
    const { flat } = KINDS;
    const setup = (world) => world.spawn(flat, { position });
    const stages = [flat.does(({ act }) => act(s.drive(BODIES[0], steering)))];
    const running = run(model('edges', { space: continuous(space), step: 0.1, setup, stages }));
    return running.step(ticks).all(flat)[0];
  };
  const centred = { size: [20, 20], origin: [-10, -10] };
  const tube = { size: [20, 20], wrap: [true, false] };

  it('holds a body at its own edges, and at no others', () => {
    const free = after({}, s.seek({ x: -90, y: 0 }), { x: 0, y: 0 }, 10);
    expect(after(centred, s.seek({ x: -90, y: 0 }), { x: 0, y: 0 }, 10)).toEqual(free);
    const held = after(centred, s.seek({ x: 90, y: 0 }), { x: 0, y: 0 }, 50);
    expect(held).toMatchObject({ position: { x: 10, y: 0 }, velocity: { x: 0, y: 0 } });
    const rolled = after(tube, s.matchVelocity({ x: 3, y: 3 }), { x: 19, y: 19 }, 30);
    expect(rolled.position.y).toBe(20);
    expect(rolled.velocity).toEqual({ x: expect.closeTo(3, 1), y: 0 });
  });

  it('goes the short way only along the axis that wraps', () => {
    const { velocity } = after(tube, s.seek({ x: 18, y: 18 }), { x: 2, y: 2 }, 1);
    expect([Math.sign(velocity.x), Math.sign(velocity.y)]).toEqual([-1, 1]);
  });

  it('is the box of contain()', () => {
    expect(after(centred, s.contain(), { x: -5, y: -5 }, 1).velocity).toEqual({ x: 0, y: 0 });
    expect(after(centred, s.contain(), { x: 9.9, y: 0 }, 1).velocity).toEqual({ x: -1, y: 0 });
    expect(after(tube, s.contain(), { x: 0.1, y: 0.1 }, 1).velocity).toEqual({ x: 0, y: 1 });
  });
});
