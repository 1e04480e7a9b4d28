import type { Weights } from '../agents/fsa/weighted.js';
import type { Agent } from '../world/agent.js';
import { fail, show, suggest } from '../world/errors.js';
import type { Kind } from '../world/kind.js';
import type { World } from '../world/world.js';
import type { Advice } from './evaluation.js';
import { accountName, orders, type Orders } from './orders.js';
import { amend, announce, teams, viewOf } from './record.js';
import type { TeamEvent, TeamView } from './record.js';
import type { Strategy } from './strategies.js';

type Members = TeamView['members'];

interface Rules {
  spare?: readonly string[];
  start?: string | ((world: World) => string);
  rank?: (member: Agent<unknown>) => number;
}

const rostersIn = new WeakMap<World, Map<string, Roster>>();

/** Who is in a team, in which role, and under what orders. All of its state is in the snapshot. */
export class Roster {
  /** The names of the strategies, and of every policy that a member can be given. */
  readonly choices: readonly string[];
  readonly repertoire: readonly string[];

  constructor(
    readonly name: string,
    readonly strategies: Readonly<Record<string, Strategy>>,
    private readonly kinds: readonly Kind<unknown>[],
    private readonly squads: readonly Roster[],
    private readonly rules: Rules,
  ) {
    const named = Object.values(strategies).flatMap(({ policies }) => policies);
    this.choices = Object.freeze(Object.keys(strategies));
    this.repertoire = Object.freeze([...new Set([...named, ...(rules.spare ?? [])])]);
    if (typeof rules.start === 'string') this.strategy(rules.start);
    if (rules.rank && squads.length > 0)
      fail(`Team "${name}" cannot rank sub-teams. They take their roles in the order given.`);
    if (kinds.length === 0)
      for (const { policies } of Object.values(strategies))
        squads.forEach((squad, role) => squad.strategy(policies[role % policies.length]));
  }

  strategy(name: string): Strategy {
    if (Object.hasOwn(this.strategies, name)) return this.strategies[name];
    const remedy = suggest(String(name), this.choices);
    return fail(`Team "${this.name}" has no strategy ${show(name)}. ${remedy}`);
  }

  /** Puts the team in the world, with no members yet, unless it is there. */
  form(world: World): void {
    this.#claimName(world);
    if (teams.get()[this.name]) return;
    for (const squad of this.squads) squad.form(world);
    const { start = this.choices[0] } = this.rules;
    const strategy = typeof start === 'function' ? start(world) : start;
    amend(this.name, {
      ...{ strategy, plan: this.strategy(strategy).policies, members: [], policies: [] },
      ...{
        rivals: {},
        scores: {},
        advice: null,
        expected: {},
        learned: {},
        last: null,
        reason: '',
      },
      above: { weights: null, accounts: [] },
    });
  }

  /** The team's living agents, and with `deep` those of its sub-teams. */
  agents(world: World, deep = false): Agent<unknown>[] {
    const agents: Agent<unknown>[] = [];
    for (const kind of this.kinds) {
      const split = 'team' in kind.fields;
      for (const agent of world.all(kind as Kind<{ team: unknown }>))
        if (!split || agent.team === this.name) agents.push(agent);
    }
    return deep ? agents.concat(...this.squads.map((squad) => squad.agents(world, true))) : agents;
  }

  /** Deals the roles to those who are present. */
  muster(world: World): void {
    const { rank } = this.rules;
    const before = viewOf(this.name).members;
    const agents = this.agents(world);
    const squads = this.squads.filter(({ name }) => viewOf(name).members.length > 0);
    const present = rank
      ? this.#ranked(agents, rank)
      : [...squads.map(({ name }) => name), ...agents.map(({ id }) => id)];
    if (same(present, before)) return;
    const members = rank ? present : keepingRoles(before, present);
    if (same(members, before)) return;
    this.#dismiss(world, before, present);
    this.#deploy(world, { members });
  }

  switchTo(world: World, to: string, choice: TeamEvent['choice'], reason: string): void {
    const { policies: plan } = this.strategy(to);
    const from = viewOf(this.name).strategy;
    if (from === to) return;
    announce(world, { team: this.name, choice, from, to, reason });
    this.#deploy(world, { strategy: to, plan, scores: {}, advice: null });
  }

