import { loadGame, run, saveGame, vec } from 'pincer';
import stealth, { clock, guard, museum, thief } from 'pincer/examples/stealth';
import { teamsIn } from 'pincer/strategy';
import { beforeAll, describe, expect, test } from 'vitest';

const STYLES = ['runner', 'sneak', 'trickster'];
const gap = (a, b) => vec.length(vec.subtract(a, b));
const doors = museum.doors.map(({ position }) => position);
const heard = ({ events }, cause) =>
  events
    .filter(({ type, data }) => type === 'sound' && data.cause === cause)
    .map(({ data }) => data);

/** Every snapshot of a game. */
function play(seed, params) {
  const running = run(stealth, { seed, params });
  const worlds = [running.snapshot];
  while (!running.done) worlds.push(running.step());
  return { worlds, ...params, ...running.metrics };
}

describe('in games against the scripted thieves', () => {
  let games, changes;
  beforeAll(() => {
    games = STYLES.flatMap((player) => [1, 2, 3, 4].map((seed) => play(seed, { player })));
    // Each time that a guard takes up something else.
    changes = games.flatMap(({ worlds }) =>
      worlds.slice(1).flatMap((world, i) =>
        world.all(guard).flatMap((one) => {
          const from = worlds[i].find(guard, one.id).doing;
          return from === one.doing ? [] : [{ ...one, from, world, worlds }];
        }),
      ),
    );
  }, 120_000);
  const into = (doing) => changes.filter((change) => change.doing === doing);

  test('both sides win some', () => {
    expect(games.some(({ caught }) => caught)).toBe(true);
    expect(games.some(({ escaped, gems }) => escaped && gems >= 4)).toBe(true);
  });

  test('a guard leaves its duty for a sound only within earshot, and hears through walls', () => {
    const roused = into('investigate').filter(({ from }) => from === 'duty');
    const cause = ({ world, position }, name) =>
      heard(world, name).find(({ at, range }) => gap(at, position) <= range + 0.3);
    for (const one of roused)
      expect(['footsteps', 'chime', 'shout'].some((name) => cause(one, name))).toBe(true);
    for (const name of ['footsteps', 'chime'])
      expect(
        roused.some((one) => cause(one, name) && !one.world.at(one).sees(cause(one, name).at)),
      ).toBe(true);
  });

  test('a chase starts only after a sight of the thief', () => {
    expect(into('chase').length).toBeGreaterThan(10);
    for (const { id, world, worlds } of into('chase')) {
      // The guard reacts after 6 ticks, to the doors of the tick before or of that one.
      const [before, then] = [worlds[world.tick - 7], worlds[world.tick - 6]];
      const [eye, { position }] = [before.find(guard, id).position, then.all(thief)[0]];
      expect([before, then].some((when) => when.at(eye).sees(position))).toBe(true);
    }
  });

  test('a shout sends guards to block doors, each to its own', () => {
    expect(into('flank').length).toBeGreaterThan(10);
    for (const { goal, world } of into('flank')) {
      expect(heard(world, 'shout')).not.toEqual([]);
      expect(doors).toContainEqual(goal);
      expect(
        world.all(guard).filter((one) => one.doing === 'flank' && gap(one.goal, goal) === 0),
      ).toHaveLength(1);
    }
  });

  test('a guard searches where the trail ends, and gives up only after seven quiet seconds', () => {
    const gaveUp = into('duty').filter(({ from }) => from === 'search');
    expect(gaveUp.length).toBeGreaterThan(5);
    for (const { id, world, worlds } of gaveUp) {
      const since = worlds.slice(world.tick - 139, world.tick).map((then) => then.find(guard, id));
      expect(since.filter(({ doing }) => doing === 'duty')).toEqual([]);
    }
  });

  test('nobody overlaps, enters a wall or sticks in a door', () => {
    let [closest, inWalls, stuck, passages] = [Infinity, 0, 0, 0];
    for (const { worlds } of games)
      for (const world of worlds) {
        const bodies = [...world.all(guard), ...world.all(thief)];
        for (const [i, { id, position, doing }] of bodies.entries()) {
          for (const other of bodies.slice(0, i))
            closest = Math.min(closest, gap(position, other.position));
          inWalls += world.space.terrain.near(position, 0.29).length;
          if (!doors.some((door) => gap(door, position) < 1)) continue;
          passages++;
          if (world.tick % 10 > 0 || world.tick < 60) continue;
          const lately = worlds
            .slice(world.tick - 60, world.tick)
            .map((then) => then.find(doing ? guard : thief, id));
          const isHeld = (then) =>
            gap(then.position, position) < 0.3 &&
            gap(then.goal, position) > 1 &&
            then.doing !== 'rest' &&
            then.gait !== 'wait';
          stuck += +lately.every(isHeld);
        }
      }
    expect(closest).toBeGreaterThan(0.59);
    expect(passages).toBeGreaterThan(1000);
    expect({ inWalls, stuck }).toEqual({ inWalls: 0, stuck: 0 });
  });

  test('the squad names the style, and changes its strategy', () => {
    const squads = games.map(({ worlds }) => teamsIn(worlds.at(-1)).squad);
    const named = squads.filter(({ rivals }, i) => rivals.thief.belief[games[i].player] > 0.5);
    expect(named.length).toBeGreaterThanOrEqual(6);
    expect(new Set(squads.map(({ strategy }) => strategy)).size).toBeGreaterThan(1);
  });
});

