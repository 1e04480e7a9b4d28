import { model, oneOf, PincerError, type World } from 'pincer';
import { bayesFilter, evaluate, inferStrategy, oracle, select, team } from 'pincer/strategy';
import type { Side } from './field.js';
import { game } from './game.js';
import { lineupOf } from './lineups.js';
import { payoffs, playbook, strategies, STRATEGIES, SWITCH_CHANCE } from './playbook.js';
import { player } from './player.js';

export { game } from './game.js';
export { payoffs, policies, strategies, STRATEGIES } from './playbook.js';
export { match, player } from './player.js';

const engines = {
  inference: inferStrategy(bayesFilter(playbook, { segments: 3, window: 10 })),
  evaluation: evaluate({ halfLife: 10, margin: 1 }),
  selection: select({ payoffs, switchCost: 0.15 }),
};

const params = {
  team: oneOf('adaptive', 'oracle', 'lineup', ...STRATEGIES),
  opponent: oneOf('switching', 'lineup', ...STRATEGIES),
  /** Red's policies under `opponent=lineup`, and blue's under `team=lineup`. */
  lineup: 'unseen',
  teamLineup: 'unseen',
  /** An engine for the adaptive team, or the oracle, to do without. */
  without: oneOf('none', 'inference', 'evaluation', 'selection'),
};

export default model('paintball', params, (given, random) => {
  const { team: ours, opponent, lineup, teamLineup, without } = given;
  if (lineup !== 'unseen' && opponent !== 'lineup')
    throw new PincerError('Red plays "lineup" only with opponent=lineup. Set that too.');
  if (teamLineup !== 'unseen' && ours !== 'lineup')
    throw new PincerError('Blue plays "teamLineup" only with team=lineup. Set that too.');
  const lined = (side: Side, text: string) =>
    team(side, { members: player, strategies: { lineup: lineupOf(text, random) } });

  const anyStrategy = (world: World) => STRATEGIES[world.stream('script').int(STRATEGIES.length)];
  const red =
    opponent === 'lineup'
      ? lined('red', lineup)
      : team('red', {
          members: player,
          strategies,
          start: opponent === 'switching' ? anyStrategy : opponent,
        });
  const script = (world: World) => {
    if (world.stream('script').chance(SWITCH_CHANCE))
      red.order(world, anyStrategy(world) as never, 'a whim');
  };
  const blue =
    ours === 'lineup'
      ? lined('blue', teamLineup)
      : team('blue', {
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
  return game(blue, [opponent === 'switching' ? script : [], red]);
});
