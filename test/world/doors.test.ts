import fc from 'fast-check';
import {
  checkpoint,
  continuous,
  grid,
  kind,
  level,
  loadGame,
  model,
  obstacles,
  resume,
  saveGame,
} from 'pincer';
import { run, Snapshot, solid, vec2 } from 'pincer';
import { fork } from 'pincer/checkpoint';
import { drive, navigate, pointMass } from 'pincer/steering';
import { describe, expect, test, vi } from 'vitest';

const at = (x, y) => ({ x, y });
const walker = kind('walker', { position: vec2(), velocity: vec2() });
const ROOMS = `
  ###########
  #A...#....#
  #....G...B#
  #....#....#
  ###########`;
const rooms = () => level(ROOMS, { legend: { AB: 'floor', G: { door: 'gate' } } });

/** A run whose nth tick makes the nth change. */
function changing(space, changes, stages = [], setup = () => {}) {
  const change = (world) => void changes[world.tick - 1]?.(world);
  return run(model('keep', { space, setup, stages: [change, ...stages] }));
}

describe.each([
  ['a grid', grid, (keep, mark) => keep.cellsOf(mark)[0]],
  ['a continuous space', continuous, (keep, mark) => keep.centresOf(mark)[0]],
])('a level on %s', (_, makeSpace, placeOf) => {
  test('has its doors in each snapshot, for sight and routes', () => {
    const keep = rooms();
    const space = makeSpace({ size: keep.size, terrain: keep });
    const [from, to] = [placeOf(keep, 'B'), { ...placeOf(keep, 'B'), x: placeOf(keep, 'A').x }];
    const seen = [];
    const earlier = [];
    const look = (world) => {
      seen.push(world.at(from).sees(to));
      // An old snapshot keeps its own doors, even when it is asked during a tick.
      earlier.push(first.at(from).sees(to));
    };
    const running = changing(space, [() => keep.open('gate'), () => keep.close('gate')], [look]);
    const first = running.snapshot;
    const snapshots = [first, running.step(), running.step()];
    expect([seen, earlier]).toEqual([
      [true, false],
      [false, false],
    ]);
    expect(snapshots.map((one) => one.at(from).routeTo(to)?.at(-1))).toEqual([
      undefined,
      to,
      undefined,
    ]);
    expect(snapshots.map((one) => one.get(keep).isOpen('gate'))).toEqual([false, true, false]);
    const copy = Snapshot.fromData(space, structuredClone(snapshots[1].toData()));
    expect(copy.at(from).sees(to)).toBe(true);
    expect(space.terrain.initial.route(from, to)).toBeUndefined();
  });

  test('can be dug through and built on', () => {
    const keep = rooms();
    const [a, b] = [placeOf(keep, 'A'), placeOf(keep, 'B')];
    const hole = { ...a, x: a.x + 4 };
    const post = { centre: hole, radius: 0.6 };
    const running = changing(makeSpace({ size: keep.size, terrain: keep }), [
      () => keep.set(hole, 4),
      () => keep.add(post),
      () => keep.remove(keep.near(hole, 0)[0].shape),
      () => keep.set(hole, 'wall'),
    ]);
    const after = Array.from({ length: 4 }, () => running.step());
    expect(after.map((one) => !!one.at(a).routeTo(b))).toEqual([true, false, true, false]);
    expect(after.map((one) => one.get(keep).costAt(hole))).toEqual([4, 4, 4, Infinity]);
  });
});