  /** Gives the least important role that has the policy `from` the policy `to`. */
  adapt(world: World, { from, to, reason }: Advice): void {
    const { policies, plan } = viewOf(this.name);
    if (!this.repertoire.includes(to))
      fail(
        `Team "${this.name}" has no policy ${show(to)}. Add it to spare. ${suggest(String(to), this.repertoire)}`,
      );
    const role = policies.lastIndexOf(from);
    if (role < 0 || from === to) return;
    announce(world, { team: this.name, choice: 'adapt', from, to, reason });
    const adapted = [...policies.with(role, to), ...plan.slice(policies.length)];
    this.#deploy(world, { plan: adapted, advice: null });
  }

  #deploy(world: World, changes: Partial<TeamView>): void {
    const before = viewOf(this.name);
    const { strategy, plan, members, above } = { ...before, ...changes };
    const { policies: pattern, weights: own } = this.strategy(strategy);
    const policies = members.map((_, role) => plan.at(role) ?? pattern[role % pattern.length]);
    amend(this.name, { ...changes, policies });
    const weights = own ? product(own, above.weights ?? {}) : above.weights;
    members.forEach((member, role) => {
      const policy = policies[role];
      const accounts = [accountName(this.name, policy), ...above.accounts];
      const squad = this.squads.find(({ name }) => name === member);
      const agent = squad ? undefined : world.find(member as number);
      if (agent) this.#brief(agent, { team: this.name, strategy, role, policy, weights, accounts });
      if (!squad) return;
      squad.#deploy(world, { above: { weights, accounts } });
      // A sub-team keeps what it chose for itself until its orders change.
      if (before.policies[before.members.indexOf(member)] !== policy)
        squad.switchTo(world, policy, 'order', `${this.name} plays ${strategy}`);
    });
  }

  #claimName(world: World): void {
    const known = rostersIn.get(world) ?? new Map<string, Roster>();
    if (known.get(this.name) === this) return;
    if (known.has(this.name))
      fail(`Two teams are named "${this.name}". Declare it once, or give each its own name.`);
    rostersIn.set(world, known.set(this.name, this));
  }

  #brief(agent: Agent, next: Orders): void {
    const { team = this.name } = orders.get(agent) ?? {};
    if (team !== this.name && !('team' in agent))
      fail(
        `Teams "${team}" and "${this.name}" both have every ${agent.kind}. Give the kind a team field that names one.`,
      );
    orders.set(agent, next);
  }

  /** Withdraws the orders of those who have left the team alive. */
  #dismiss(world: World, before: Members, present: Members): void {
    const here = new Set(present);
    for (const member of before) {
      const agent = typeof member === 'number' && !here.has(member) && world.find(member);
      if (agent && orders.get(agent)?.team === this.name) orders.set(agent, null);
    }
  }

  #ranked(agents: Agent<unknown>[], rank: NonNullable<Rules['rank']>): Members {
    const ranks = agents.map((agent) => ({ id: agent.id, rank: rank(agent) }));
    for (const { id, rank } of ranks)
      if (typeof rank !== 'number' || Number.isNaN(rank))
        fail(`The rank of agent ${id} in team "${this.name}" must be a number, not ${show(rank)}.`);
    return ranks.sort((a, b) => a.rank - b.rank).map(({ id }) => id);
  }
}

const same = (a: Members, b: Members): boolean =>
  a.length === b.length && a.every((member, i) => member === b[i]);

/** Survivors keep their roles. Newcomers fill the gaps, and then so do the last in line. */
function keepingRoles(before: Members, present: Members): Members {
  const [old, here] = [new Set(before), new Set(present)];
  const spare = [
    ...present.filter((member) => !old.has(member)),
    ...before.slice(present.length).filter((member) => here.has(member)),
  ].reverse();
  return present.map((_, role) => (here.has(before[role]) ? before[role] : spare.pop())) as Members;
}

function product(a: Weights, b: Weights): Weights {
  const states = Object.keys({ ...a, ...b });
  return Object.fromEntries(states.map((state) => [state, (a[state] ?? 1) * (b[state] ?? 1)]));
}
