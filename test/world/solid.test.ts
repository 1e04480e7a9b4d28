import { buildSync } from 'esbuild';
import {
  checkpoint,
  chronological,
  continuous,
  grid,
  host,
  kind,
  loadGame,
  model,
  obstacles,
  saveGame,
} from 'pincer';
import { resume, run, sequential, solid, teleport, vec, vec2, vec3 } from 'pincer';
import { fork } from 'pincer/checkpoint';
import { drive, pedestrian, pointMass, seek, steered, wander } from 'pincer/steering';
import { describe, expect, test } from 'vitest';
import { hashes, start } from '../helpers.js';

const ball = kind('ball', { position: vec2(), velocity: vec2(), size: 0.5, arrived: false });
const crate = kind('crate', { position: vec2() });
const solids = [solid(ball, { radius: 'size' }), solid(crate, { radius: 1 })];
const at = (x, y) => ({ x, y });
const about = (x, y) => ({ x: expect.closeTo(x, 6), y: expect.closeTo(y, 6) });
const fence = { from: at(10, 0), to: at(10, 8) };
const yard = continuous({ size: [20, 10], terrain: obstacles([fence]) });
const places = (snapshot) => snapshot.all(ball).map(({ position }) => position);
const distance = (a, b) => Math.hypot(a.x - b.x, a.y - b.y);
const closest = (points) =>
  Math.min(...points.map((a, i) => Math.min(...points.slice(0, i).map((b) => distance(a, b)))));

describe.each([
  ['simultaneous', (part) => part],
  ['sequential', sequential],
])('in a %s stage', (_, activate) => {
  /** The balls after one tick in which each does `go`. */
  const after = (starts, go, more = {}) =>
    start({
      space: yard,
      solids,
      setup: (world) => starts.forEach((position) => world.spawn(ball, { position })),
      stages: [activate(ball.does(({ act }) => act(go)))],
      ...more,
    })
      .step()
      .all(ball);

  test('a free move ends exactly where it was asked to', () => {
    const [{ position, arrived }] = after([at(1.1, 1.3)], (self) =>
      self.moveTo(at(7.7, 3.1), (self) => (self.arrived = true)),
    );
    expect([position, arrived]).toEqual([at(7.7, 3.1), true]);
  });

  test('a move stops at a wall with no thickness, and does not count as arriving', () => {
    const [{ position, arrived }] = after([at(5, 4)], (self) =>
      self.moveTo(at(15, 4), (self) => (self.arrived = true)),
    );
    expect([position, arrived]).toEqual([about(9.5, 4), false]);
  });

  test('a body slides along a wall, and loses the velocity that pressed on it', () => {
    const [{ position, velocity }] = after([at(9, 2)], (self) => {
      self.velocity = at(4, 3);
      self.moveBy(self.velocity);
    });
    expect([position, velocity]).toEqual([about(9.5, 5), about(0, 3)]);
  });

  test('several moves are followed one by one', () => {
    const [{ position }] = after([at(9, 5)], (self) => {
      for (const step of [at(0, 4), at(2, 0), at(0, -4)]) self.moveBy(step);
    });
    expect(position).toEqual(at(11, 5));
  });

  test('moveToward goes round a wall with room for the body, and says if it is there', () => {
    const go = (distance) =>
      after([at(9, 4)], (self) => (self.arrived = self.moveToward(at(11, 4), distance)))[0];
    expect(go(20)).toMatchObject({ position: about(11, 4), arrived: true });
    expect(go(4.4).arrived).toBe(false);
    expect(distance(go(4.4).position, fence.to)).toBeCloseTo(0.5, 1);
  });

  test('a door that closes on a body moves it to its nearer side', () => {
    const room = obstacles([], { doors: { gate: { ...fence, open: true } } });
    const balls = after([at(9.9, 2), at(10.2, 6)], () => room.close('gate'), {
      space: continuous({ size: [20, 10], terrain: room }),
    });
    expect(balls.map(({ position }) => position)).toEqual([about(9.5, 2), about(10.5, 6)]);
  });

  test('the edges of the space are walls', () => {
    expect(after([at(5, 5)], (self) => self.moveBy(at(-1e9, -1e9)))[0].position).toEqual(
      about(0.5, 0.5),
    );
  });

  test('two that rush at each other do not pass', () => {
    const [a, b] = after([at(1, 5), at(8, 5)], (self) => self.moveBy(at(self.id ? -7 : 7, 0)));
    expect(b.position.x - a.position.x).toBeCloseTo(1, 6);
  });

  test('a body meets one of another kind across a seam', () => {
    const [{ position }] = after([], (self) => self.moveBy(at(-9, 0)), {
      space: continuous({ size: [20, 10], wrap: true }),
      setup(world) {
        world.spawn(ball, { position: at(3, 5) });
        world.spawn(crate, { position: at(18, 5) });
      },
    });
    expect(position).toEqual(about(19.5, 5));
  });

  test('teleport() jumps a wall, to the nearest free place', () => {
    const [a, b] = after([at(5, 4), at(15, 4)], (self) => self.id || teleport(self, at(14.6, 4)));
    expect([a.position, b.position]).toEqual([about(14, 4), at(15, 4)]);
  });

  test('a child is born beside its parent', () => {
    const [parent, child] = after([at(5, 4)], (self) =>
      self.world.spawn(ball, { position: self.position }),
    );
    expect(parent.position).toEqual(at(5, 4));
    expect(distance(parent.position, child.position)).toBeCloseTo(1, 6);
  });

  test('a body that grows makes room for itself', () => {
    const [a, b] = after([at(5, 4), at(6, 4)], (self) => self.id && (self.size = 1));
    expect([a.position, b.position]).toEqual([at(5, 4), about(6.5, 4)]);
  });
});

