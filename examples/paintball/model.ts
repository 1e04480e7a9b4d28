import { model, oneOf, state, type World } from 'pincer';
import { bayesFilter, evaluate, inferStrategy, oracle, select, team } from 'pincer/strategy';
import { placeOf, space, type Side } from './field.js';
import { payoffs, playbook, strategies, STRATEGIES, SWITCH_CHANCE } from './playbook.js';
import { match, play, player } from './player.js';

export { match, player };
export { payoffs, STRATEGIES } from './playbook.js';

const [END_GAME, LIMIT] = [40, 80];

const result = state('result', oneOf('playing', 'blue', 'red', 'draw'));

const engines = {
  inference: inferStrategy(bayesFilter(playbook, { segments: 3, window: 10 })),
  evaluation: evaluate({ halfLife: 10, margin: 1 }),
  selection: select({ payoffs, switchCost: 0.15 }),
};

function referee(world: World): void {
  const tally = { blue: 0, red: 0 };
  const carrying = { blue: false, red: false };
  const won = { blue: false, red: false };
  for (const { team, carrying: flag, post, pace } of world.all(player)) {
    tally[team]++;
    carrying[team] ||= flag;
    won[team] ||= flag && post === 'base' && pace === 0;
  }
  const [blue, red] = [won.blue || tally.red === 0, won.red || tally.blue === 0];
  if (blue || red || world.time >= LIMIT) result.set(blue === red ? 'draw' : blue ? 'blue' : 'red');
  match.set({ carrying, endGame: world.time >= END_GAME || Math.min(tally.blue, tally.red) <= 1 });
}

const params = {
  team: oneOf('adaptive', 'oracle', ...STRATEGIES),
  opponent: oneOf('switching', ...STRATEGIES),
  /** An engine for the adaptive team, or the oracle, to do without. */
  without: oneOf('none', 'inference', 'evaluation', 'selection'),
};

export default model('paintball', params, ({ team: ours, opponent, without }) => {
  const blue = team('blue', {
    members: player,
    strategies,
    ...(ours === 'adaptive' || ours === 'oracle'
      ? {
          ...engines,
          inference: { red: ours === 'oracle' ? oracle() : engines.inference },
          ...(without !== 'none' && { [without]: undefined }),
        }
      : { start: ours }),
  });

  const anyStrategy = (world: World) => STRATEGIES[world.stream('script').int(STRATEGIES.length)];
  const red = team('red', {
    members: player,
    strategies,
    start: opponent === 'switching' ? anyStrategy : opponent,
  });
  const script = (world: World) => {
    if (world.stream('script').chance(SWITCH_CHANCE))
      red.order(world, anyStrategy(world), 'a whim');
  };

  return {
    space,
    setup: (world) => {
      for (const side of ['blue', 'red'] satisfies Side[])
        world.populate(player, 5, () => ({
          team: side,
          position: placeOf('base', side),
          boldness: world.random.between(0.8, 1.25),
        }));
    },
    stages: [opponent === 'switching' ? script : [], red, blue, play, referee],
    until: (world) => world.get(result) !== 'playing',
    metrics: { won: (world) => ({ blue: 1, red: 0, draw: 0.5, playing: 0.5 })[world.get(result)] },
  };
});
