/** Five a side. Blue infers red's line-up of policies, and switches strategy to counter it. */
import { model, oneOf, PincerError } from 'pincer';
import { loadPayoffModel, oracle } from 'pincer/strategy';
import { enginesOf, features, withEngines } from './adaptive.js';
import { counting } from './counting.js';
import { LANES } from './field.js';
import { game } from './game.js';
import { learned } from './learned.js';
import { fixed, linedUp, switching } from './opponents.js';
import { STRATEGIES } from './playbook.js';

export { game } from './game.js';
export { switching } from './opponents.js';
export { policies, strategies, STRATEGIES, widened } from './playbook.js';
export { match, player } from './player.js';

// Its features are named after posts, and a carrier at some of them is too rare to have come up in practice.
export const payoffs = loadPayoffModel(learned, { features, newFeatures: 'ignore' });

const params = {
  team: oneOf('adaptive', 'oracle', 'counting', 'lineup', ...STRATEGIES),
  opponent: oneOf('switching', 'adaptive', 'lineup', ...STRATEGIES),
  /** Red's policies under `opponent=lineup`, and blue's under `team=lineup`. */
  lineup: 'unseen',
  teamLineup: 'unseen',
  /** In the wet, two lanes of the three are muddy. */
  weather: oneOf('dry', 'wet'),
  /** An engine for the adaptive team, or the oracle, to do without. */
  without: oneOf('none', 'inference', 'evaluation', 'selection'),
};

export default model('paintball', params, (given, random) => {
  const { team, opponent, lineup, teamLineup, weather, without } = given;
  if (lineup !== 'unseen' && opponent !== 'lineup')
    throw new PincerError('Red plays "lineup" only with opponent=lineup. Set that too.');
  if (teamLineup !== 'unseen' && team !== 'lineup')
    throw new PincerError('Blue plays "teamLineup" only with team=lineup. Set that too.');

  function red() {
    if (opponent === 'switching') return switching();
    if (opponent === 'lineup') return linedUp('red', lineup, random);
    if (opponent === 'adaptive') return withEngines('red', enginesOf('red', payoffs));
    return fixed('red', opponent);
  }

  function blue() {
    if (team === 'lineup') return linedUp('blue', teamLineup, random);
    if (team === 'counting') return withEngines('blue', counting);
    if (team !== 'adaptive' && team !== 'oracle') return fixed('blue', team);
    return withEngines('blue', {
      ...enginesOf('blue', payoffs),
      ...(team === 'oracle' && { inference: { red: oracle() } }),
      ...(without !== 'none' && { [without]: undefined }),
    });
  }

  // Red and the mud are drawn first, so that they are the same for every blue team.
  const [theirs, muddy] = [red(), random.shuffled(LANES).slice(1)];
  return game(blue(), theirs, weather === 'wet' ? muddy : []);
});
