import { withWeights } from '../../agents/fsa/weighted.js';
import { fail, show, suggest } from '../../base/errors.js';
import { checkArity } from '../../base/options.js';
import { explain, inspected } from '../../streams/chain/inspection.js';
import { decider, type Decider } from '../../streams/operators/decider.js';
import type { Agent } from '../../world/agent.js';
import { readStrategies, type Strategies } from '../strategies.js';
import { ordersOf } from './member.js';
import { runTeams } from './roster/run-teams.js';
import { Team } from './team.js';

/**
 * The decider of a team's members: each calls the policy that its team has given it, under the
 * weights of the team's strategy. A policy is any decider, and each may decide its own type. `plans`
 * is the team, or strategies that several teams share; every policy that they name must be here.
 *
 * @example decide(follow(pack, { chase: (self, { prey }) => prey.bearing, flank: flanking }))
 */
export function follow<F, In, const Decisions, P extends string = never, Q extends string = never>(
  plans: Team<string, P> | Strategies<string, P, Q>,
  policies: { [Name in keyof Decisions]: Decider<F, In, Decisions[Name]> } & Record<
    NoInfer<P | Q>,
    unknown
  > &
    Record<string, Decider<F, In, unknown>>,
): Decider<F, In, Exclude<Decisions[keyof Decisions], undefined>>;
export function follow<F, In, Out>(
  plans: Team<string, string> | Strategies<string, string>,
  policies: Record<string, Decider<F, In, Out>>,
): Decider<F, In, Out> {
  checkArity(arguments, 2, 'follow()');
  const deciders = new Map(Object.entries(policies));
  const missing = (policy: string): never =>
    fail(`follow() has no policy "${policy}". ${suggest(policy, deciders.keys())}`);
  for (const [name, policy] of deciders)
    if (typeof policy !== 'function')
      fail(`Policy "${name}" must be a function of (self, input), not ${show(policy)}.`);
  const needed =
    plans instanceof Team
      ? plans.roster.repertoire
      : Object.values(readStrategies(plans, 'follow()')).flatMap((strategy) => strategy.policies);
  for (const policy of needed) if (!deciders.has(policy)) missing(policy);

  const obey = (self: Agent<F>, input: In): Out | undefined => {
    const { team, strategy, role, policy, weights } = ordersOf(self);
    if (inspected())
      explain({
        by: 'team',
        summary: `${team} plays ${strategy}, in which role ${role} is ${policy}`,
        detail: { team, strategy, role, policy },
      });
    const decide = deciders.get(policy) ?? missing(policy);
    const { world } = self;
    const decision = weights ? withWeights(weights, decide, self, input) : decide(self, input);
    runTeams(world).noteTurn(team, self, obey);
    return decision;
  };
  return decider(obey, { parts: deciders.values() });
}
