/** What a snapshot holds about its teams. */
import type { Weights } from '../../agents/fsa/weighted.js';
import type { World } from '../../world/agent.js';
import { TEAMS } from '../../world/snapshot/records.js';
import type { Snapshot } from '../../world/snapshot/snapshot.js';
import { state } from '../../world/state.js';
import type { Advice, Score } from '../evaluation/evaluation.js';
import type { Choice } from '../selection/decision.js';
import type { LearnedPayoffs } from '../selection/payoffs.js';
import type { Rival } from '../selection/situation.js';
import type { Strategy } from '../strategies.js';

/** A team at the end of a tick. */
export interface TeamView {
  /** The strategy that it plays. */
  readonly strategy: string;
  /** By role: the ids of agents, and the names of sub-teams. */
  readonly members: readonly (number | string)[];
  /** The policy of each role. A sub-team's policy is one of its own strategies. */
  readonly policies: readonly string[];
  /** What the team believes of each team that it watches. */
  readonly rivals: Readonly<Record<string, Rival>>;
  /** How each policy has done within the present strategy. */
  readonly scores: Readonly<Record<string, Score>>;
  /** The change of policy that evaluation now recommends. */
  readonly advice: Advice | null;
  /** The payoff that selection expects of each strategy. */
  readonly expected: Readonly<Record<string, number>>;
  /** The payoffs that selection has learned, which another team can be given. */
  readonly learned: LearnedPayoffs;
  /** The latest decision that changed something. */
  readonly last: (Omit<TeamEvent, 'team'> & { readonly tick: number }) | null;
  /** @internal The reason of the latest decision of any sort. */
  readonly reason: string;
  /** @internal The strategy's policies as adapted, one for each role that it names or fills. */
  readonly plan: readonly string[];
  /** @internal What the teams above hand down. */
  readonly above: InheritedOrders;
  /** @internal The strategy that the run's parameters make it play throughout. */
  readonly assigned?: Strategy;
}

/** @internal What a team passes on from the teams above it. */
export interface InheritedOrders {
  /** The product of the strategies' weights. */
  readonly weights: Weights | null;
  /** The names of the states to which a reward is added. */
  readonly accounts: readonly string[];
}

/** The data of a `decision` event. */
export interface TeamEvent {
  readonly team: string;
  /** `order` is a change made by a superior team, or with `team.order()`. */
  readonly choice: Choice | 'order';
  /** Policies if the choice is `adapt`, and otherwise strategies. */
  readonly from: string;
  readonly to: string;
  readonly reason: string;
}

/** The state that holds every team of a run, by name. */
export const teams = state<Readonly<Record<string, TeamView | undefined>>>(TEAMS, {});

/** Every team in a snapshot, by name. Teams form in the first tick. */
export const teamsIn = (snapshot: Snapshot): Readonly<Record<string, TeamView | undefined>> =>
  snapshot.get(teams);

/** The view of a team that has formed. */
export const viewOf = (name: string): TeamView => teams.get()[name] as TeamView;

/** Changes part of a team's view. */
export function amend(name: string, changes: Partial<TeamView>): void {
  const all = teams.get();
  teams.set({ ...all, [name]: { ...(all[name] as TeamView), ...changes } });
}

/** Notes a decision in the team's view, and emits it as a `decision` event. */
export function announce(world: World, { team, ...decision }: TeamEvent): void {
  const { choice, reason } = decision;
  amend(
    team,
    choice === 'ignore' ? { reason } : { reason, last: { tick: world.tick, ...decision } },
  );
  world.emit('decision', { team, ...decision });
}
