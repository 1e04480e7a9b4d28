import { fail, show, suggest, whole } from '../../base/errors.js';
import { callable, checkOptions, keyed } from '../../base/options.js';
import { immutable, isRecord, type Plain } from '../../base/plain.js';
import { Model, type Commands, type Definition } from '../../streams/run/model.js';
import { run, type Run } from '../../streams/run/run.js';
import { freshSeed, replicationSeed } from '../../streams/run/seeds.js';
import type { World } from '../../world/agent.js';
import { forgetOffsets } from '../../world/internal.js';
import { Kind } from '../../world/kind.js';
import { Batch } from './batch.js';
import { ControlledAgents, type ControlledAgent } from './controlled-agents.js';
import { givenAction } from './controlled.js';
import { COMMAND, EnvironmentEpisode } from './episode.js';
import {
  checkReset,
  type EnvironmentOptions,
  type Observed,
  type ResetOptions,
  type Stepped,
} from './options.js';
import { checkSpace, type ValueOf, type ValueSpace } from './spaces.js';

/**
 * Hands some of a model's agents to outside code, with the semantics of PettingZoo's parallel API.
 *
 * @example
 * const hunt = environment(meadow, { agents: wolf, actions: discrete(4), observe, reward });
 * hunt.reset({ seed: 7 });
 * while (hunt.agents.length > 0) hunt.step(Object.fromEntries(hunt.agents.map((name) => [name, 0])));
 */
export function environment<P, M extends string, C extends Commands, F, O, A extends ValueSpace>(
  model: Model<P, M, C>,
  options: EnvironmentOptions<NoInfer<P>, F, O, A>,
): Environment<P, F, Plain<O>, A> {
  return new Environment(model, options as EnvironmentOptions<P, F, Plain<O>, A>);
}

/** A model whose agents outside code controls, one episode at a time. `environment()` makes one. */
export class Environment<
  P = Record<string, unknown>,
  F = object,
  O = unknown,
  A extends ValueSpace = ValueSpace,
