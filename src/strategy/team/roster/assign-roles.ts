/** Who has which role, as members are born, die or change rank. */
import { fail, show } from '../../../base/errors.js';
import { sum } from '../../../base/lists.js';
import type { Agent, World } from '../../../world/agent.js';
import { forgetOffsets } from '../../../world/internal.js';
import { orders } from '../orders.js';
import { viewOf } from '../team-state.js';
import { catchUp } from './form-team.js';
import { issueOrders } from './issue-orders.js';
import type { Roster, RosterOptions } from './roster.js';
import { recordOf, runTeams } from './run-teams.js';
import { keepingRoles, sameMembers, type Member, type Members } from './succession.js';

/** Gives each member who is present a role. It runs once a tick, before the engines. */
export function assignRoles(world: World, roster: Roster): void {
  const record = recordOf(world, roster);
  fillRoles(world, roster);
  if (!record.inherited) return;
  record.inherited = false;
  catchUp(world, roster);
}

function fillRoles(world: World, roster: Roster): void {
  const { rank } = roster.options;
  const before = viewOf(roster.name).members;
  const agents = roster.agents(world);
  const record = recordOf(world, roster);
  const below = sum(
    roster.subTeams.map((subTeam) => runTeams(world).find(subTeam.name)?.largest ?? 0),
  );
  record.largest = Math.max(record.largest, agents.length + below);
  const subTeams = roster.subTeams.filter(({ name }) => viewOf(name).members.length > 0);
  const present = rank ? ranked(roster, agents, rank) : subTeams.map(({ name }): Member => name);
  if (!rank) for (let i = 0; i < agents.length; i++) present.push(agents[i].id);
  const { lastFound } = record;
  if (sameMembers(present, lastFound?.members === before ? lastFound.present : before)) return;
  const members = rank ? present : keepingRoles(before, present);
  if (!sameMembers(members, before)) {
    dismiss(world, roster, before, present);
    issueOrders(world, roster, { members });
  }
  if (!rank) record.lastFound = { members: viewOf(roster.name).members, present };
}

/** Withdraws the orders of those who have left the team alive. */
function dismiss(world: World, roster: Roster, before: Members, present: Members): void {
  const here = new Set(present);
  for (const member of before) {
    const agent = typeof member === 'number' && !here.has(member) && world.find(member);
    if (agent && orders.get(agent)?.team === roster.name) orders.set(agent, null);
  }
}

function ranked(
  roster: Roster,
  agents: Agent<unknown>[],
  rank: NonNullable<RosterOptions['rank']>,
): Member[] {
  const ranks = agents.map((agent) => {
    forgetOffsets(agent);
    return { id: agent.id, rank: rank(agent) };
  });
  for (const { id, rank } of ranks)
    if (typeof rank !== 'number' || Number.isNaN(rank))
      fail(`The rank of agent ${id} in team "${roster.name}" must be a number, not ${show(rank)}.`);
  return ranks.sort((a, b) => a.rank - b.rank).map(({ id }) => id);
}
