import { fail, show, suggest } from '../../../base/errors.js';
import type { Agent, World } from '../../../world/agent.js';
import type { Kind } from '../../../world/kind.js';
import { checkStart } from '../../playbook.js';
import { lineupOf, type Shares, type Strategy } from '../../strategies.js';

/** The options of `team()` that say who plays what. */
export interface RosterOptions {
  spare?: readonly string[];
  start?: string | Shares | ((world: World) => string);
  rank?: (member: Agent<unknown>) => number;
}

/**
 * A team as it was declared: its members, strategies and policies. It serves many runs, so what
 * changes is in the snapshot (`TeamView`) or the run's `RunTeams`.
 */
export class Roster {
  /** The names of the strategies, and of every policy that a member can be given. */
  readonly choices: readonly string[];
  readonly repertoire: readonly string[];
  /** The team of which it is a sub-team. */
  superior: Roster | undefined;

  constructor(
    readonly name: string,
    readonly strategies: Readonly<Record<string, Strategy>>,
    readonly kinds: readonly Kind<unknown>[],
    readonly subTeams: readonly Roster[],
    readonly options: RosterOptions,
  ) {
    const named = Object.values(strategies).flatMap(({ policies }) => policies);
    this.choices = Object.freeze(Object.keys(strategies));
    this.repertoire = Object.freeze([...new Set([...named, ...(options.spare ?? [])])]);
    for (const subTeam of subTeams) subTeam.superior = this;
    if (typeof options.start === 'string') this.strategy(options.start);
    else if (options.start !== undefined && typeof options.start !== 'function')
      checkStart(options.start, this.choices, `team "${name}"`);
    if (options.rank && subTeams.length > 0)
      fail(`Team "${name}" cannot rank sub-teams. They take their roles in the order given.`);
    for (const strategy of Object.values(strategies)) this.checkPlayable(strategy);
  }

  /** Throws unless the members know the policies that `strategy` gives them. */
  checkPlayable(strategy: Strategy): void {
    const { kinds, subTeams, repertoire } = this;
    if (kinds.length === 0)
      return lineupOf(strategy, subTeams.length).forEach((policy, role) =>
        subTeams[role].strategy(policy),
      );
    const known = [...repertoire, ...subTeams.flatMap(({ choices }) => choices)];
    for (const policy of strategy.policies) if (!known.includes(policy)) this.refusePolicy(policy);
  }

  /** The strategy of this name. Throws if there is none. */
  strategy(name: string): Strategy {
    if (Object.hasOwn(this.strategies, name)) return this.strategies[name];
    const remedy = suggest(String(name), this.choices);
    return fail(`Team "${this.name}" has no strategy ${show(name)}. ${remedy}`);
  }

  /** The team's living agents, and with `deep` those of its sub-teams. */
  agents(world: World, deep = false): Agent<unknown>[] {
    const groups = this.kinds.map((kind): Agent<unknown>[] => {
      const all = world.all(kind as Kind<{ team: unknown }>);
      return 'team' in kind.fields ? all.filter(({ team }) => team === this.name) : all;
    });
    if (deep) for (const subTeam of this.subTeams) groups.push(subTeam.agents(world, true));
    return groups.length === 1 ? groups[0] : groups.flat();
  }

  /** Throws for a policy that is not in the repertoire. */
  refusePolicy(policy: string): never {
    const remedy = suggest(String(policy), this.repertoire);
    return fail(`Team "${this.name}" has no policy ${show(policy)}. Add it to spare. ${remedy}`);
  }

  /** Every team under the same top team, this one included. */
  allies(): Roster[] {
    return this.superior ? this.superior.allies() : this.withSubTeams();
  }

  /** This team and every team below it. */
  withSubTeams(): Roster[] {
    return [this, ...this.subTeams.flatMap((subTeam) => subTeam.withSubTeams())];
  }
}

/** The teams that a kind's `team` field can name, if it lists them. */
export const sidesOf = ({ fields }: Kind<unknown>): string[] | undefined =>
  Object.hasOwn(fields, 'team') ? fields.team.choices?.map(String) : undefined;