describe('outside a tick', () => {
  function locked(more = () => ({})) {
    const keep = rooms();
    const space = grid({ size: keep.size, terrain: keep });
    const commands = { unlock: () => keep.open('gate') };
    const keeping = model('keep', {}, () => ({ space, stages: [], commands, ...more(keep) }));
    const unlock = (running) => (running.send('unlock'), running.step());
    return { keep, space, keeping, unlock };
  }

  test("a terrain answers, and is its snapshots', until a run changes it", () => {
    const { keep, space, keeping, unlock } = locked();
    const running = run(keeping);
    const first = running.snapshot;
    expect([keep.isOpen('gate'), first.space === space]).toEqual([false, true]);
    unlock(running);
    expect(() => keep.isOpen('gate')).toThrow(/snapshot\.get/);
    expect(() => space.route(at(1, 1), at(9, 1))).toThrow(/snapshot\.get/);
    const forms = [keep.initial, first.space.terrain, running.snapshot.space.terrain];
    expect(forms.map((form) => form.isOpen('gate'))).toEqual([false, false, true]);
  });

  test.each([
    ['metrics', (keep) => ({ metrics: { open: () => +keep.isOpen('gate') } })],
    ['until', (keep) => ({ until: () => keep.isOpen('gate') })],
  ])('%s gets no stale answer', (_, more) => {
    const { keeping, unlock } = locked(more);
    const running = run(keeping);
    expect(() => [unlock(running), running.metrics]).toThrow(/snapshot\.get/);
  });

  test('a game that is only loaded gives no stale answer', () => {
    const [saving, loading] = [locked(), locked()];
    const game = loadGame(saving.keeping, null);
    saving.unlock(game.run);
    loadGame(loading.keeping, saveGame(game));
    expect(() => loading.keep.isOpen('gate')).toThrow(/snapshot\.get/);
  });

  test("a model's function sees the beginning, in every run", () => {
    const seen = [];
    const { keeping, unlock } = locked((keep) => void seen.push(keep.isOpen('gate')));
    unlock(run(keeping));
    unlock(run(keeping));
    expect(seen).toEqual([false, false]);
  });
});

test("a model's own obstacles can be removed and put back, and other runs keep theirs", () => {
  const wall = { from: at(5, 0), to: at(5, 10) };
  const terrain = obstacles([wall], {
    doors: { hatch: { centre: at(2, 8), radius: 1, open: true } },
  });
  const space = continuous({ size: [10, 10], terrain });
  const one = changing(space, [() => terrain.remove(wall), () => terrain.add(wall)]);
  const other = changing(space, [() => terrain.close('hatch')]);
  const counts = [one, other, one].map((running) => running.step().space.terrain.shapes.length);
  expect(counts).toEqual([0, 2, 1]);
});

test('in a simultaneous stage, a door opens for all from the next stage on', () => {
  const keep = rooms();
  const seen = [];
  const push = walker.does(
    ({ act }) =>
      act(() => {
        keep.open('gate');
        seen.push(keep.isOpen('gate'));
      }),
    { activation: 'simultaneous' },
  );
  const check = () => void seen.push(keep.isOpen('gate'));
  const setup = (world) => world.populate(walker, 2);
  changing(grid({ size: keep.size, terrain: keep }), [], [push, check], setup).step();
  expect(seen).toEqual([false, false, true]);
});

test('moveToward crosses a level by the route that it began, round the mud', () => {
  const field = level(['.........', '...~~~...', 'A..~~~..B', '...~~~...', '...~~~...'], {
    legend: { AB: 'floor', '~': 5 },
  });
  const [[position], [goal]] = [field.centresOf('A'), field.centresOf('B')];
  const space = continuous({ size: field.size, terrain: field });
  const costs = [];
  const walk = walker.does(({ act }) =>
    act((self) => {
      if (!self.moveToward(goal, 0.1)) costs.push(field.costAt(self));
    }),
  );
  changing(space, [], [walk], (world) => world.spawn(walker, { position })).step(200);
  const length = space
    .route(position, goal)
    .reduce((sum, to, i, route) => sum + space.distance(route[i - 1] ?? position, to), 0);
  expect(costs).toEqual(Array(Math.floor(length * 10)).fill(1));
});

