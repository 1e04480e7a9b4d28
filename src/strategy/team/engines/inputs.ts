/** What the evaluation and selection engines are given. */
import { sum } from '../../../base/lists.js';
import type { World } from '../../../world/agent.js';
import { accountName } from '../../../world/snapshot/records.js';
import type { Results } from '../../evaluation/evaluation.js';
import type { Situation } from '../../selection/situation.js';
import type { Roster } from '../roster/roster.js';
import { runTeams } from '../roster/run-teams.js';
import { viewOf } from '../team-state.js';

/** The total reward so far of each policy. */
function earnings(world: World, { name, repertoire }: Roster): Record<string, number> {
  const earned: Record<string, number> = {};
  for (const policy of repertoire)
    earned[policy] = runTeams(world).earnings(accountName(name, policy)).get();
  return earned;
}

/** How the team stands, for evaluation. */
export function resultsOf(world: World, roster: Roster): Results {
  const { strategy, policies } = viewOf(roster.name);
  return { time: world.time, strategy, policies, earned: earnings(world, roster) };
}

/** All that the team knows, for selection. */
export function situationOf(
  world: World,
  roster: Roster,
  scoreboard: Situation['scoreboard'],
): Situation {
  const { name, repertoire, choices: strategies } = roster;
  const { strategy, members, policies, rivals, scores, advice } = viewOf(name);
  const score = scoreboard?.[name] ?? sum(Object.values(earnings(world, roster)));
  const team = { strategy, strategies, playbook: roster.strategies, members, policies, repertoire };
  return { time: world.time, ...team, rivals, scores, advice, score, scoreboard };
}
