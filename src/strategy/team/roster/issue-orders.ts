/** Changes of strategy and policy, and how they reach members and sub-teams. */
import type { Weights } from '../../../agents/fsa/weighted.js';
import { fail } from '../../../base/errors.js';
import type { Agent, World } from '../../../world/agent.js';
import { accountName } from '../../../world/snapshot/records.js';
import type { Advice } from '../../evaluation/evaluation.js';
import { lineupOf, type Strategy } from '../../strategies.js';
import { orders, type Orders } from '../orders.js';
import { amend, announce, viewOf, type TeamEvent, type TeamView } from '../team-state.js';
import type { Roster } from './roster.js';

/** Switches the team to the strategy `to`, unless a parameter has fixed what it plays. */
export function switchTo(
  world: World,
  roster: Roster,
  to: string,
  choice: TeamEvent['choice'],
  reason: string,
): void {
  const plan = planOf(roster.strategy(to));
  const { strategy: from, assigned } = viewOf(roster.name);
  if (from === to || assigned) return;
  announce(world, { team: roster.name, choice, from, to, reason });
  issueOrders(world, roster, { strategy: to, plan, scores: {}, advice: null });
}

/** Gives the least important role that has the policy `from` the policy `to`. */
export function adapt(world: World, roster: Roster, { from, to, reason }: Advice): void {
  const { policies, plan } = viewOf(roster.name);
  if (!roster.repertoire.includes(to)) roster.refusePolicy(to);
  const role = policies.lastIndexOf(from);
  if (role < 0 || from === to) return;
  announce(world, { team: roster.name, choice: 'adapt', from, to, reason });
  const adapted = [...policies.with(role, to), ...plan.slice(policies.length)];
  issueOrders(world, roster, { plan: adapted, advice: null });
}

/** Applies `changes` to the team's view, and gives every member and sub-team the orders that follow from it. */
export function issueOrders(world: World, roster: Roster, changes: Partial<TeamView>): void {
  const before = viewOf(roster.name);
  const { strategy, plan, members, above, assigned } = { ...before, ...changes };
  const played = assigned ?? roster.strategy(strategy);
  const { policies: order, shares, weights: own } = played;
  const lineup = lineupOf(played, members.length);
  // Ranked members take shares in blocks, so that the lowest ranks have the first policy.
  if (shares && roster.options.rank) lineup.sort((a, b) => order.indexOf(a) - order.indexOf(b));
  const policies = lineup.map((policy, role) => plan.at(role) ?? policy);
  amend(roster.name, { ...changes, policies });
  const weights = own ? product(own, above.weights ?? {}) : above.weights;
  // Members with one policy share one list.
  const accountsByPolicy = new Map(
    roster.repertoire.map((policy) => [
      policy,
      Object.freeze([accountName(roster.name, policy), ...above.accounts]),
    ]),
  );
  members.forEach((member, role) => {
    const policy = policies[role];
    const accounts = accountsByPolicy.get(policy) as readonly string[];
    const subTeam = roster.subTeams.find(({ name }) => name === member);
    const agent = subTeam ? undefined : world.find(member as number);
    if (agent)
      giveOrders(roster, agent, { team: roster.name, strategy, role, policy, weights, accounts });
    if (!subTeam) return;
    issueOrders(world, subTeam, { above: { weights, accounts } });
    // A sub-team keeps what it chose for itself until its orders change.
    if (before.policies[before.members.indexOf(member)] !== policy)
      switchTo(world, subTeam, policy, 'order', `${roster.name} plays ${strategy}`);
  });
}

function giveOrders(roster: Roster, agent: Agent, next: Orders): void {
  const { team = roster.name } = orders.get(agent) ?? {};
  if (team !== roster.name && !('team' in agent))
    fail(
      `Teams "${team}" and "${roster.name}" both have every ${agent.kind}. Give the kind a team field that names one.`,
    );
  orders.set(agent, next);
}

/** Shares name no roles, so they leave the plan empty until it is adapted. */
export const planOf = ({ policies, shares }: Strategy): readonly string[] =>
  shares ? [] : policies;

function product(a: Weights, b: Weights): Weights {
  const states = Object.keys({ ...a, ...b });
  return Object.fromEntries(states.map((state) => [state, (a[state] ?? 1) * (b[state] ?? 1)]));
}
