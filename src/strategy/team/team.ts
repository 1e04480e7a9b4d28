import type { Observable, OperatorFunction } from 'rxjs';
import { checkKeys, fail, show, suggest } from '../../base/errors.js';
import { callable, nameList } from '../../base/options.js';
import type { Stage } from '../../streams/run/stages/stage.js';
import type { Agent, World } from '../../world/agent.js';
import { checkName, Kind } from '../../world/kind.js';
import type { Snapshot } from '../../world/snapshot/snapshot.js';
import type { Evaluation, Results } from '../evaluation/evaluation.js';
import type { Decision } from '../selection/selection.js';
import type { Rival, Situation } from '../selection/situation.js';
import { readStrategies, type Shares, type Strategies, type Strategy } from '../strategies.js';
import { engineStages, type Watch } from './engines.js';
import { readPlaybook, type Assignment } from './playbook.js';
import { Roster, sidesOf } from './roster.js';
import {
  beliefs,
  decisions,
  type Snapshots,
  type TeamBelief,
  type TeamDecision,
} from './streams.js';
import { teams, teamsIn, type TeamView } from './team-state.js';

export interface TeamOptions<F, S extends string, P extends string, Q extends string = P> {
  /**
   * Kinds of agent, and sub-teams. Of a kind with a `team` field, only the agents in which it is
   * this team's name belong.
   */
  members: Kind<F> | readonly (Kind<F> | Team)[];
  strategies: Strategies<S, P, Q>;
  /** Policies that no strategy names, which evaluation may try and selection may take over. */
  spare?: readonly P[];
  /** The strategy to begin with, or the chance of each. The default is the first. */
  start?: NoInfer<S> | Shares<NoInfer<S>> | ((world: World) => NoInfer<S>);
  /**
   * Deals the roles afresh in each tick, the first to the lowest rank. Without it members keep
   * their roles, and the last in line takes over from one who is lost.
   */
  rank?: (member: Agent<F>) => number;
  /** For each team to watch, by name: from sightings to a belief. */
  // eslint-disable-next-line @typescript-eslint/no-explicit-any -- Each library reads fields of its own.
  inference?: Readonly<Record<string, OperatorFunction<Watch<any>, Rival>>>;
  /** From the members' rewards to scores and advice. With no selection, advice is always taken. */
  evaluation?: OperatorFunction<Results, Evaluation>;
  /** From beliefs, advice and scores to the final decision. */
  selection?: OperatorFunction<Situation, Decision>;
  /**
   * The running scores that the team can see, by team, for selection to learn from. Its own is
   * otherwise the sum of its members' rewards.
   */
  scoreboard?: (world: World) => Readonly<Record<string, number | undefined>>;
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

const KEYS = 'members strategies spare start rank inference evaluation selection scoreboard'.split(
  ' ',
);

export class Team<S extends string = string, P extends string = string> {
  readonly strategies: Readonly<Record<S, Strategy<P>>>;
  /** Fills the roles and runs the engines, of the sub-teams too. */
  readonly stages: Stage;
  /** @internal */
  readonly roster: Roster;
  /** @internal */
  readonly start: TeamOptions<unknown, string, P>['start'];
  readonly #rivals: readonly string[];
  readonly #squads: readonly Team[];

  constructor(
    readonly name: string,
    options: TeamOptions<unknown, S, P>,
  ) {
    checkName(name, 'A team');
    const what = `Team "${name}"`;
    checkKeys(options, KEYS, what);
    if (options.spare !== undefined) nameList(options.spare, `${what}: spare`);
    for (const key of ['rank', 'scoreboard'] as const)
      if (options[key]) callable(options[key], `${what}: ${key}`);
    this.strategies = readStrategies(options.strategies, what);
    const members = [options.members].flat();
    for (const member of members.length > 0 ? members : [undefined])
      if (!(member instanceof Kind || member instanceof Team))
        fail(`${what} needs members: kinds, or other teams, not ${show(member)}.`);
    const squads = members.filter((member) => member instanceof Team);
    const kinds = members.filter((member) => member instanceof Kind);
    for (const kind of kinds) {
      const sides = sidesOf(kind);
      if (sides && !sides.includes(name))
        fail(`No ${kind.name} can be in team "${name}". ${suggest(name, sides)}`);
    }
    const rosters = squads.map(({ roster }) => roster);
    this.roster = new Roster(name, this.strategies, kinds, rosters, options);
    this.stages = [squads, engineStages(this.roster, options)];
    this.start = options.start;
    this.#squads = squads;
    this.#rivals = Object.keys(options.inference ?? {});
  }

  /** @internal Its stages for a run in which it plays `assignment`, and so needs no engines. */
  playing(assignment: Assignment): Stage {
    const { roster, name } = this;
    const playbook = readPlaybook(
      typeof assignment === 'string'
        ? { strategies: { [assignment]: roster.strategy(assignment) } }
        : assignment,
      `parameter "team.${name}"`,
    );
    for (const strategy of Object.values(playbook.strategies)) roster.checkPlayable(strategy);
    return [
      (world) => roster.assign(world, playbook),
      this.#squads,
      (world) => roster.assignRoles(world),
    ];
  }

  /** @internal A team that has no members yet is taken to be as long as its longest list. */
  outline(snapshot: Snapshot): TeamOutline {
    const { name, strategies, roster } = this;
    const squads = this.#squads;
    const lengths = Object.values<Strategy>(strategies).map(({ policies }) => policies.length);
    const size = this.get(snapshot)?.members.length || squads.length || Math.max(...lengths);
    const roles = Array.from(
      { length: size },
      (_, role) => squads.at(role)?.roster.choices ?? roster.repertoire,
    );
    return { name, strategies, roles, hasSubTeams: squads.length > 0 };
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
    this.roster.form(world);
    this.roster.switchTo(world, strategy, 'order', reason);
  }
}
