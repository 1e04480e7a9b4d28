/** What `rules()` takes and gives. */
import type { Stateful } from '../../streams/operators/decider-state.js';
import type { Decider } from '../../streams/operators/decider.js';
import type { NeighbourData } from '../../world/agent.js';
import type { Field, Values } from '../../world/fields.js';
import type { Kind } from '../../world/kind.js';
import type { Memory } from '../../world/memory.js';
import type { Why } from './why.js';

/**
 * Each type of fact is declared by example: a record of slots with their defaults, a single value,
 * `false` for a flag, or a kind for its neighbours.
 */
export interface RulesOptions<F, Sensed, Derived, Remembered, Params> {
  /** Whose rules these are. Its fields are the slots of the fact `self`. */
  kind?: Kind<F>;
  /** Facts that are read from the input in each cycle, under their own names. */
  sensed?: Sensed;
  /** Facts that rules assert, which last to the end of the cycle. */
  derived?: Derived;
  /** Facts that last from tick to tick, in each agent's memory. */
  remembered?: Remembered;
  /** What each agent remembers at first. */
  initially?: NoInfer<Partial<Readings<Remembered>>>;
  /** Parameters, each given by its default. A rule reads `'$name'`, and a profile changes them. */
  params?: Params;
  /** The most rules that may fire in one cycle. The default is 10,000. */
  limit?: number;
}

/** A personality: plain data that retunes a rule base. */
export interface Profile<Name extends string = string, Params = Record<string, unknown>> {
  /** New saliences, by rule. `'off'` leaves a rule out. */
  salience?: { readonly [K in Name]?: number | 'off' };
  /** New values, by parameter. */
  params?: Partial<Params>;
}

/** What one cycle came to. */
export interface Conclusion<Out, Facts> extends Why {
  /** The action, if a rule gave one. */
  readonly decision: Out | undefined;
  /** The facts at the end of the cycle, the newest first. */
  readonly facts: { readonly [K in keyof Facts]: readonly Facts[K][] };
}

/** A decider made of rules. Its `stateOf` gives an agent's remembered facts by type, the newest first. */
export interface RuleBase<F, In, Out, Name extends string, Params, Facts, Remembered>
  extends
    Decider<F, In, Out>,
    Stateful<{ readonly [K in keyof Remembered]: readonly Remembered[K][] }> {
  /** Every salience and parameter that is in force. */
  readonly profile: {
    readonly salience: Readonly<Record<Name, number | 'off'>>;
    readonly params: Readonly<Params>;
  };
  /** Each type of remembered fact, to read or write from outside the rules. */
  readonly memories: { readonly [K in keyof Remembered]: Memory<readonly Remembered[K][]> };
  /**
   * The same rules and memories, with other saliences and parameters.
   *
   * @example forager.with({ salience: { flee: 90 }, params: { boldness: 2 } })
   */
  with(profile: Profile<Name, Params>): this;
  /** Runs one cycle outside any world. `self` is then only its fields, and remembers nothing new. */
  consult(input: In, fields?: Partial<F & { id: number }>): Conclusion<Out, Facts>;
}

type FactOf<Declared> =
  Declared extends Kind<infer F>
    ? NeighbourData<F>
    : Declared extends Field<infer T>
      ? T
      : Declared extends boolean
        ? true
        : Declared extends object
          ? Readonly<Values<Declared>>
          : Declared;

/** The type of one fact, for each declared type of fact. */
export type FactsOf<Declared> = { [K in keyof Declared]: FactOf<Declared[K]> };

/** One fact, a list of them or none, for each type. A flag is a boolean. */
export type Readings<Declared> = {
  readonly [K in keyof Declared]: Reading<FactOf<Declared[K]>>;
};
type Reading<T> = ([T] extends [true] ? boolean : T | readonly T[]) | undefined | null;
