import { checkpoint, resume, run } from 'pincer';
import paintball, { player } from 'pincer/examples/paintball';
import { teamsIn } from 'pincer/strategy';
import { expect, test } from 'vitest';
import { RECIPE } from '../../examples/paintball/learned.js';
import { recipe } from '../../examples/paintball/practice.js';

function won(params, count) {
  let sum = 0;
  for (let i = 0; i < count; i++)
    sum += run(paintball, { seed: `test-${i}`, params }).finish().metrics.won;
  return sum / count;
}

test.each([
  ['centre-ambush', 'north-rush'],
  ['north-ambush', 'south-rush'],
  ['centre-rush', 'centre-ambush'],
  ['south-rush', 'south-ambush'],
])('%s is beaten by %s', (opponent, team) => {
  expect(won({ team, opponent }, 25)).toBeGreaterThan(0.65);
});

test.each(['switching', 'lineup'])(
  'against %s, adapting beats the best fixed strategy',
  (opponent) => {
    const fixed = won({ 'team.blue': 'centre-trap', opponent }, 100);
    expect(won({ opponent }, 100)).toBeGreaterThan(Math.max(0.88, fixed + 0.05));
    expect(won({ team: 'counting', opponent }, 100)).toBeGreaterThan(fixed);
  },
);

test('an adaptive red beats the counting rule', () => {
  expect(won({ team: 'counting', opponent: 'adaptive' }, 50)).toBeLessThan(0.4);
});

test('evaluation leads the team out of the mud', () => {
  const wadedBy = (without) => {
    let waded = 0;
    for (let seed = 0; seed < 25; seed++) {
      const params = { opponent: 'centre-ambush', weather: 'wet', without };
      const match = run(paintball, { seed, params });
      while (!match.done)
        waded += match
          .step()
          .all(player)
          .filter(({ team, pace }) => team === 'blue' && pace === 0.08).length;
    }
    return waded;
  };
  expect(wadedBy('none')).toBeLessThan(0.85 * wadedBy('evaluation'));
});

test('the stored payoffs are those that the present game and learner give', () => {
  expect(recipe(), 'Run node scripts/paintball-payoffs.js').toBe(RECIPE);
});

test('line-ups are written out or drawn, and the unseen are never familiar', () => {
  const red = (lineup, seed) =>
    teamsIn(
      run(paintball, { seed, params: { team: 'north-rush', opponent: 'lineup', lineup } }).step(),
    ).red.policies;
  expect(red('guard+ RunNorth+cross+guard+waitSouth').join()).toBe(
    'guard,runNorth,cross,guard,waitSouth',
  );
  const drawn = (lineup) =>
    Array.from({ length: 150 }, (_, seed) => red(lineup, seed).toSorted().join());
  const familiar = new Set(drawn('familiar'));
  expect(drawn('unseen').filter((lineup) => familiar.has(lineup))).toEqual([]);
  expect(red(' Unseen', 1)).toEqual(red('unseen', 1));
  expect(() => red('guard+guard')).toThrow(/not of five, but of 2/);
  expect(() => red('guard+guard+gaurd+guard+guard')).toThrow(/names "gaurd".*runNorth/);
  expect(() => run(paintball, { params: { lineup: 'strange' } })).toThrow(/opponent=lineup/);
});

test('the opponent follows one script, whoever it faces', () => {
  const script = (team, seed) => {
    const match = run(paintball, { seed, params: { team } });
    return Array.from({ length: 12 }, () => teamsIn(match.step()).red.strategy);
  };
  const scripts = Array.from({ length: 15 }, (_, seed) => script('adaptive', seed));
  scripts.forEach((strategies, seed) => expect(script('south-ambush', seed)).toEqual(strategies));
  expect(scripts.some((strategies) => new Set(strategies).size > 1)).toBe(true);
});

test('blue learns only of those that one of its players can see', () => {
  let [sightings, hidden] = [0, 0];
  for (let seed = 0; seed < 5; seed++) {
    const match = run(paintball, { seed, params: { opponent: 'adaptive' } });
    const worlds = [match.snapshot];
    while (!match.done) worlds.push(match.step());
    for (const world of worlds.slice(2)) {
      const players = worlds[world.tick - 2].all(player);
      const { seen = {} } = teamsIn(world).blue.rivals.red;
      for (const red of players.filter(({ team }) => team === 'red')) {
        const visible = players.some(
          ({ team, position }) =>
            team === 'blue' && !world.space.terrain.raycast(position, red.position),
        );
        const reported = seen[red.id]?.tick === world.tick - 1;
        expect(visible || !reported).toBe(true);
        [sightings, hidden] = [sightings + +reported, hidden + +!visible];
      }
    }
  }
  expect(Math.min(sightings, hidden)).toBeGreaterThan(20);
});

test('a match resumes from its snapshot', () => {
  const match = run(paintball, { seed: 3 });
  match.step(8);
  const saved = checkpoint(match);
  expect(saved.replay).toBe(false);
  expect(resume(paintball, saved).finish().snapshot.hash).toBe(match.finish().snapshot.hash);
});
