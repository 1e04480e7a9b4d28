/** What a member can do besides follow: read its orders, report what it sees, and be rewarded. */
import { fail } from '../../base/errors.js';
import { finite } from '../../base/finite.js';
import { checkArity } from '../../base/options.js';
import type { World } from '../../world/agent.js';
import { orders, reports, type Orders, type Report } from './orders.js';
import { runTeams } from './roster/run-teams.js';

interface LiveMember {
  readonly id: number;
  readonly alive: boolean;
  readonly kind: string;
  readonly world: World;
}

/** The team, strategy, role and policy of a live member. */
export function ordersOf(member: LiveMember): Orders {
  return (
    orders.get(member) ??
    fail(
      `This ${member.kind} is in no team. Put its team in stages before its behaviours, and if the ` +
        "kind has a team field, give it the team's name.",
    )
  );
}

/**
 * Tells the member's team what it sees of others. This is all that inference ever learns of them.
 * The report is read in the next tick, if the member is still alive. `undefined` reports nothing.
 *
 * @example act((self, { foes }) => report(self, foes.map(({ id, post }) => ({ agent: id, state: post }))))
 */
export function report<R extends Report>(
  member: LiveMember,
  sightings: R | readonly R[] | undefined,
): void {
  checkArity(arguments, 2, 'report()', 'Put several sightings in a list.');
  if (sightings === undefined) return;
  const seen: readonly Report[] = Array.isArray(sightings) ? sightings : [sightings as Report];
  if (seen.length === 0) return;
  for (const sighting of seen)
    if (sighting?.agent === undefined)
      fail(
        'A sighting must say who was seen, as in report(self, { agent: foe.id, state: foe.post }).',
      );
  const { tick } = member.world;
  const unread = reports.get(member).filter((report) => report.tick >= tick - 1);
  reports.set(member, [...unread, { tick, seen }]);
}

/** Credits `amount`, which may be below 0, to the policy that the member follows. */
export function reward(member: LiveMember, amount: number): void {
  checkArity(arguments, 2, 'reward()');
  finite(amount, 'A reward');
  const names = ordersOf(member).accounts;
  const teams = runTeams(member.world);
  for (let i = 0; i < names.length; i++) teams.earnings(names[i]).add(amount);
}