test('set-up puts a body at the position that it assigns, whatever lies between', () => {
  const { snapshot } = start({
    space: yard,
    solids,
    setup(world) {
      world.populate(ball, 7);
      world.all(ball).forEach((one) => (one.position = at(one.id % 2 ? 0.5 : 19.5, 0.5 + one.id)));
    },
    stages: [],
  });
  expect(places(snapshot).map(({ x }) => x < 10)).toEqual([0, 1, 0, 1, 0, 1, 0].map(Boolean));
});

describe('a radius that changes', () => {
  const pair = (more) => ({
    space: continuous({ size: [20, 10], terrain: obstacles([{ ...fence, to: at(10, 10) }]) }),
    solids,
    setup: (world) => world.populate(ball, 2, (i) => ({ position: at(2 + 3 * i, 5) })),
    stages: [],
    ...more,
  });

  test('in the stage that first meets the kind is given room', () => {
    const setup = (world) => {
      world.populate(ball, 2, { position: at(5, 5) });
      world.all(ball).forEach((one) => (one.size = 2));
    };
    expect(closest(places(start(pair({ setup })).snapshot))).toBeGreaterThan(3.9999);
  });

  test('never takes a body through a wall', () => {
    const swell = ball.does(({ act }) => act((self) => self.id || (self.size = 4.9)));
    expect(() => start(pair({ stages: [swell] })).step()).toThrow(/no room .* radius 4.9/);
  });

  test('holds from the event that wrote it, with a tick of any length', () => {
    const swell = ball.does(({ act }) =>
      act((self) => {
        self.size += 0.1;
        self.moveBy(at(3, self.id));
      }),
    );
    const [long, short] = [2, 0.25].map((step) =>
      places(start(pair({ step, stages: [chronological(swell.every(0.21))] })).step(2 / step)),
    );
    expect(long).toEqual(short.map(({ x, y }) => about(x, y)));
  });

  test.each([-1, 20])('to %d is refused to a host, whose game goes on', (size) => {
    const game = host(model('game', pair({ step: 0.1 })));
    game.set(ball, 0, { size });
    expect(() => game.advance(0.1)).toThrow(/radius/);
    expect(game.advance(0.1).snapshot.find(ball, 0)).toMatchObject({
      size: 0.5,
      position: at(2, 5),
    });
  });
});

