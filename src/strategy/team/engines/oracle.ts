import type { OperatorFunction } from 'rxjs';
import { fail, suggest } from '../../../base/errors.js';
import { checkArity } from '../../../base/options.js';
import { stepOperator } from '../../../streams/chain/plan.js';
import { step } from '../../../streams/chain/step.js';
import type { Rival } from '../../selection/situation.js';
import { refuseUncalled } from '../../uncalled.js';
import { teams } from '../team-state.js';
import type { Watch } from './watch.js';

/**
 * Stands in for inference, and is told the truth. A team that has it shows the most that inference
 * could gain.
 *
 * @example team('blue', { members, strategies, inference: { red: oracle() }, selection })
 */
export function oracle(): OperatorFunction<Watch, Rival> {
  refuseUncalled(arguments[0], 'oracle', 'oracle()');
  checkArity(arguments, 0, 'oracle()', 'It watches the team under whose name it stands.');
  return stepOperator(
    step('oracle', (_, watch): Rival => {
      const { team } = watch as Watch;
      const all = teams.get();
      const { strategy, members, policies } =
        all[team] ?? fail(`The oracle finds no team "${team}". ${suggest(team, Object.keys(all))}`);
      const truth = members.map((member, role) => [member, { [policies[role]]: 1 }]);
      return {
        belief: { [strategy]: 1 },
        policies: Object.fromEntries(truth) as Rival['policies'],
      };
    }),
  );
}
