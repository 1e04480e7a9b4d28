import type { Weights } from '../../agents/fsa/weighted.js';
import { equal } from '../../base/equal.js';
import { fail, show, suggest } from '../../base/errors.js';
import { sum } from '../../base/lists.js';
import type { Agent, World } from '../../world/agent.js';
import { forgetOffsets } from '../../world/internal.js';
import type { Kind } from '../../world/kind.js';
import { accountName } from '../../world/snapshot/records.js';
import type { Advice } from '../evaluation/evaluation.js';
import { lineupOf, type Shares, type Strategy } from '../strategies.js';
import { enrol, enrolmentOf } from './enrolment.js';
import { orders, type Orders } from './orders.js';
import { checkStart, type Playbook } from './playbook.js';
import { keepingRoles, sameMembers, type Member, type Members } from './succession.js';
import { amend, announce, teams, viewOf, type TeamEvent, type TeamView } from './team-state.js';
import { WeightAudit } from './weight-audit.js';

interface Rules {
  spare?: readonly string[];
  start?: string | Shares | ((world: World) => string);
  rank?: (member: Agent<unknown>) => number;
}

/** For a list of members by role, the same members as they are found: a quick test for no change. */
const rolls = new WeakMap<Members, Members>();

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
  superior: Roster | undefined;
  /** The runs that began with this team in their snapshot, until it first assigns roles there. */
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
    for (const squad of squads) squad.superior = this;
    if (typeof rules.start === 'string') this.strategy(rules.start);
    else if (rules.start !== undefined && typeof rules.start !== 'function')
      checkStart(rules.start, this.choices, `team "${name}"`);
    if (rules.rank && squads.length > 0)
      fail(`Team "${name}" cannot rank sub-teams. They take their roles in the order given.`);
    for (const strategy of Object.values(strategies)) this.checkPlayable(strategy);
  }

  /** Throws unless the members know the policies that `strategy` gives them. */
  checkPlayable(strategy: Strategy): void {
    const { kinds, squads, repertoire } = this;
    if (kinds.length === 0)
      return lineupOf(strategy, squads.length).forEach((policy, role) =>
        squads[role].strategy(policy),
      );
    const known = [...repertoire, ...squads.flatMap(({ choices }) => choices)];
    for (const policy of strategy.policies) if (!known.includes(policy)) this.#refuse(policy);
  }

  strategy(name: string): Strategy {
    if (Object.hasOwn(this.strategies, name)) return this.strategies[name];
    const remedy = suggest(String(name), this.choices);
    return fail(`Team "${this.name}" has no strategy ${show(name)}. ${remedy}`);
  }

  /** Puts the team in the world, with no members yet, unless it is there. */
  form(world: World): void {
    const isNew = enrol(world, this, () => this.#auditOf(this.strategies));
    if (teams.get()[this.name]) return isNew ? this.#inherit(world) : undefined;
    for (const squad of this.squads) squad.form(world);
    const { start = this.choices[0] } = this.rules;
    const strategy =
      typeof start === 'function'
        ? start(world)
        : typeof start === 'object'
          ? this.#draw(world, start)
          : start;
    amend(this.name, { strategy, plan: planOf(this.strategy(strategy)), ...NEWLY_FORMED });
  }

  /** Makes the team play one strategy of `playbook` for the whole run, whatever it is ordered. */
  assign(world: World, { strategies, start }: Playbook): void {
    this.form(world);
    const enrolment = enrolmentOf(world, this);
    if (!enrolment.assigned)
      Object.assign(enrolment, { assigned: true, audit: this.#auditOf(strategies) });
    const held = viewOf(this.name);
    if (held.assigned && equal(held.assigned, strategies[held.strategy])) return;
    const strategy = this.#draw(world, start);
    const assigned = strategies[strategy];
    this.#deploy(world, { strategy, assigned, plan: planOf(assigned) });
  }

  /** The names are sorted, so that a seed draws the same from a file whose keys a tool has reordered. */
  #draw(world: World, chances: Shares): string {
    const names = Object.keys(chances).sort();
    const odds = names.map((name) => chances[name] as number);
    return names[world.stream(`${this.name}:start`).weighted(odds)];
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
  assignRoles(world: World): void {
    enrolmentOf(world, this).audit.review();
    this.#deal(world);
    if (this.#inherited.delete(world)) this.#catchUp(world);
  }

  #deal(world: World): void {
    const { rank } = this.rules;
    const before = viewOf(this.name).members;
    const agents = this.agents(world);
    const enrolment = enrolmentOf(world, this);
    const below = sum(this.squads.map((squad) => enrolmentOf(world, squad)?.largest ?? 0));
    enrolment.largest = Math.max(enrolment.largest, agents.length + below);
    const squads = this.squads.filter(({ name }) => viewOf(name).members.length > 0);
    const present = rank ? this.#ranked(agents, rank) : squads.map(({ name }): Member => name);
    if (!rank) for (let i = 0; i < agents.length; i++) present.push(agents[i].id);
    if (sameMembers(present, rolls.get(before) ?? before)) return;
    const members = rank ? present : keepingRoles(before, present);
    if (!sameMembers(members, before)) {
      this.#dismiss(world, before, present);
      this.#deploy(world, { members });
    }
    if (!rank) rolls.set(viewOf(this.name).members, present);
  }

  switchTo(world: World, to: string, choice: TeamEvent['choice'], reason: string): void {
    const plan = planOf(this.strategy(to));
    const { strategy: from, assigned } = viewOf(this.name);
    if (from === to || assigned) return;
    announce(world, { team: this.name, choice, from, to, reason });
    this.#deploy(world, { strategy: to, plan, scores: {}, advice: null });
  }

  /** Gives the least important role that has the policy `from` the policy `to`. */
  adapt(world: World, { from, to, reason }: Advice): void {
    const { policies, plan } = viewOf(this.name);
    if (!this.repertoire.includes(to)) this.#refuse(to);
    const role = policies.lastIndexOf(from);
    if (role < 0 || from === to) return;
    announce(world, { team: this.name, choice: 'adapt', from, to, reason });
    const adapted = [...policies.with(role, to), ...plan.slice(policies.length)];
    this.#deploy(world, { plan: adapted, advice: null });
  }

  #refuse(policy: string): never {
    const remedy = suggest(String(policy), this.repertoire);
    return fail(`Team "${this.name}" has no policy ${show(policy)}. Add it to spare. ${remedy}`);
  }

  #deploy(world: World, changes: Partial<TeamView>): void {
    const before = viewOf(this.name);
    const { strategy, plan, members, above, assigned } = { ...before, ...changes };
    const played = assigned ?? this.strategy(strategy);
    const { policies: order, shares, weights: own } = played;
    const lineup = lineupOf(played, members.length);
    // Ranked members take shares in blocks, so that the lowest ranks have the first policy.
    if (shares && this.rules.rank) lineup.sort((a, b) => order.indexOf(a) - order.indexOf(b));
    const policies = lineup.map((policy, role) => plan.at(role) ?? policy);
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
    return this.superior ? this.superior.#allies() : this.#withSquads();
  }

  #withSquads(): Roster[] {
    return [this, ...this.squads.flatMap((squad) => squad.#withSquads())];
  }

  #auditOf(strategies: Playbook['strategies']): WeightAudit {
    const kinds = this.#withSquads().flatMap((roster) => roster.kinds.map(({ name }) => name));
    return new WeightAudit(this.name, strategies, kinds);
  }

  #inherit(world: World): void {
    const { strategy, assigned } = viewOf(this.name);
    if (!assigned && !Object.hasOwn(this.strategies, strategy))
      fail(
        `Team "${this.name}" no longer has its strategy "${strategy}". Name another in the migrate of loadGame(), as state.teams.${this.name}.strategy.`,
      );
    this.#inherited.add(world);
  }

  /** Brings a team that a snapshot held in line with today's strategies. A change that it made itself stays. */
  #catchUp(world: World): void {
    const { strategy, plan, last, assigned } = viewOf(this.name);
    if (assigned) return enrolmentOf(world, this).assigned ? undefined : this.#release(world);
    const adapted =
      last?.choice === 'adapt' && plan.every((policy) => this.repertoire.includes(policy));
    this.#deploy(world, {
      plan: adapted ? plan : planOf(this.strategy(strategy)),
    });
  }

  /** Returns a team to its own strategies, in a run that starts from one in which it had an assignment. */
  #release(world: World): void {
    const { strategy: held } = viewOf(this.name);
    const strategy = this.choices.includes(held) ? held : this.choices[0];
    this.#deploy(world, { strategy, assigned: undefined, plan: planOf(this.strategy(strategy)) });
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

/** Shares name no roles, so they leave the plan empty until it is adapted. */
const planOf = ({ policies, shares }: Strategy): readonly string[] => (shares ? [] : policies);

function product(a: Weights, b: Weights): Weights {
  const states = Object.keys({ ...a, ...b });
  return Object.fromEntries(states.map((state) => [state, (a[state] ?? 1) * (b[state] ?? 1)]));
}
