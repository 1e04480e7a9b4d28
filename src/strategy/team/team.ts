import type { Observable } from 'rxjs';
import { fail, show, suggest } from '../../base/errors.js';
import { callable, checkOptions, nameList } from '../../base/options.js';
import type { Stage } from '../../streams/run/stages/stage.js';
import type { Agent, World } from '../../world/agent.js';
import { checkName, Kind } from '../../world/kind.js';
import type { Snapshot } from '../../world/snapshot/snapshot.js';
import { readPlaybook, type StrategyOrder } from '../playbook.js';
import { readStrategies, type Shares, type Strategies, type Strategy } from '../strategies.js';
import type { EngineOptions } from './engines/engine-options.js';
import { engineStages } from './engines/engines.js';
import { assignRoles } from './roster/assign-roles.js';
import { assignPlaybook, formTeam } from './roster/form-team.js';
import { switchTo } from './roster/issue-orders.js';
import { Roster, sidesOf } from './roster/roster.js';
import {
  beliefs,
  decisions,
  type Snapshots,
  type TeamBelief,
  type TeamDecision,
} from './streams.js';
import { teams, teamsIn, type TeamView } from './team-state.js';

/** The members, strategies and engines of a `team()`. */
export interface TeamOptions<
  F,
  S extends string,
  P extends string,
  Q extends string = P,
> extends EngineOptions {
  /**
   * Kinds of agent, and sub-teams. Of a kind with a `team` field, only the agents in which it is
   * this team's name belong.
   */
  members: Kind<F> | readonly (Kind<F> | Team)[];
  /** The ways in which it can play, by name: a policy for each role, or the share of each policy. */
  strategies: Strategies<S, P, Q>;
  /** Policies that no strategy names, which evaluation may try and selection may take over. */
  spare?: readonly P[];
  /** The strategy to begin with, or the chance of each. The default is the first. */
  start?: NoInfer<S> | Shares<NoInfer<S>> | ((world: World) => NoInfer<S>);
  /**
   * Assigns the roles afresh in each tick, the first to the lowest rank. Without it members keep
   * their roles, and the last in line takes over from one who is lost.
   */
  rank?: (member: Agent<F>) => number;
}

/**
 * Declares a team. Put it in the model's `stages` before its members' behaviours, in which
 * `follow` calls each member's policy.
 *
 * @example
 * const pack = team('pack', {
 *   members: wolf,
 *   strategies: { rush: ['chase'], surround: ['chase', 'left', 'right'] },
 *   inference: { herd: inferStrategy(library) },
 *   selection: select({ payoffs }),
 * });
 */
export function team<F, S extends string, const P extends string = never, Q extends string = never>(
  name: string,
  options: TeamOptions<F, S, P, Q>,
): Team<S, P | Q> {
  return new Team(name, options as TeamOptions<unknown, S, P | Q>);
}

/** What a search must know of a team. */
export interface TeamOutline {
  readonly name: string;
  readonly strategies: Readonly<Record<string, Strategy>>;
  /** The policies that each role can be given. */
  readonly roles: readonly (readonly string[])[];
  readonly hasSubTeams: boolean;
}

/** An option such as `rank: ranked && byDistance` may be switched off with any falsy value. */
const callableOrOff = (value: unknown, what: string): unknown => value && callable(value, what);

/** What `team()` makes: a stage of a model, and the way to read and order that team in any run. */
export class Team<S extends string = string, P extends string = string> {
  /** Its strategies by name, each in full. */
  readonly strategies: Readonly<Record<S, Strategy<P>>>;
  /** Fills the roles and runs the engines, of the sub-teams too. */
  readonly stages: Stage;
  /** @internal */
  readonly roster: Roster;
  /** @internal */
  readonly start: TeamOptions<unknown, string, P>['start'];
  readonly #rivals: readonly string[];
  readonly #subTeams: readonly Team[];

  constructor(
    readonly name: string,
    options: TeamOptions<unknown, S, P>,
  ) {
    checkName(name, 'A team');
    const what = `Team "${name}"`;
    checkOptions(options, what, {
      members: undefined,
      strategies: undefined,
      spare: nameList,
      start: undefined,
      rank: callableOrOff,
      inference: undefined,
      evaluation: undefined,
      selection: undefined,
      scoreboard: callableOrOff,
    });
    this.strategies = readStrategies(options.strategies, what);
    const members = [options.members].flat();
    for (const member of members.length > 0 ? members : [undefined])
      if (!(member instanceof Kind || member instanceof Team))
        fail(`${what} needs members: kinds, or other teams, not ${show(member)}.`);
    const subTeams = members.filter((member) => member instanceof Team);
    const kinds = members.filter((member) => member instanceof Kind);
    for (const kind of kinds) {
      const sides = sidesOf(kind);
      if (sides && !sides.includes(name))
        fail(`No ${kind.name} can be in team "${name}". ${suggest(name, sides)}`);
    }
    const rosters = subTeams.map(({ roster }) => roster);
    this.roster = new Roster(name, this.strategies, kinds, rosters, options);
    this.stages = [subTeams, engineStages(this.roster, options)];
    this.start = options.start;
    this.#subTeams = subTeams;
    this.#rivals = Object.keys(options.inference ?? {});
  }

  /** @internal Its stages for a run in which it plays `assignment`, and so needs no engines. */
  playing(assignment: StrategyOrder): Stage {
    const { roster, name } = this;
    const playbook = readPlaybook(
      typeof assignment === 'string'
        ? { strategies: { [assignment]: roster.strategy(assignment) } }
        : assignment,
      `parameter "team.${name}"`,
    );
    for (const strategy of Object.values(playbook.strategies)) roster.checkPlayable(strategy);
    return [
      (world) => assignPlaybook(world, roster, playbook),
      this.#subTeams,
      (world) => assignRoles(world, roster),
    ];
  }

  /** @internal A team that has no members yet is taken to be as long as its longest list. */
  outline(snapshot: Snapshot): TeamOutline {
    const { name, strategies, roster } = this;
    const subTeams = this.#subTeams;
    const lengths = Object.values<Strategy>(strategies).map(({ policies }) => policies.length);
    const size = this.get(snapshot)?.members.length || subTeams.length || Math.max(...lengths);
    const roles = Array.from(
      { length: size },
      (_, role) => subTeams.at(role)?.roster.choices ?? roster.repertoire,
    );
    return { name, strategies, roles, hasSubTeams: subTeams.length > 0 };
  }

  /** The team in a snapshot, or with none, in the tick being made. It forms in the first tick. */
  get(snapshot?: Snapshot): TeamView | undefined {
    return (snapshot ? teamsIn(snapshot) : teams.get())[this.name];
  }

  /**
   * What the team believes of a rival in a run, each time that changes. A team with one rival need not name it.
   *
   * @example squad.belief$(running).pipe(debounceTime(500, clock)).subscribe(({ best }) => show(best))
   */
  belief$(running: Snapshots, rival?: string): Observable<TeamBelief> {
    return beliefs(running, this.name, this.#rivals, rival);
  }

  /** The team's decisions in a run, with their reasons. */
  decision$(running: Snapshots): Observable<TeamDecision> {
    return decisions(running, this.name);
  }

  /** Switches to `strategy` at once. Call it in a command, or in a stage that is a function. */
  order(world: World, strategy: S, reason = 'it was ordered to'): void {
    formTeam(world, this.roster);
    switchTo(world, this.roster, strategy, 'order', reason);
  }
}
