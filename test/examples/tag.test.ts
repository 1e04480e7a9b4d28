import { checkpoint, resume, run, vec } from 'pincer';
import { activations } from 'pincer/dynamical';
import tag, { affinities, BASE_LIMIT, BASES, hunt, mind, player, USER } from 'pincer/examples/tag';
import { describe, expect, it } from 'vitest';

const COGNITIVE = 1;
const [IT, OTHER_IT] = [3, 4];

/** When the cognitive player first entered each mode. The rest stand still, so it is tagged once. */
function entries(seed, params, intentions = {}) {
  const edit = (world) => {
    for (const each of world.all(player)) if (each.id !== COGNITIVE) each.speed = 0;
    mind.set(world.find(player, COGNITIVE), intentions);
  };
  const game = run(tag, { seed, params: { cognitivePlayers: 1, seconds: 90, ...params }, edit });
  const times = { readyToTag: 0 };
  activations(game, COGNITIVE, 'mind').subscribe(({ switches }) => {
    for (const { to, time } of switches) times[to] ??= time;
  });
  game.finish();
  return times;
}

/** A game in which nobody moves but those in `placed`, who get these fields. */
const staged = (placed, params = {}, more = () => {}) =>
  run(tag, {
    seed: 1,
    params,
    edit(world) {
      for (const each of world.all(player)) {
        const parked = { position: { x: 28, y: 10 + 1.5 * each.id }, speed: 0, stillUntil: 0 };
        Object.assign(each, parked, placed[each.id]);
      }
      more(world);
    },
  });

describe("the paper's demonstrations", () => {
  it.each([1, 2, 3])('tasks follow the initial intentions (seed %s)', (seed) => {
    const order = (times) => Object.keys(times).filter((mode) => mode !== 'chase');
    expect(order(entries(seed, { mittenDrop: 20 }))).toEqual([
      'readyToTag',
      'runBases',
      'protect',
      'getMitten',
    ]);
    const swap = { iRun: 0, iProtect: 7 };
    expect(order(entries(seed, {}, swap)).slice(0, 3)).toEqual([
      'readyToTag',
      'protect',
      'runBases',
    ]);
  });

  it.each([1, 2, 3])('a later drop brings protect earlier, and not runBases (seed %s)', (seed) => {
    const [early, middle, late] = [1, 10, 20].map((mittenDrop) => entries(seed, { mittenDrop }));
    expect(early.runBases).toBeGreaterThan(2);
    expect([middle.runBases, late.runBases]).toEqual([early.runBases, early.runBases]);
    expect(middle.protect).toBeLessThan(early.protect - 0.2);
    expect(late.protect).toBeLessThan(middle.protect - 0.2);
  });

  // One game of each. bench/suites/tag.js averages many.
  it('learns to be It for longer, and to keep up its bases', () => {
    const [control, speed, both] = ['none', 'speed', 'speed-and-bases'].map((learning) => {
      const params = { learning, ...(learning === 'none' && { training: 100, seconds: 2000 }) };
      return run(tag, { seed: 'test', params }).finish().metrics;
    });
    expect(control.meanSecondsAsIt).toBeLessThan(12);
    for (const { meanSecondsAsIt } of [speed, both]) expect(meanSecondsAsIt).toBeGreaterThan(18);
    expect(speed.meanBasesPerRun / control.meanBasesPerRun).toBeLessThan(0.7);
    expect(Math.abs(both.meanBasesPerRun / control.meanBasesPerRun - 1)).toBeLessThan(0.25);
  });
});

