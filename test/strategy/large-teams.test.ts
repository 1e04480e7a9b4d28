import fc from 'fast-check';
import { checkpoint, kind, model, oneOf, Random, resume, run } from 'pincer';
import {
  bayesFilter,
  discover,
  follow,
  graphMatcher,
  inferStrategy,
  learnLibrary,
  libraryOf,
} from 'pincer/strategy';
import { loadBeliefs, loadLibrary, report, saveBeliefs, saveLibrary, team } from 'pincer/strategy';
import { pipe } from 'rxjs';
import { expect, test } from 'vitest';
import { bruteForce } from './inference/brute-force.js';

const MID = { runner: 0.8, anchor: 0.3 };
const table = (mid) => ({ home: { home: 1 - mid, mid }, mid: { home: 1 - mid, mid } });
const policies = { runner: table(MID.runner), anchor: table(MID.anchor) };
const shares = (runner) => ({ shares: { runner, anchor: 1 - runner } });
const lists = { rush: ['runner', 'runner', 'anchor'], hold: ['anchor', 'anchor', 'runner'] };

/** Frames of agents 0, 1, … who follow `lineup`. */
const framesOf = (random, lineup, ticks, first = 0) =>
  Array.from({ length: ticks }, (_, tick) => ({
    tick: first + tick,
    sightings: lineup.map((policy, agent) => ({
      agent,
      state: random.chance(MID[policy]) ? 'mid' : 'home',
    })),
  }));
const crowd = (size, runners) =>
  Array.from({ length: size }, (_, i) => (i < runners * size ? 'runner' : 'anchor'));
const believe = (matcher, frames) => matcher.belief(frames.reduce(matcher.step, matcher.initial));
const chanceOf = (policy, state) => policies[policy].home[state];

const player = kind('player', { team: oneOf('red', 'blue'), post: 'home', size: 0 });
const going = (mid) => (self) => (self.random.chance(mid) ? 'mid' : 'home');
const playing = (strategies) =>
  player.does(({ decide, act }) =>
    pipe(
      decide(follow(strategies, { runner: going(MID.runner), anchor: going(MID.anchor) })),
      act((self, post) => (self.post = post)),
    ),
  );
const drill = (red, size) =>
  model('drill', {
    setup: (world) => world.populate(player, size, (i) => ({ size: -i })),
    stages: [red, playing(red)],
    commands: {
      cull: (world) => world.all(player).forEach((one) => one.id % 3 === 0 && one.die()),
    },
  });
const runnersIn = (view) => view.policies.filter((policy) => policy === 'runner').length;

test('roles repeat in a team that is larger than its lists, also if that shows late', () => {
  const library = { policies, strategies: lists, switchProbability: 0.05, unknown: 0 };
  // Until the team's size shows, the times of its switches are weighed for a team of three.
  for (const [size, late, digits] of [
    [4, 0, 10],
    [5, 0, 10],
    [4, 2, 2],
  ]) {
    const repeat = (roles) => Array.from({ length: size }, (_, i) => roles[i % 3]);
    const frames = framesOf(new Random(size), repeat(lists.rush), 6);
    for (const early of frames.slice(0, late)) early.sightings.length = 3;
    const strategies = { rush: repeat(lists.rush), hold: repeat(lists.hold) };
    const exact = bruteForce({ ...library, strategies }, frames);
    const found = believe(bayesFilter(library), frames);
    expect(found.belief.rush).toBeCloseTo(exact.strategy('rush'), digits);
    expect(found.policies[3].runner).toBeCloseTo(exact.policy(3, 'runner'), digits);
  }
});

test("a team's own strategies serve as a library's, whatever their lengths", () => {
  const red = team('red', { members: player, strategies: { all: ['runner'], ...lists } });
  const frames = framesOf(new Random(1), crowd(3, 1), 40);
  const found = believe(bayesFilter({ policies, strategies: red.strategies }), frames);
  expect(found.best).toBe('all');
  const bare = { policies, strategies: { all: ['runner'], ...lists } };
  expect(believe(bayesFilter(bare), frames)).toEqual(found);
});

test('a library that is learned from teams of several sizes tells them apart by size', () => {
  const random = new Random(5);
  const rows = Object.entries({ solo: 1, pack: 3 }).flatMap(([strategy, size]) =>
    framesOf(random, crowd(size, 1), 20).flatMap(({ tick, sightings }) =>
      sightings.map((seen) => ({ ...seen, tick, match: strategy, strategy, policy: 'runner' })),
    ),
  );
  const filter = bayesFilter(loadLibrary(saveLibrary(learnLibrary(rows))));
  expect(believe(filter, framesOf(random, crowd(3, 1), 5)).belief.solo).toBe(0);
});

