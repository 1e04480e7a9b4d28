import { fail, show } from '../../base/errors.js';
import { checkOptions, keyed } from '../../base/options.js';
import type { Agent, AgentData } from '../../world/agent.js';
import type { Kind } from '../../world/kind.js';
import type { Snapshot } from '../../world/snapshot/snapshot.js';
import type { ValueOf, ValueSpace } from './spaces.js';

/** Which agents an environment controls, and what they observe, do and earn. */
export interface EnvironmentOptions<P, F, O, A extends ValueSpace> {
  /** The kind, or kinds, whose agents are controlled from outside. */
  agents: Kind<F> | readonly Kind<F>[];
  /** Which of them. It is asked once, when an agent is first seen. By default, all. */
  where?: (self: Agent<F>) => boolean;
  /** The set that each action must lie in, from `discrete` or `box`. */
  actions: A;
  /** If given, each observation is checked against it. */
  observations?: ValueSpace;
  /** What an agent perceives at the end of a step. It may ask what a sensor may. */
  observe: (self: Agent<F>) => O;
  /** Carries an action out at the start of a step. Not needed if the model uses `controlled`. */
  act?: (self: Agent<F>, action: ValueOf<A>) => unknown;
  /** An agent's reward for one tick. If it has died, `agent` is as it was before the tick. */
  reward: (agent: AgentData<F>, transition: Transition<F>) => number;
  /** The model's parameters, under those of each reset. */
  params?: Partial<P>;
  /** The tick at which an episode is truncated. */
  ticks?: number;
  /** How many ticks an action holds for. Their rewards are added up. The default is 1. */
  ticksPerStep?: number;
}

/** One tick, as a reward sees it. */
export interface Transition<F> {
  /** Whether the agent has lived through it. */
  readonly alive: boolean;
  /** The agent as it was before the tick. */
  readonly before: AgentData<F>;
  /** The world after the tick. */
  readonly snapshot: Snapshot;
  /** The world before it. */
  readonly previous: Snapshot;
}

/** The seed and parameters of an episode. */
export interface ResetOptions<P> {
  /** Without one, an episode takes the next seed in the series that the last one began. */
  seed?: string | number;
  /** Parameters for this episode, over those of the environment. */
  params?: Partial<P>;
}

export function checkReset(options: ResetOptions<object>): void {
  checkOptions(options, 'reset()', { seed: checkSeed, params: keyed });
}

function checkSeed(seed: unknown): void {
  if (typeof seed !== 'string' && typeof seed !== 'number')
    fail(`The seed must be text or a number, not ${show(seed)}.`);
}

/** Each record is keyed by agents' names, such as `wolf_0`. */
export interface Observed<O> {
  /** What each agent observes now. */
  readonly observations: Record<string, O>;
  /** Each agent's id in the model. */
  readonly infos: Record<string, { id: number }>;
}

/** What a step gives, for each agent that acted in it or was born in it. */
export interface Stepped<O> extends Observed<O> {
  /** Each agent's rewards over the ticks of the step, added up. */
  readonly rewards: Record<string, number>;
  /** True for an agent that has died, and for all once the model has ended. */
  readonly terminations: Record<string, boolean>;
  /** True for all once the tick limit has stopped the episode, even for one that has just died. */
  readonly truncations: Record<string, boolean>;
}