describe('the rules', () => {
  it('keeps two players It, and tags nobody who is safe', () => {
    const game = run(tag, { seed: 2, params: { seconds: 300 } });
    let tags = 0;
    for (let before = game.snapshot; !game.done; before = game.snapshot) {
      const now = game.step();
      expect(now.count(player, { it: true })).toBe(2);
      for (const { data } of now.events.filter(({ type }) => type === 'tag')) {
        const { onBase, safeUntil } = now.find(player, data.caught);
        expect(onBase === 0 || onBase > BASE_LIMIT).toBe(true);
        expect(now.time).toBeGreaterThanOrEqual(safeUntil);
        expect(before.find(player, data.by).it).toBe(true);
        tags++;
      }
    }
    expect(tags).toBeGreaterThan(20);
  });

  it('protects a player on a base until the time limit', () => {
    const game = staged({
      [USER]: { position: BASES[0] },
      [IT]: { position: vec.add(BASES[0], { x: 1, y: 0 }) },
    });
    expect(game.step(29).find(player, USER).it).toBe(false);
    expect(game.step(3).find(player, USER).it).toBe(true);
  });

  it("joins the other It's chase of the user, and otherwise goes for the nearest", () => {
    const after = (iUser) =>
      staged(
        { [IT]: { position: { x: 12, y: 12 } }, [OTHER_IT]: { position: { x: 15, y: 18 } } },
        {},
        (world) => hunt.set(world.find(player, IT), { iUser }),
      )
        .step(20)
        .find(player, OTHER_IT).task;
    expect([after(10), after(0)]).toEqual(['chaseUser', 'chaseAgent']);
  });

  it('gets bored of a chase, and takes up the other', () => {
    const game = staged({ [IT]: { position: { x: 12, y: 12 } }, [OTHER_IT]: { it: false } });
    const tasks = Array.from({ length: 300 }, () => game.step().find(player, IT).task);
    const changes = tasks.filter((task, i) => task !== tasks[i - 1]);
    expect(changes.slice(0, 3)).toEqual(['chaseAgent', 'chaseUser', 'chaseAgent']);
  });

  it.each([
    [6, 7],
    [7, 6],
  ])('protects friend %s, and tags adversary %s', (friend, adversary) => {
    const placed = (fields) => ({
      [COGNITIVE]: { position: { x: 15, y: 15 }, speed: 4, ...fields },
      6: { position: { x: 10, y: 15 } },
      7: { position: { x: 20, y: 15 } },
    });
    const feelings = (intentions) => (world) => {
      const self = world.find(player, COGNITIVE);
      affinities.set(
        self,
        world.all(player).map(({ id }) => (id === friend) - (id === adversary)),
      );
      mind.set(self, intentions);
    };
    const calm = staged(placed(), {}, feelings({ iProtect: 10, iReady: 0, iRun: 0 })).step(50);
    const { position } = calm.find(player, COGNITIVE);
    expect(calm.space.distance(position, calm.find(player, friend).position)).toBeLessThan(2);
    const eager = staged(placed({ it: true, task: 'readyToTag' }), {}, feelings({})).step(40);
    expect(eager.find(player, adversary).it).toBe(true);
  });
});

describe('commands', () => {
  it('steer the user, who is stunned by an obstacle', () => {
    const game = staged({ [USER]: { position: { x: 10, y: 15 }, speed: 3 } }, { user: 'human' });
    const log = [];
    game.event$.subscribe(({ type }) => log.push(type));
    game.refusal$.subscribe(({ reason }) => log.push(reason));
    const x = (ticks) => game.step(ticks).find(player, USER).position.x;
    game.send('steer', { x: 'left' });
    game.send('steer', { x: 5, y: 0 });
    expect(x(30)).toBeCloseTo(13, 9);
    game.send('steer', { x: 0, y: 0 });
    expect(x(30)).toBeCloseTo(13, 9);
    game.send('steer', { x: -1, y: 0 });
    expect(x(60)).toBeCloseTo(8.2, 9);
    expect(x(40)).toBeCloseTo(8.2, 9);
    expect(log).toEqual([expect.stringMatching(/takes a direction/), 'penalty']);
  });

  it('train in mid-game, and the game resumes exactly', () => {
    const game = run(tag, { seed: 4 });
    game.step(1000);
    expect(game.snapshot.find(player, COGNITIVE).speed).toBe(4);
    game.send('train', {
      measure: 'secondsAsIt',
      target: 30,
      coefficient: 'speed',
      effect: 'lowers',
    });
    game.step(1000);
    const saved = checkpoint(game);
    expect(saved.replay).toBe(false);
    expect(game.step(2000).find(player, COGNITIVE).speed).toBeLessThan(3.5);
    expect(resume(tag, saved).step(2000).hash).toBe(game.snapshot.hash);
  });
});
