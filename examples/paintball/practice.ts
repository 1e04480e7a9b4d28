/** How the adaptive team's payoffs are learned. `node scripts/paintball-payoffs.js` stores them. */
import { model, run } from 'pincer';
import { learnPayoffs, oracle, savePayoffModel, select } from 'pincer/strategy';
import { features, inference, withEngines } from './adaptive.js';
import { game } from './game.js';
import { linedUp, switching } from './opponents.js';

const TWINS: Record<string, string> = {
  north: 'south',
  south: 'north',
  North: 'South',
  South: 'North',
};
const mirror = (name: string) => name.replace(/north|south/i, (lane) => TWINS[lane]);

/** The field is dry, and red never plays a line-up that is kept aside, a policy of `strangers` or the counting rule. */
export const practise = (matches: number) =>
  learnPayoffs(
    ({ selection, seed, match, payoffs }) => {
      const practice = model('practice', {}, (_, random) => {
        // The oracle shares these payoffs, so they must hold for its beliefs too.
        const red = match % 11 === 0 ? oracle() : inference;
        const blue = withEngines('blue', { inference: { red }, selection });
        if (match % 6 === 0) return game(blue, switching());
        if (match % 6 === 1 && payoffs)
          return game(
            blue,
            withEngines('red', {
              inference: { blue: inference },
              selection: select({ payoffs, switchCost: 0.005 }),
            }),
          );
        return game(blue, linedUp('red', 'familiar', random));
      });
      return run(practice, { seed }).finish().metrics.won;
    },
    { matches, features, mirror, width: 48, seed: 'practice' },
  );

/** The digest of a short practice, which changes with the game, the features and the learner. */
export const recipe = () =>
  (JSON.parse(savePayoffModel(practise(48))) as { digest: string }).digest;
