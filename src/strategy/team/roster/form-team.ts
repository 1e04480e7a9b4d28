/** How a team enters a run: afresh, under a parameter's assignment, or from a saved snapshot. */
import { equal } from '../../../base/equal.js';
import { fail } from '../../../base/errors.js';
import type { World } from '../../../world/agent.js';
import type { Playbook } from '../../playbook.js';
import type { Shares } from '../../strategies.js';
import { amend, teams, viewOf, type TeamView } from '../team-state.js';
import { issueOrders, planOf } from './issue-orders.js';
import type { Roster } from './roster.js';
import { recordOf, runTeams } from './run-teams.js';
import { WeightAudit } from './weight-audit.js';

const NEWLY_FORMED: Omit<TeamView, 'strategy' | 'plan'> = {
  members: [],
  policies: [],
  rivals: {},
  scores: {},
  advice: null,
  expected: {},
  learned: {},
  last: null,
  reason: '',
  above: { weights: null, accounts: [] },
};

/** Puts the team in the world, with no members yet, unless it is there. */
export function formTeam(world: World, roster: Roster): void {
  const isNew = runTeams(world).add(roster, () => auditOf(roster, roster.strategies));
  if (teams.get()[roster.name]) return isNew ? inherit(world, roster) : undefined;
  for (const subTeam of roster.subTeams) formTeam(world, subTeam);
  const { start = roster.choices[0] } = roster.options;
  const strategy =
    typeof start === 'function'
      ? start(world)
      : typeof start === 'object'
        ? drawStrategy(world, roster, start)
        : start;
  amend(roster.name, { strategy, plan: planOf(roster.strategy(strategy)), ...NEWLY_FORMED });
}

/** Makes the team play one strategy of `playbook` for the whole run, whatever it is ordered. */
export function assignPlaybook(
  world: World,
  roster: Roster,
  { strategies, start }: Playbook,
): void {
  formTeam(world, roster);
  const record = recordOf(world, roster);
  if (!record.assigned)
    Object.assign(record, { assigned: true, audit: auditOf(roster, strategies) });
  const held = viewOf(roster.name);
  if (held.assigned && equal(held.assigned, strategies[held.strategy])) return;
  const strategy = drawStrategy(world, roster, start);
  const assigned = strategies[strategy];
  issueOrders(world, roster, { strategy, assigned, plan: planOf(assigned) });
}

/**
 * Draws the first strategy. The names are sorted, so that a seed draws the same from a file whose
 * keys a tool has reordered.
 */
function drawStrategy(world: World, roster: Roster, chances: Shares): string {
  const names = Object.keys(chances).sort();
  const odds = names.map((name) => chances[name] as number);
  return names[world.stream(`${roster.name}:start`).weighted(odds)];
}

function auditOf(roster: Roster, strategies: Playbook['strategies']): WeightAudit {
  const kinds = roster.withSubTeams().flatMap((roster) => roster.kinds.map(({ name }) => name));
  return new WeightAudit(roster.name, strategies, kinds);
}

/** Takes over a team that the starting snapshot already holds. */
function inherit(world: World, roster: Roster): void {
  const { strategy, assigned } = viewOf(roster.name);
  if (!assigned && !Object.hasOwn(roster.strategies, strategy))
    fail(
      `Team "${roster.name}" no longer has its strategy "${strategy}". Name another in the migrate of loadGame(), as state.teams.${roster.name}.strategy.`,
    );
  recordOf(world, roster).inherited = true;
}

/** Brings a team that a snapshot held in line with today's strategies. A change that it made itself stays. */
export function catchUp(world: World, roster: Roster): void {
  const { strategy, plan, last, assigned } = viewOf(roster.name);
  if (assigned) return recordOf(world, roster).assigned ? undefined : release(world, roster);
  const adapted =
    last?.choice === 'adapt' && plan.every((policy) => roster.repertoire.includes(policy));
  issueOrders(world, roster, {
    plan: adapted ? plan : planOf(roster.strategy(strategy)),
  });
}

/** Returns a team to its own strategies, in a run that starts from one in which it had an assignment. */
function release(world: World, roster: Roster): void {
  const { strategy: held } = viewOf(roster.name);
  const strategy = roster.choices.includes(held) ? held : roster.choices[0];
  issueOrders(world, roster, {
    strategy,
    assigned: undefined,
    plan: planOf(roster.strategy(strategy)),
  });
}