test.each([lists, { few: shares(0.3) }])('two teams in one frame are refused: %#', (strategies) => {
  const [{ sightings }] = framesOf(new Random(1), crowd(6, 0.5), 1);
  const mixed = sightings.map((seen, i) => ({ ...seen, team: i < 3 ? 'red' : 'green' }));
  const filter = bayesFilter({ policies, strategies });
  expect(() => believe(filter, [{ tick: 0, sightings: mixed }])).toThrow(/"red" and "green"/);
});

test("a team that takes another team's members for its rival's is told so", () => {
  const watch = (sightingsOf) => {
    const inference = { red: inferStrategy({ policies, strategies: lists }) };
    const blue = team('blue', { members: player, strategies: lists, inference });
    const game = model('game', {
      setup: (world) => world.populate(player, 8, (i) => ({ team: i < 4 ? 'blue' : 'red' })),
      stages: [
        (world) => world.tick === 3 && world.find(7).die(),
        team('red', { members: player, strategies: lists }),
        blue,
        player.does(({ act }) => act((self) => report(self, sightingsOf(self.world.all(player))))),
      ],
    });
    return Object.keys(blue.get(run(game).step(4)).rivals.red.policies);
  };
  const sighting = ({ id, post }) => ({ agent: id, state: post });
  expect(() => watch((all) => all.map(sighting))).toThrow(/agent 0, who is in team "blue"/);
  const named = (all) => all.map((one) => ({ ...sighting(one), team: one.team }));
  expect(watch(named)).toEqual(['4', '5', '6', '7']);
  const numbered = () => [0, 1, 2, 3].map((agent) => ({ agent, state: 'home' }));
  expect(watch(numbered)).toEqual(['0', '1', '2', '3']);
});

test('shares equal an enumeration of every way to give out policies, with switches', () => {
  const holds = (seed, size, switchProbability) => {
    const random = new Random(seed);
    const parts = { few: 0.2, many: 0.7, all: 1 };
    const frames = framesOf(random, crowd(size, 0.5), 6);
    const worlds = Object.entries(parts).flatMap(([name, part]) =>
      Array.from({ length: 2 ** size }, (_, bits) => {
        const deal = crowd(size, 0).map((_, i) => ((bits >> i) & 1 ? 'runner' : 'anchor'));
        const prior = deal.reduce(
          (p, policy) => p * (policy === 'runner' ? part : 1 - part),
          1 / 3,
        );
        return { name, deal, prior, chance: prior };
      }),
    );
    const total = (has) => worlds.filter(has).reduce((sum, { chance }) => sum + chance, 0);
    for (const { sightings } of frames.slice(1)) {
      for (const world of worlds) {
        world.chance += switchProbability * (world.prior - world.chance);
        for (const { agent, state } of sightings)
          world.chance *= chanceOf(world.deal[agent], state);
      }
      const all = total(() => true);
      for (const world of worlds) world.chance /= all;
    }
    const strategies = { few: shares(0.2), many: shares(0.7), all: ['runner'] };
    const filter = bayesFilter(
      { policies, strategies, switchProbability, unknown: 0 },
      { segments: 6 },
    );
    const { belief, policies: found } = believe(filter, frames);
    for (const name in parts)
      expect(belief[name]).toBeCloseTo(
        total((world) => world.name === name),
        9,
      );
    expect(found[0].runner).toBeCloseTo(
      total(({ deal }) => deal[0] === 'runner'),
      9,
    );
  };
  const sizes = fc.integer({ min: 1, max: 6 });
  fc.assert(fc.property(fc.nat(), sizes, fc.constantFrom(0, 0.1), holds), { seed: 1, numRuns: 40 });
});

test('over 3,000 agents, the odds are those of the closed form', () => {
  const frames = framesOf(new Random(2), crowd(3000, 0.5), 6);
  const logFit = (part) =>
    frames[0].sightings.reduce((sum, { agent }) => {
      const under = (policy) =>
        frames
          .slice(1)
          .reduce((p, { sightings }) => p * chanceOf(policy, sightings[agent].state), 1);
      return sum + Math.log(part * under('runner') + (1 - part) * under('anchor'));
    }, 0);
  const strategies = { less: shares(0.48), more: shares(0.53) };
  const { belief } = believe(
    bayesFilter({ policies, strategies, switchProbability: 0, unknown: 0 }),
    frames,
  );
  expect(Math.log(belief.less / belief.more)).toBeCloseTo(logFit(0.48) - logFit(0.53), 6);
});