test('a file of touching bodies advances as one', () => {
  const running = start({
    solids,
    setup: (world) => world.populate(ball, 5000, (x) => ({ position: at(x, 0) })),
    stages: [ball.does(({ act }) => act((self) => self.moveBy(at(2.5, 0))))],
  });
  expect(places(running.step()).filter(({ x }, i) => x !== i + 2.5)).toEqual([]);
});

test('neither of two always has the right of way', () => {
  const winners = Array.from({ length: 40 }, (_, seed) => {
    const definition = {
      solids,
      setup: (world) => world.populate(ball, 2, (i) => ({ position: at(3 * i, 0) })),
      stages: [ball.does(({ act }) => act((self) => self.moveTo(at(1.5, 0))))],
    };
    return places(start(definition, { seed }).step()).findIndex(({ x }) => x === 1.5);
  });
  expect(new Set(winners)).toEqual(new Set([0, 1]));
});

test('events in continuous time are solid too', () => {
  const hop = ball.does(({ act }) => act((self) => self.moveTo(at(15, 4))));
  const { snapshot } = start(
    {
      space: yard,
      solids,
      setup: (world) => world.populate(ball, 2, (i) => ({ position: at(2 + 3 * i, 4) })),
      stages: [chronological(hop.atRate(5))],
    },
    { ticks: 4 },
  ).finish();
  expect(places(snapshot)).toEqual([about(8.5, 4), about(9.5, 4)]);
});

describe('a crowded start', () => {
  const crowd = (space, count, position) =>
    places(
      start({
        space,
        solids,
        setup: (world) => world.populate(ball, count, { position }),
        stages: [],
      }).snapshot,
    );

  test('spreads from its point in a compact disc', () => {
    const points = crowd(continuous(), 1000, at(0, 0));
    expect(closest(points)).toBeGreaterThan(0.9999);
    // Packed perfectly, they would reach 16.6.
    expect(Math.max(...points.map(vec.length))).toBeLessThan(21);
  });

  const rooms = continuous({
    size: [20, 4],
    terrain: obstacles([{ from: at(4, 0), to: at(4, 4) }]),
  });

  test('stays on its side of a wall', () => {
    expect(Math.max(...crowd(rooms, 9, at(3.9, 2)).map(({ x }) => x))).toBeLessThan(3.5001);
  });

  test('is refused if the room is too small', () => {
    expect(() => crowd(rooms, 30, at(3, 2))).toThrow(
      /no room for a solid "ball" of radius 0.5 .* \(3, 2\)/,
    );
  });

  test('leaves a building by its nearest side', () => {
    const points = [at(0, 0), at(900, 0), at(900, 900), at(0, 900)];
    const [{ x, y }] = crowd(continuous({ terrain: obstacles([{ points }]) }), 1, at(100, 450));
    expect(Math.hypot(x, y - 450)).toBeLessThan(25);
    expect(x).toBeLessThan(-0.4999);
  });
});

describe('a run with solid bodies', () => {
  const roam = drive(pointMass({ maxSpeed: 4, maxForce: 20 }), wander());
  const busy = model('busy', { radius: 0.4 }, ({ radius }) => ({
    space: yard,
    step: 0.2,
    solids: [solid(ball, { radius }), solids[1]],
    setup(world) {
      world.populate(crate, 4);
      world.populate(ball, 60);
    },
    commands: {
      fail(world) {
        world.spawn(ball);
        throw new Error('no');
      },
    },
    stages: [
      ball.does(({ act }) => act(roam)),
      ball.does(({ act }) =>
        act((self) => {
          if (self.random.chance(0.02)) self.die();
          if (self.random.chance(0.02)) self.world.spawn(ball);
        }),
      ),
    ],
  }));
  const begun = () => {
    const running = run(busy, { seed: 3 });
    hashes(running, 10);
    return running;
  };

  test('resumes exactly', () => {
    const running = begun();
    const resumed = resume(busy, checkpoint(running));
    expect(hashes(resumed, 20)).toEqual(hashes(running, 20));
  });

  test('goes on exactly from a saved game', () => {
    const game = host(busy, { seed: 3 });
    game.advance(2);
    const loaded = loadGame(busy, saveGame(game));
    for (let frame = 0; frame < 20; frame++)
      expect(loaded.advance(0.2).snapshot.hash).toBe(game.advance(0.2).snapshot.hash);
  });

  test('stays solid in a fork', () => {
    const forked = fork(busy, checkpoint(begun()), { seed: 4 });
    for (let tick = 0; tick < 20; tick++)
      expect(closest(places(forked.step()))).toBeGreaterThan(0.7999);
  });

  test('keeps no trace of a refused command', () => {
    const running = begun();
    running.refusal$.subscribe();
    running.send('fail');
    expect(hashes(running, 10)).toEqual(hashes(begun(), 10));
  });

  test('makes room when it goes on with larger bodies', () => {
    const { snapshot } = begun();
    const grown = run(busy, { from: snapshot, params: { radius: 0.55 } });
    expect(closest(places(snapshot))).toBeLessThan(0.9);
    expect(closest(places(grown.snapshot))).toBeGreaterThan(1.0999);
  });
});

