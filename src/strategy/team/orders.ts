/** A member's side of a team: following its policy, reporting what it sees, and being rewarded. */
import { withWeights } from '../../agents/fsa/weighted.js';
import { fail, show, suggest } from '../../base/errors.js';
import { finite } from '../../base/finite.js';
import { checkArity } from '../../base/options.js';
import { explain, inspected } from '../../streams/chain/inspection.js';
import { decider, type Decider } from '../../streams/operators/decider.js';
import type { Agent, World } from '../../world/agent.js';
import { memory } from '../../world/memory.js';
import { ORDERS, REPORTS } from '../../world/snapshot/records.js';
import { state, type State } from '../../world/state.js';
import type { Sighting } from '../inference/sighting.js';
import { readStrategies, type Strategies } from '../strategies.js';
import { noteTurn } from './enrolment.js';
import type { Mandate } from './team-state.js';
import { Team } from './team.js';

/** What a team has told one member. */
export interface Orders extends Mandate {
  readonly team: string;
  readonly strategy: string;
  readonly role: number;
  readonly policy: string;
}

/** A sighting of a member of `team`, which may be left out by a team that watches only one. */
export type Report = Sighting & { readonly team?: string };

interface Member {
  readonly id: number;
  readonly alive: boolean;
  readonly kind: string;
  readonly world: World;
}

export const orders = memory<Orders | null>(ORDERS, null);
export const reports = memory<readonly { tick: number; seen: readonly Report[] }[]>(REPORTS, []);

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
    noteTurn(world, team, self, obey);
    return decision;
  };
  return decider(obey, { parts: deciders.values() });
}

/** The team, strategy, role and policy of a live member. */
export function ordersOf(member: Member): Orders {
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
  member: Member,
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
export function reward(member: Member, amount: number): void {
  checkArity(arguments, 2, 'reward()');
  finite(amount, 'A reward');
  const names = ordersOf(member).accounts;
  for (let i = 0; i < names.length; i++) account(names[i]).add(amount);
}

const accounts = new Map<string, State<number>>();

/** The running total of a policy's rewards. It outlives the members who earned them. */
export function account(name: string): State<number> {
  let total = accounts.get(name);
  if (!total) accounts.set(name, (total = state(name, 0)));
  return total;
}