describe.each([
  ['a level', (blocked) => level(['.........', blocked ? '.....#...' : '.........', '.........'])],
  [
    'obstacles',
    (blocked) =>
      obstacles(blocked ? [{ centre: at(5.5, 1.5), radius: 0.5 }] : [], { keepRoutes: true }),
  ],
])('a route that is kept through %s', (_, make) => {
  const goal = at(8.5, 1.5);
  const walk = walker.does(({ act }) => act((self) => self.moveToward(goal, 0.25)));
  const setup = (world) => world.spawn(walker, { position: at(0.5, 1.5) });
  const hall = (blocked) =>
    model('hall', {
      space: continuous({ size: [9, 3], terrain: make(blocked) }),
      setup,
      stages: [walk],
    });

  test('is planned once', () => {
    const running = run(hall(true));
    const route = vi.spyOn(running.snapshot.space.terrain, 'route');
    expect(running.step(40).all(walker)[0].position).toEqual(goal);
    expect(route).toHaveBeenCalledOnce();
  });

  test('does not lead through a wall that a patch has built', () => {
    const game = loadGame(hall(false), null);
    game.run.step(3);
    const patched = loadGame(hall(true), saveGame(game)).run;
    const places = Array.from({ length: 40 }, () => patched.step().all(walker)[0].position);
    expect(places.filter((place) => patched.snapshot.space.terrain.contains(place))).toEqual([]);
    expect(places.at(-1)).toEqual(goal);
  });
});

test('a solid body does not plan through a gap at the edge that is too narrow for it', () => {
  const terrain = obstacles([{ from: at(5, 0.8), to: at(5, 7) }]);
  const walk = walker.does(({ act }) => act((self) => self.moveToward(at(8, 1), 0.2)));
  const setup = (world) => world.spawn(walker, { position: at(2, 1) });
  const space = continuous({ size: [10, 10], terrain });
  const solids = [solid(walker, { radius: 0.5 })];
  const end = run(model('gap', { space, solids, setup, stages: [walk] })).step(100);
  expect(end.all(walker)[0].position).toEqual(at(expect.closeTo(8), expect.closeTo(1)));
});