test('a steered body takes its radius from the declaration', () => {
  const radii = [];
  const look = () => void radii.push(steered().radius);
  start({
    solids,
    setup: (world) => world.populate(ball, 2, (i) => ({ size: 1 + i })),
    stages: [ball.does(({ act }) => act(drive(pointMass({ maxSpeed: 1, maxForce: 1 }), look)))],
  }).step();
  expect(radii).toEqual([1, 2]);
});

test('only a program that declares a solid kind bundles the code for one', () => {
  const bundles = (names) => {
    const contents = `export { ${names} } from 'pincer'; export { drive, navigate } from 'pincer/steering';`;
    const options = {
      stdin: { contents, resolveDir: '.' },
      bundle: true,
      write: false,
      format: 'esm',
    };
    return /SolidLocator|Slider|Placer|SolidBodies/.test(buildSync(options).outputFiles[0].text);
  };
  expect([bundles('model, run'), bundles('model, run, solid')]).toEqual([false, true]);
});

const one = (more) => () =>
  start({ solids, setup: (world) => world.spawn(ball), stages: [], ...more }).step();
const doing = (go, more) => one({ stages: [ball.does(({ act }) => act(go))], ...more });
const rays = { raycast: () => undefined, route: () => undefined };

test.each([
  [() => solid(ball), /needs the radius of a "ball"/],
  [() => solid('ball', { radius: 1 }), /Expected a kind/],
  [() => solid(ball, { radius: 0 }), /radius of solid "ball" must be/],
  [() => solid(ball, { radius: 'sise' }), /numeric field.*"size"/],
  [
    () => solid(kind('bird', { position: vec3() }), { radius: 1 }),
    /needs the field position: vec2/,
  ],
  [one({ solids: solids[0] }), /"solids" is a list/],
  [one({ solids: [ball] }), /"solids" is a list/],
  [one({ solids: [solids[0], solids[0]] }), /"ball" is in solids twice/],
  [one({ space: grid({ size: [5, 5] }) }), /flat continuous.*exclusive: true/],
  [one({ space: continuous({ dimensions: 3 }) }), /not a 3D one/],
  [one({ space: continuous({ terrain: rays }) }), /terrain made with obstacles\(\)/],
  [one({ space: continuous({ size: [3, 3], wrap: true }) }), /at least 8 radii across/],
  [one({ space: continuous({ size: [9, 0.9] }) }), /no room/],
  [doing((self) => (self.size = -1)), /radius of solid "ball" must be/],
  [doing((self) => self.moveBy(at(NaN, 0))), /finite numbers/],
  [doing((self) => self.moveBy(at(1e12, 0))), /use teleport/],
  [doing(drive(pedestrian(), seek(at(1, 1)))), /step of at most 0.1 s, not 1/],
  [doing(drive(pedestrian(), seek(at(1, 1))), { solids: [] }), /"ball" must be solid/],
])('misuse %# is refused', (attempt, message) => {
  expect(attempt).toThrow(message);
});