test('a crowd is read through a switch, and shares that the library lacks are unknown until discovered', () => {
  const random = new Random(3);
  const library = { policies, strategies: { few: shares(0.3), many: shares(0.7) } };
  const filter = bayesFilter(loadLibrary(saveLibrary(library)));
  let state = filter.initial;
  const watch = (part, first) => {
    state = framesOf(random, crowd(1000, part), 12, first).reduce(filter.step, state);
    state = loadBeliefs(filter, saveBeliefs(filter, state));
    return filter.belief(state);
  };
  expect(watch(0.3, 0).belief.few).toBeGreaterThan(0.99);
  expect(watch(0.7, 12)).toMatchObject({ best: 'many', since: 12 });
  expect(filter.evidence(state)[0]).toMatchObject({ about: /move like runner/, favours: 'many' });
  expect(watch(0.5, 24).best).toBe('unknown');
  expect(discover(filter, state, 'even').strategies.even.shares.runner).toBeCloseTo(0.5, 1);
});

test('lists count as shares once a team turns out to be large', () => {
  const random = new Random(4);
  const frames = [
    ...framesOf(random, crowd(3, 0), 3),
    ...framesOf(random, crowd(600, 2 / 3), 12, 3),
  ];
  for (const matcher of [bayesFilter, graphMatcher])
    expect(believe(matcher({ policies, strategies: lists, unknown: 0 }), frames).best).toBe('rush');
});

test('a team deals out shares to the nearest member, and keeps them through losses', () => {
  const red = team('red', { members: player, strategies: { some: shares(0.37) } });
  const running = run(drill(red, 3000), { seed: 1 });
  expect(runnersIn(red.get(running.step()))).toBe(1110);
  running.send('cull');
  expect(runnersIn(red.get(running.step()))).toBe(740);
});

test('ranked members take shares in blocks', () => {
  const strategies = { some: { shares: { runner: 2, anchor: 3 } } };
  const red = team('red', { members: player, strategies, rank: ({ size }) => size });
  expect(red.get(run(drill(red, 5)).step())).toMatchObject({
    members: [4, 3, 2, 1, 0],
    policies: crowd(5, 0.4),
  });
});

test("tables that come from running a team's policies are the true ones, and recognise it", () => {
  const strategies = { few: shares(0.3), many: shares(0.7) };
  const red = team('red', { members: player, strategies, start: 'many' });
  const sighting = ({ post }) => ({ state: post });
  const known = libraryOf(drill(red, 20), { team: red, members: player, sighting, runs: 2 });
  for (const policy in MID) expect(known.policies[policy].home.mid).toBeCloseTo(MID[policy], 1);

  const blue = team('blue', {
    members: player,
    strategies,
    inference: { red: inferStrategy(known) },
  });
  const scout = player.does(({ act }) =>
    act((self) => {
      if (self.team === 'blue')
        report(
          self,
          self.world
            .all(player, { team: 'red' })
            .map(({ id, post }) => ({ agent: id, state: post })),
        );
    }),
  );
  const game = model('game', {
    setup: (world) => world.populate(player, 501, (i) => ({ team: i < 500 ? 'red' : 'blue' })),
    stages: [red, blue, playing(strategies), scout],
  });
  const running = run(game, { seed: 1 });
  expect(blue.get(running.step(8)).rivals.red.belief.many).toBeGreaterThan(0.99);
  expect(resume(game, checkpoint(running)).step().hash).toBe(running.step().hash);
});

test.each([
  [{ shares: { runner: -1 } }, /"runner" in the shares of/],
  [{ shares: { runner: 0 } }, /add up to 0/],
  [{ shares: [0.5, 0.5] }, /numbers by name/],
  [{ shares: { runner: 1 }, policies: ['anchor'] }, /both policies and shares/],
  [{ shares: { runer: 1 } }, /no policy "runer".*"runner"/],
])('bad shares are refused: %j', (bad, message) =>
  expect(() => bayesFilter({ policies, strategies: { bad } })).toThrow(message),
);