> {
  /** The model, with a command that carries the actions. An episode's commands replay on it. */
  readonly model: Model<P>;
  /** The set that each action must lie in. */
  readonly actionSpace: A;
  /** The set that each observation lies in, if the options gave one. */
  readonly observationSpace: ValueSpace | undefined;
  /** @internal The batch that a client of the protocol has asked for. */
  batch: Batch | undefined;
  readonly #options: EnvironmentOptions<P, F, O, A>;
  readonly #kinds: readonly Kind<F>[];
  #episode: EnvironmentEpisode<P, F, O> | undefined;
  /** The controlled agents of the run that is being built. A replay or a fork gets a list that nobody reads. */
  #next: ControlledAgents<F, unknown> | undefined;
  #seeds = { master: freshSeed(), used: 0 };

  constructor(model: Model<P>, options: EnvironmentOptions<P, F, O, A>) {
    if (!(model instanceof Model)) fail(`Expected a model, made with model(), not ${show(model)}.`);
    checkOptions(options, 'environment()', {
      agents: undefined,
      where: callable,
      actions: undefined,
      observations: checkSpace,
      observe: undefined,
      act: callable,
      reward: undefined,
      params: keyed,
      ticks: whole,
      ticksPerStep: undefined,
    });
    this.#kinds = ([] as Kind<F>[]).concat(options.agents);
    if (this.#kinds.length === 0 || !this.#kinds.every((kind) => kind instanceof Kind))
      fail('environment() needs agents: the kind, or kinds, to control.');
    checkSpace(options.actions, '"actions" of environment()');
    for (const key of ['observe', 'reward'] as const)
      if (typeof options[key] !== 'function') fail(`environment() needs a function as ${key}.`);
    this.#options = options;
    whole(options.ticksPerStep ?? 1, 'The number of ticks in a step', 1);
    this.actionSpace = options.actions;
    this.observationSpace = options.observations;
    this.model = new Model(model.name, model.params, (params, random) =>
      this.#define(model.build(params, random)),
    );
  }

  /** The agents that must act in the next step. It is empty once the episode is over. */
  get agents(): string[] {
    return this.#episode?.controlled.members.map(({ name }) => name) ?? [];
  }

  /** Every agent that this episode has had so far. */
  get possibleAgents(): string[] {
    return [...(this.#episode?.controlled.names ?? [])];
  }

  /** The present episode, to view, record or save. */
  get run(): Run<P> {
    return this.#started().running;
  }

  /** Starts an episode, and gives what each agent observes before it first acts. */
  reset(options: ResetOptions<P> = {}): Observed<O> {
    checkReset(options);
    this.model.resolve({ ...this.#options.params, ...options.params });
    this.close();
    if (options.seed !== undefined) this.#seeds = { master: String(options.seed), used: 0 };
    const seed = replicationSeed(this.#seeds.master, this.#seeds.used++);
    this.#episode = this.begin(seed, options.params, (observation) => immutable(observation) as O);
    return observed(this.#episode.controlled.members);
  }

  /** Takes an action for each of `agents`. Bad actions are refused before anything changes. */
  step(actions: Readonly<Record<string, ValueOf<A>>>): Stepped<O> {
    const episode = this.#started();
    const { members, names } = episode.controlled;
    if (members.length === 0) fail('The episode is over. Call reset() to start another.');
    if (!isRecord(actions)) fail("step() takes each agent's action under its name: { wolf_0: 2 }.");
    for (const name in actions)
      if (!names.has(name)) fail(`There is no agent "${name}". ${suggest(name, this.agents)}`);
    const payload = episode.payloadOf(({ name }) => {
      const given: unknown = actions[name] ?? fail(`Agent "${name}" needs an action.`);
      return ArrayBuffer.isView(given) ? Array.from(given as Float64Array) : given;
    });
    const watching = episode.watchRefusals();
    const reported = episode.step(payload);
    watching.unsubscribe();
    const { observations, infos } = observed(reported);
    const result: Stepped<O> = {
      observations,
      rewards: {},
      terminations: {},
      truncations: {},
      infos,
    };
    for (const { name, reward, terminated, truncated } of reported) {
      result.rewards[name] = reward;
      result.terminations[name] = terminated;
      result.truncations[name] = truncated;
    }
    return result;
  }

  /** Stops the present episode. */
  close(): void {
    this.#episode?.running.stop();
    this.#episode = undefined;
  }

  /** @internal Starts an episode apart from the present one. `keep` copies each observation. */
  begin<K>(
    seed: string,
    params: Partial<P> = {},
    keep: (observation: O) => K,
  ): EnvironmentEpisode<P, F, K> {
    const options = this.#options;
    const given = { ...options.params, ...params };
    const controlled = this.#newControlled(keep);
    this.#next = controlled;
    const running = run(this.model, { seed, params: given, ticks: options.ticks });
    return new EnvironmentEpisode(running, controlled, options);
  }

  #started(): EnvironmentEpisode<P, F, O> {
    return this.#episode ?? fail('There is no episode yet. Call reset() first.');
  }

  #newControlled<K>(keep: (observation: O) => K): ControlledAgents<F, K> {
    const { where = () => true, observe } = this.#options;
    return new ControlledAgents(this.#kinds, where, (self) => keep(observe(self)));
  }

  #define(definition: Definition): Definition {
    const controlled = this.#next ?? this.#newControlled(() => undefined);
    this.#next = undefined;
    const carryOut = (
      world: World,
      payload: [kind: number, id: number, action: ValueOf<A>][],
    ): void => {
      for (const [kind, id, action] of payload) {
        const self = world.find(this.#kinds[kind], id);
        if (!self) continue;
        givenAction.set(self, action);
        forgetOffsets(self);
        this.#options.act?.(self, action);
      }
    };
    return {
      ...definition,
      setup: (world) => {
        const result = definition.setup?.(world);
        controlled.update(world);
        return result;
      },
      stages: [definition.stages, (world) => controlled.update(world)],
      commands: { ...definition.commands, [COMMAND]: carryOut },
    };
  }
}

function observed<F, O>(members: readonly ControlledAgent<F, O>[]): Observed<O> {
  const result: Observed<O> = { observations: {}, infos: {} };
  for (const { name, id, observation } of members) {
    result.observations[name] = observation;
    result.infos[name] = { id };
  }
  return result;
}
