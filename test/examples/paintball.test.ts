import { checkpoint, resume, run } from 'pincer';
import paintball, { payoffs, player, STRATEGIES } from 'pincer/examples/paintball';
import { teamsIn } from 'pincer/strategy';
import { expect, test } from 'vitest';

function won(params, count) {
  let sum = 0;
  for (let i = 0; i < count; i++)
    sum += run(paintball, { seed: `test-${i}`, params }).finish().metrics.won;
  return sum / count;
}

test.each(STRATEGIES)('%s has a counter, which the payoff table names', (opponent) => {
  const [team] = STRATEGIES.toSorted((a, b) => payoffs[b][opponent] - payoffs[a][opponent]);
  expect(won({ team, opponent }, 25)).toBeGreaterThan(0.65);
});

test('reading the opponent wins most of what knowing its strategy would', () => {
  const [fixed, oracle, adaptive] = ['north-rush', 'oracle', 'adaptive'].map((team) =>
    won({ team }, 150),
  );
  expect(oracle - fixed).toBeGreaterThan(0.15);
  expect(adaptive - fixed).toBeGreaterThan(0.8 * (oracle - fixed));
  expect(won({ without: 'inference' }, 60)).toBeLessThan(adaptive - 0.15);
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
    const match = run(paintball, { seed });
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
