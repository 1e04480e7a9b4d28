/** What `dynamics` takes and gives. `N` is the names that equations may use, `M` those of modes. */
import type { Stateful } from '../../streams/operators/decider-state.js';
import type { Decider } from '../../streams/operators/decider.js';
import type { Agent } from '../../world/agent.js';
import type { Field } from '../../world/fields.js';
import type { Vector } from '../../base/vec.js';
import type { Equations, Formula } from './formula.js';
import type { Goal } from './goal.js';
import type { Variables } from './variables.js';

/** The names that a kind's fields go by: `speed`, `velocity.x`, and `x` for `position.x`. */
export type FieldName<F> = {
  [K in keyof F & string]: F[K] extends number | boolean
    ? K
    : F[K] extends Vector
      ? `${K}.${keyof F[K] & string}` | (K extends 'position' ? keyof F[K] & string : never)
      : never;
}[keyof F & string];

/** A guard, or a guard and the values that variables jump to, all at once, when it fires. */
export type Transition<F, In, N extends string> =
  Formula<F, In, N> | { when: Formula<F, In, N>; reset?: Equations<F, In, N> };

/** Transitions by target. `next` is the task whose intention is the strongest. */
type ModeTransitions<F, In, N extends string, M extends string> = {
  readonly [To in M | 'next']?: Transition<F, In, N> | readonly Transition<F, In, N>[];
};

type ModeHook<F, In, N extends string, Out> = (self: Agent<F>, input: In, v: Variables<N>) => Out;

/** One mode of a dynamics: its equations, its transitions and what it decides. */
export interface Mode<F, In, Out, N extends string, M extends string> {
  /** Rates of change in this mode. They replace the shared ones for the same variables. */
  flow?: Equations<F, In, N>;
  /** Where it may go. The first guard that holds is taken. */
  to?: ModeTransitions<F, In, N, M>;
  /** Decides in each tick that ends here. It may be any decider. */
  do?: ModeHook<F, In, N, Out | undefined>;
  /** Called on the way in. */
  enter?: ModeHook<F, In, N, unknown>;
  /** Called on the way out. */
  exit?: ModeHook<F, In, N, unknown>;
  /** The activation that makes this mode a task. The agent works at the strongest task. */
  intention?: N;
  /** When the task is finished. Its intention then drops to −10. */
  done?: Formula<F, In, N>;
  /** While the task lasts, its intention falls by this × `elapsed` each second. */
  boredom?: Formula<F, In, N>;
}

/** Something that a goal can be about. It is read on `leaving` a mode, or `every` so many seconds. */
export type Measure<F, In, N extends string, M extends string> = { value: Formula<F, In, N> } & (
  { leaving: M; every?: undefined } | { every: number; leaving?: undefined }
);

/** Starting values by name. `number(1, { min: 0 })` also gives a range, which is never left. */
export type Declared<Name extends string> = Readonly<Record<Name, number | Field<number>>>;

/** How the variables of a dynamics change, and what it decides. */
export interface DynamicsOptions<F, In, Out, N extends string, M extends string, G extends string> {
  /** Rates of change in every mode. A variable with no equation stands still. */
  flow?: Equations<F, In, NoInfer<N>>;
  /** An agent starts in the first, or if that is a task, in the strongest task. */
  modes?: Record<M, Mode<F, In, Out, NoInfer<N>, NoInfer<M>>>;
  /** Transitions from every other mode, tried before a mode's own. */
  to?: ModeTransitions<F, In, NoInfer<N>, NoInfer<M>>;
  /** Decides in the modes that have no `do`. With no `do` anywhere, the decision is the mode. */
  do?: ModeHook<F, In, NoInfer<N>, Out | undefined>;
  /** A factor on the rate of every activation, such as `pcm`. */
  multiplier?: Formula<F, In, NoInfer<N>>;
  /** How far another intention must lead for the agent to change task. The default is 1. */
  margin?: number;
  /** What a goal of `train` can be about, by name. */
  measures?: Record<G, Measure<F, In, NoInfer<N>, NoInfer<M>>>;
  /** How it integrates: by Euler's method, or by the classical Runge–Kutta method, which is the default. */
  method?: 'euler' | 'rk4';
  /** Integration steps in a tick. The default is 1. */
  substeps?: number;
}

/** The names that a dynamics adds to the fields of its kind. */
export interface Declarations<
  F,
  In,
  V extends string,
  A extends string,
  C extends string,
  I extends string,
> {
  /** What its equations change, each with its starting value. */
  variables?: Declared<V>;
  /** Beliefs, desires and intentions: variables that stay from −10 to 10. */
  activations?: Readonly<Record<A, number>>;
  /** Constants, until `set` or `train` changes them for an agent. */
  coefficients?: Declared<C>;
  /** Read from the world at the start of the tick, and again after each switch. */
  inputs?: Readonly<Record<I, (self: Agent<F>, input: In) => number | boolean>>;
}

/** One agent's state in a dynamics. */
export interface DynamicsState<M extends string, N extends string> {
  /** Its mode, or `undefined` before its first turn. */
  readonly mode: M | undefined;
  /** Its variables, activations and coefficients, by name. */
  readonly values: Readonly<Record<N, number>>;
}

/** A hybrid dynamical system. `stateOf` also reads a snapshot, and each other method takes a live agent. */
export interface Dynamics<
  F,
  In,
  Out,
  N extends string,
  M extends string,
  G extends string,
  Own extends string = N,
>
  extends Decider<F, In, Out>, Stateful<DynamicsState<M, Own>> {
  /** The names of its modes, in order. */
  readonly modes: readonly M[];
  /** The agent's mode, or `undefined` before its first turn. */
  modeOf(agent: Agent<F>): M | undefined;
  /** The tasks, from the strongest intention to the weakest. */
  sequenceOf(agent: Agent<F>): M[];
  /** One of the agent's variables, activations, coefficients or fields. */
  get(agent: Agent<F>, name: N): number;
  /** Changes some of those for one agent. */
  set(agent: Agent<F>, values: Partial<Record<N, number>>): void;
  /** Starts learning. A goal replaces an earlier one with the same measure and coefficient. */
  train(agent: Agent<F>, ...goals: readonly Goal<N, G>[]): void;
  /** Forgets the agent's goals, and keeps what it has learnt. */
  stopTraining(agent: Agent<F>): void;
}

/** The types above as the implementation sees them. */
export type AnyMode = Mode<Record<string, unknown>, unknown, unknown, string, string>;
export type AnyOptions = Declarations<
  Record<string, unknown>,
  unknown,
  string,
  string,
  string,
  string
> &
  DynamicsOptions<Record<string, unknown>, unknown, unknown, string, string, string>;
