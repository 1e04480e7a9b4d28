import { declaredStates, type Weights } from '../../agents/fsa/weighted.js';
import type { Agent } from '../../world/agent.js';
import { fail, show, suggest } from '../../base/errors.js';
import type { Kind } from '../../world/kind.js';
import type { World } from '../../world/agent.js';
import { forgetOffsets } from '../../world/internal.js';
import type { Advice } from '../evaluation/evaluation.js';
import { accountName, orders, type Orders } from './orders.js';
import { amend, announce, teams, viewOf } from './record.js';
import type { TeamEvent, TeamView } from './record.js';
import type { Strategy } from './strategies.js';

type Member = number | string;
type Members = readonly Member[];

interface Rules {
  spare?: readonly string[];
  start?: string | ((world: World) => string);
  rank?: (member: Agent<unknown>) => number;
}

/** For a list of members by role, the same members as they are found: a quick test for no change. */
const rolls = new WeakMap<Members, Members>();
const rostersIn = new WeakMap<World, Map<string, Roster>>();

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

/** Who is in a team, in which role, and under what orders. All of its state is in the snapshot. */
export class Roster {
  /** The names of the strategies, and of every policy that a member can be given. */
  readonly choices: readonly string[];
  readonly repertoire: readonly string[];
  #superior: Roster | undefined;
  /** The runs that began with this team in their snapshot, until its first muster there. */
  readonly #inherited = new WeakSet<World>();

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
    for (const squad of squads) squad.#superior = this;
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
    const isNew = this.#claimName(world);
    if (teams.get()[this.name]) return isNew ? this.#inherit(world) : undefined;
    this.#checkWeights();
    for (const squad of this.squads) squad.form(world);
    const { start = this.choices[0] } = this.rules;
    const strategy = typeof start === 'function' ? start(world) : start;
    amend(this.name, { strategy, plan: this.strategy(strategy).policies, ...NEWLY_FORMED });
  }

  /**
   * A rival need not be a team: it may be a person, or in a host's game. So a strange name is
   * refused only if there is another side that it could have meant.
   */
  checkRivals(rivals: readonly string[]): void {
    const allies = this.#allies();
    const sides = new Set([
      ...Object.keys(teams.get()),
      ...allies.flatMap(({ kinds }) => kinds.flatMap((kind) => sidesOf(kind) ?? [])),
    ]);
    const strange = rivals.find((rival) => !sides.has(rival));
    for (const name of [...rivals, ...allies.map(({ name }) => name)]) sides.delete(name);
    if (strange !== undefined && sides.size > 0)
      fail(
        `Team "${this.name}" watches "${strange}", but there is no team "${strange}". ` +
          `${suggest(strange, sides)} If it is another side, make it a team, or a choice of the team field.`,
      );
  }

  /** The team's living agents, and with `deep` those of its sub-teams. */
  agents(world: World, deep = false): Agent<unknown>[] {
    const groups = this.kinds.map((kind): Agent<unknown>[] => {
      const all = world.all(kind as Kind<{ team: unknown }>);
      return 'team' in kind.fields ? all.filter(({ team }) => team === this.name) : all;
    });
    if (deep) for (const squad of this.squads) groups.push(squad.agents(world, true));
    return groups.length === 1 ? groups[0] : groups.flat();
  }

  /** Deals the roles to those who are present. */
  muster(world: World): void {
    this.#deal(world);
    if (this.#inherited.delete(world)) this.#catchUp(world);
  }

  #deal(world: World): void {
    const { rank } = this.rules;
    const before = viewOf(this.name).members;
    const agents = this.agents(world);
    const squads = this.squads.filter(({ name }) => viewOf(name).members.length > 0);
    const present = rank ? this.#ranked(agents, rank) : squads.map(({ name }): Member => name);
    if (!rank) for (let i = 0; i < agents.length; i++) present.push(agents[i].id);
    if (same(present, rolls.get(before) ?? before)) return;
    const members = rank ? present : keepingRoles(before, present);
    if (!same(members, before)) {
      this.#dismiss(world, before, present);
      this.#deploy(world, { members });
    }
    if (!rank) rolls.set(viewOf(this.name).members, present);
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
    // Members with one policy share one list.
    const ledgers = new Map(
      this.repertoire.map((policy) => [
        policy,
        Object.freeze([accountName(this.name, policy), ...above.accounts]),
      ]),
    );
    members.forEach((member, role) => {
      const policy = policies[role];
      const accounts = ledgers.get(policy) as readonly string[];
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

  /** Every team under the same top team, this one included. */
  #allies(): Roster[] {
    const below = (roster: Roster): Roster[] => [roster, ...roster.squads.flatMap(below)];
    return this.#superior ? this.#superior.#allies() : below(this);
  }

  /** A policy may hide its machines in a function, so any machine's state is accepted. */
  #checkWeights(): void {
    for (const [strategy, { weights = {} }] of Object.entries(this.strategies))
      for (const state of Object.keys(weights))
        if (!declaredStates.has(state))
          fail(
            `Strategy "${strategy}" of team "${this.name}" weighs "${state}", which is no state of a machine. ` +
              suggest(state, declaredStates),
          );
  }

  /** Returns whether this is the team's first claim in this run. */
  #claimName(world: World): boolean {
    const known = rostersIn.get(world) ?? new Map<string, Roster>();
    if (known.get(this.name) === this) return false;
    if (known.has(this.name))
      fail(`Two teams are named "${this.name}". Declare it once, or give each its own name.`);
    rostersIn.set(world, known.set(this.name, this));
    return true;
  }

  #inherit(world: World): void {
    const { strategy } = viewOf(this.name);
    if (!Object.hasOwn(this.strategies, strategy))
      fail(
        `Team "${this.name}" no longer has its strategy "${strategy}". Name another in host()'s migrate, as state.teams.${this.name}.strategy.`,
      );
    this.#inherited.add(world);
  }

  /** Brings a team that a snapshot held in line with today's strategies. A change that it made itself stays. */
  #catchUp(world: World): void {
    const { strategy, plan, last } = viewOf(this.name);
    const adapted =
      last?.choice === 'adapt' && plan.every((policy) => this.repertoire.includes(policy));
    this.#deploy(world, { plan: adapted ? plan : this.strategy(strategy).policies });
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

  #ranked(agents: Agent<unknown>[], rank: NonNullable<Rules['rank']>): Member[] {
    const ranks = agents.map((agent) => {
      forgetOffsets(agent);
      return { id: agent.id, rank: rank(agent) };
    });
    for (const { id, rank } of ranks)
      if (typeof rank !== 'number' || Number.isNaN(rank))
        fail(`The rank of agent ${id} in team "${this.name}" must be a number, not ${show(rank)}.`);
    return ranks.sort((a, b) => a.rank - b.rank).map(({ id }) => id);
  }
}

/** The teams that a kind's `team` field can name, if it lists them. */
export const sidesOf = ({ fields }: Kind<unknown>): string[] | undefined =>
  Object.hasOwn(fields, 'team') ? fields.team.choices?.map(String) : undefined;

function same(a: Members, b: Members): boolean {
  if (a.length !== b.length) return false;
  for (let i = 0; i < a.length; i++) if (a[i] !== b[i]) return false;
  return true;
}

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