describe('no cache changes an answer', () => {
  const rowsOf = (tiles) =>
    fc.array(fc.noBias(fc.constantFrom(...tiles)), { minLength: 196, maxLength: 196 });
  const body = pointMass({ maxSpeed: 3, maxForce: 20, radius: 0.3 });
  const WAYS = {
    grid: (goal) => (self) => self.moveToward(goal(self)),
    continuous: (goal) => (self) => self.moveToward(goal(self), 0.4),
    steering: (goal) => drive(body, navigate(goal)),
  };

  /** Each is made anew, so that it shares no cache with another. */
  function busyKeep(cells, way) {
    const rows = cells.join('').match(/.{14}/g);
    const keep = level(rows, { legend: { '~': 3 } });
    const space = (way === 'grid' ? grid : continuous)({ size: keep.size, terrain: keep });
    const floor = keep[way === 'grid' ? 'cellsOf' : 'centresOf']('.');
    const goal = (self) => floor[(self.id % 3) * 20];
    const meddle = ({ random }) => {
      if (!random.chance(0.3)) return;
      const [door, place] = [keep.doors[random.int(keep.doors.length)], random.pick(floor)];
      if (random.chance(0.7)) keep[door.open ? 'close' : 'open'](door);
      else if (random.chance(0.6)) keep.set(place, random.pick(['wall', 'floor']));
      else keep.add({ centre: place, radius: 0.3 });
    };
    const setup = (world) => world.populate(walker, 40);
    const walk = walker.does(({ act }) => act(WAYS[way](goal)));
    return model('keep', { space, step: 0.1, setup, stages: [meddle, walk] });
  }

  test.each(Object.keys(WAYS))(
    'a %s run that is resumed, forked or loaded is the unbroken one',
    (way) =>
      fc.assert(
        fc.property(
          fc.oneof(rowsOf('........#+'), rowsOf('.......~#+')),
          fc.integer({ min: 2, max: 12 }),
          (cells, tick) => {
            const game = loadGame(busyKeep(cells, way), null, { seed: tick });
            game.run.step(tick);
            const [saved, text] = [checkpoint(game.run), saveGame(game)];
            const { hash } = game.run.step(8);
            const others = [
              resume(busyKeep(cells, way), JSON.parse(JSON.stringify(saved))),
              fork(busyKeep(cells, way), saved, { at: tick }),
              loadGame(busyKeep(cells, way), text).run,
            ];
            expect(others.map((running) => running.step(8).hash)).toEqual([hash, hash, hash]);
          },
        ),
        { seed: 11, numRuns: 5 },
      ),
  );

  const spot = fc
    .noBias(fc.record({ x: fc.nat(20), y: fc.nat(20) }))
    .map(({ x, y }) => at(5 * x, 5 * y));
  const shape = fc.oneof(
    spot.map((centre) => ({ centre, radius: 5 })),
    spot.map((from) => ({ from, to: at(from.x + 25, from.y) })),
    spot.map(({ x, y }) => ({
      points: [at(x, y), at(x + 5, y), at(x + 5, y + 20), at(x, y + 20)],
    })),
  );

  test('a route over the mesh is as short as with every leg tried, and a flow field gives the same one', () =>
    fc.assert(
      fc.property(
        fc.array(shape, { minLength: 14, maxLength: 22 }),
        fc.constantFrom(0, 1),
        fc.array(spot, { minLength: 13, maxLength: 13 }),
        (shapes, clearance, [goal, ...starts]) => {
          const [a, b, ...fixed] = shapes;
          const make = (size) =>
            continuous({ size, terrain: obstacles(fixed, { clearance, doors: { a, b } }) });
          // No mesh serves three dimensions, where these shapes span the depth.
          const [deep, used] = [make([100, 100, 1]), make([100, 100])];
          const lengthOf = (from, route = []) =>
            route.reduce(
              (sum, to, i) => sum + used.distance(at(to.x, to.y), route[i - 1] ?? from),
              0,
            );
          const first = starts.map((from) => used.route(from, goal));
          for (let round = 0; round < 12; round++)
            for (const from of starts) used.route(from, goal);
          starts.forEach((from, i) => {
            expect(used.route(from, goal)).toEqual(first[i]);
            const slow = deep.route({ ...from, z: 0.5 }, { ...goal, z: 0.5 });
            expect(lengthOf(from, first[i])).toBeCloseTo(lengthOf(from, slow), 7);
          });
        },
      ),
      { seed: 5, numRuns: 20 },
    ));
});

test.each([
  [() => level(['##', '#']), /Row 2 of the level has 1 cells/],
  [() => level(['#x']), /Column 2 of row 1 has "x", which is not in the legend/],
  [() => level(['#'], { legend: { x: 'wal' } }), /Did you mean "wall"/],
  [() => level(['#'], { legend: { x: 0 } }), /The cost of "x" in the legend/],
  [() => level([]), /no cells/],
  [() => level(['.'.repeat(20_000)]), /the limits are/],
  [() => grid({ size: [9, 9], terrain: rooms() }), /The level is 11 × 5, and the space is 9 × 9/],
  [() => grid({ size: [11, 5], origin: [2, 0], terrain: rooms() }), /the same { origin }/],
  [() => level('  ##\n   ##'), /indent them alike/],
  [() => rooms().isOpen('gait'), /Did you mean "gate"/],
  [() => rooms().cellsOf('Z'), /no mark "Z"/],
  [() => rooms().open('gate'), /only inside a running model/],
  [
    () => changing(continuous({ size: [9, 9] }), [() => rooms().open('gate')]).step(),
    /does not have/,
  ],
])('a mistake is explained: %#', (mistake, message) => expect(mistake).toThrow(message));
