import { checkKeys, fail, show } from '../../base/errors.js';
import { isRecord } from '../../base/plain.js';
import type { Agent, AgentData } from '../../world/agent.js';
import type { Kind } from '../../world/kind.js';
import type { Snapshot } from '../../world/snapshot/snapshot.js';
import type { ValueOf, ValueSpace } from './spaces.js';

export interface EnvironmentOptions<P, F, O, A extends ValueSpace> {
  /** The kind, or kinds, whose agents are controlled from outside. */
  agents: Kind<F> | readonly Kind<F>[];
  /** Which of them. It is asked once, when an agent is first seen. By default, all. */
  where?: (self: Agent<F>) => boolean;
  actions: A;
  /** If given, each observation is checked against it. */
  observations?: ValueSpace;
  /** What an agent perceives at the end of a step. It may ask what a sensor may. */
  observe: (self: Agent<F>) => O;
  /** Carries an action out at the start of a step. Not needed if the model uses `controlled`. */
  act?: (self: Agent<F>, action: ValueOf<A>) => unknown;
  /** An agent's reward for one tick. If it has died, `agent` is as it was before the tick. */
  reward: (agent: AgentData<F>, transition: Transition<F>) => number;
  params?: Partial<P>;
  /** The tick at which an episode is truncated. */
  ticks?: number;
  /** How many ticks an action holds for. Their rewards are added up. The default is 1. */
  ticksPerStep?: number;
}

export interface Transition<F> {
  readonly alive: boolean;
  /** The agent as it was before the tick. */
  readonly before: AgentData<F>;
  readonly snapshot: Snapshot;
  readonly previous: Snapshot;
}

export interface ResetOptions<P> {
  /** Without one, an episode takes the next seed in the series that the last one began. */
  seed?: string | number;
  params?: Partial<P>;
}

export function checkReset(options: ResetOptions<object>): void {
  checkKeys(options, ['seed', 'params'], 'reset()');
  if (!['undefined', 'string', 'number'].includes(typeof options.seed))
    fail(`The seed must be text or a number, not ${show(options.seed)}.`);
  if (!isRecord(options.params ?? {}))
    fail(`params takes each value under its name, not ${show(options.params)}.`);
}

/** Each record is keyed by agents' names, such as `wolf_0`. */
export interface Observed<O> {
  readonly observations: Record<string, O>;
  /** Each agent's id in the model. */
  readonly infos: Record<string, { id: number }>;
}

export interface Stepped<O> extends Observed<O> {
  readonly rewards: Record<string, number>;
  /** True for an agent that has died, and for all once the model has ended. */
  readonly terminations: Record<string, boolean>;
  /** True for all once the tick limit has stopped the episode, even for one that has just died. */
  readonly truncations: Record<string, boolean>;
}