test('watchmen walk the whole round, through doors that shut behind them', () => {
  const running = run(stealth, { seed: 1, params: { player: 'human', squad: 'patrol' } });
  const [stops, swings] = [new Set(), new Map()];
  while (!running.done) {
    const world = running.step();
    for (const { stop, doing } of world.all(guard)) if (doing === 'duty') stops.add(stop);
    for (const { name, open } of world.space.terrain.doors)
      if (open || swings.has(name)) swings.set(name, open);
  }
  expect(stops.size).toBe(8);
  expect([...swings.values()]).toContain(false);
});

describe('a person', () => {
  const start = () => run(stealth, { seed: 3, params: { player: 'human', squad: 'hold' } });
  /** Holds each direction for some ticks, and gives the sounds that were made. */
  function press(running, strength, keys) {
    const sounds = [];
    for (const [x, y, ticks] of keys) {
      running.send('steer', vec.normalize({ x, y }, strength));
      for (let i = 0; i < ticks; i++) sounds.push(...heard(running.step(), 'footsteps'));
    }
    return sounds;
  }
  const TO_THE_GEM = [
    [1, 0, 30],
    [0, 1, 65],
    [-1, 0, 8],
    [0, 0, 35],
  ];

  test('creeps through a door unheard, and takes a gem by standing at it', () => {
    const running = start();
    expect(press(running, 0.5, TO_THE_GEM)).toEqual([]);
    expect(running.metrics.gems).toBe(1);
    expect(press(running, 1, [[1, 0, 10]])).not.toEqual([]);
  });

  test('winds a clock, which chimes four seconds later', () => {
    const running = start();
    press(running, 0.5, [
      [1, 0, 30],
      [0, 1, 42],
    ]);
    running.send('steer', { x: -0.5, y: 0 });
    while (running.step().count(clock, { state: 'ticking' }) === 0);
    expect(heard(running.step(80), 'chime')).toHaveLength(1);
  });

  test('leaves no trace in the guards or the squad while unseen and unheard', () => {
    const [idle, busy] = [start(), start()];
    press(busy, 0.5, TO_THE_GEM);
    idle.step(busy.snapshot.tick);
    const known = ({ snapshot }) => [
      snapshot.all(guard).map(({ doing, goal }) => [doing, goal]),
      teamsIn(snapshot).squad,
    ];
    expect(known(busy)).toEqual(known(idle));
  });
});

test.each(STYLES)(
  "a %s's game, saved and loaded every three seconds, ends as the unbroken one",
  (player) => {
    const unbroken = run(stealth, { seed: 2, params: { player } }).finish().snapshot;
    let game = loadGame(stealth, null, { seed: 2, params: { player } });
    let last;
    do {
      last = game.advance(0.05).snapshot;
      if (last.tick % 60 === 0 && last.tick < unbroken.tick)
        game = loadGame(stealth, saveGame(game));
    } while (last.tick < unbroken.tick);
    expect(last.hash).toBe(unbroken.hash);
  },
);
