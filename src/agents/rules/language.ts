/** The rule language as types. `rule-builder.ts` records what is written in it. */
import type { Decider } from '../../streams/operators/decider.js';
import type { Agent } from '../../world/agent.js';
import type { Comparison, Placeholder } from './comparisons.js';

/** What the rules of one base can speak of. */
export interface Vocabulary {
  fields: unknown;
  facts: unknown;
  params: unknown;
}

/** A finished rule named `Name`, which may decide `Out` and needs `In` of the input. */
export interface Rule<Name extends string = string, Out = unknown, In = never> {
  /** Carries the types. It has no value. */
  readonly types: { name: Name; out: Out; takes: (input: In) => void };
}

/** A rule's left-hand side, so far. `B` holds the variables that are bound. */
export interface Conditions<
  in out V extends Vocabulary,
  out Name extends string,
  in out B,
> extends Consequences<V, Name, B> {
  /**
   * There is a fact of this type that fits the patterns. A new variable is bound to what it meets,
   * and a bound one must equal it. A variable in place of a pattern stands for the whole fact.
   *
   * @example when('food', '?meal', { distance: below('$reach') })
   */
  when<K extends keyof Matchable<V>, const P extends FactPattern<V, B, Matchable<V>[K]>>(
    type: K,
    pattern: P & Sound<P, Matchable<V>[K], V, Bind<B, P, Matchable<V>[K]>>,
  ): Conditions<V, Name, Bind<B, P, Matchable<V>[K]>>;
  when<
    K extends keyof Matchable<V>,
    Whole extends `?${string}`,
    const P extends FactPattern<V, B, Matchable<V>[K]>,
  >(
    type: K,
    variable: Whole,
    pattern: P & Sound<P, Matchable<V>[K], V, Bind<B, Whole | P, Matchable<V>[K]>>,
  ): Conditions<V, Name, Bind<B, Whole | P, Matchable<V>[K]>>;
  when(type: keyof V['facts']): Conditions<V, Name, B>;

  /**
   * No fact of this type fits the pattern, whose variables must be bound already.
   *
   * @example unless('food', { distance: below('?distance') })
   */
  unless<K extends keyof Matchable<V>, const P extends FactPattern<V, B, Matchable<V>[K]>>(
    type: K,
    pattern: P & Sound<P, Matchable<V>[K], V, B>,
  ): Conditions<V, Name, B>;
  unless(type: keyof V['facts']): Conditions<V, Name, B>;

  /**
   * A function of the agent and the bound variables must return true.
   *
   * @example test((self, { foe, boldness }) => self.energy > boldness * foe.energy)
   */
  test(holds: Helper<V, B, boolean>): Conditions<V, Name, B>;

  /**
   * Binds a new variable to what a helper finds. On `undefined` the rule does not match.
   *
   * @example bind('?way', (self, { meal }) => self.routeTo(meal))
   */
  bind<Variable extends string, T>(
    variable: `?${Variable}`,
    find: Helper<V, B, T>,
  ): Conditions<V, Name, B & Record<Variable, Exclude<T, undefined>>>;
}

/** A rule's right-hand side, so far. */
export interface Consequences<in out V extends Vocabulary, out Name extends string, in out B> {
  /**
   * Adds a fact, unless an equal one is there. Slots that are left out take their defaults.
   *
   * @example assert('timid', { of: '?foe' })
   */
  assert<K extends keyof V['facts']>(
    type: K,
    ...fact: V['facts'][K] extends true ? [] : [Template<V, B, V['facts'][K]>]
  ): Effective<V, Name, B>;

  /**
   * Removes the fact that a variable stands for, or every fact of a type that fits the pattern.
   *
   * @example retract('?plan').retract('timid', { of: '?foe' })
   */
  retract(what: keyof V['facts'] | keyof Bound<B>): Effective<V, Name, B>;
  retract<K extends keyof V['facts'], const P extends FactPattern<V, B, V['facts'][K]>>(
    type: K,
    pattern: P & Sound<P, V['facts'][K], V, B>,
  ): Effective<V, Name, B>;

  /**
   * Replaces the fact that a variable stands for with a changed one.
   *
   * @example modify('?plan', { stage: 'return' })
   */
  modify<Variable extends keyof Bound<B>>(
    variable: Variable,
    changes: Template<V, B, Bound<B>[Variable]>,
  ): Effective<V, Name, B>;

  /**
   * Ends the cycle with an action: a value, in which variables, parameters and helpers are filled
   * in. If a helper gives `undefined` for the whole action, the rule does not fire.
   *
   * @example decide({ do: 'move', to: (self, { meal }) => meal.position, speed: '$speed' })
   */
  decide<const T extends Action<V, B>>(
    action: T & Known<T, V, B>,
  ): Rule<Name, Exclude<Filled<T, V, B>, undefined>, unknown>;

  /** Hands the cycle's input to another way to decide. If that decides nothing, the cycle goes on. */
  delegate<Out, In = unknown>(to: Decider<V['fields'], In, Out>): Rule<Name, Out, In>;
}

type Effective<V extends Vocabulary, Name extends string, B> = Consequences<V, Name, B> &
  Rule<Name, never, unknown>;

type Matchable<V extends Vocabulary> = V['facts'] & { self: V['fields'] & { id: number } };
type At<T, K> = K extends keyof T ? T[K] : never;
type InScope<V extends Vocabulary, B> = Readonly<V['params'] & B>;
type Helper<V extends Vocabulary, B, T> = (self: Agent<V['fields']>, variables: InScope<V, B>) => T;
type Callable = (...args: never[]) => unknown;
type Scalar = string | number | boolean | null;

type Bound<B> = { [K in keyof B & string as `?${K}`]: B[K] };
/** The value of each variable and parameter, by the way it is written. */
type Placeholders<V extends Vocabulary, B> = Bound<B> & {
  [K in keyof V['params'] & string as `$${K}`]: V['params'][K];
};
type Holding<R, T> = { [K in keyof R]: R[K] extends T ? K : never }[keyof R];

type TermTest<V extends Vocabulary, B, T> =
  | Placeholder
  | Comparison
  | ((value: T, variables: InScope<V, B>, self: Agent<V['fields']>) => boolean);
type PatternTerm<V extends Vocabulary, B, T> =
  T | TermTest<V, B, T> | readonly (T | TermTest<V, B, T>)[];
type FactPattern<V extends Vocabulary, B, T> = [T] extends [true]
  ? never
  : [T] extends [object]
    ? TermTest<V, B, T> | { readonly [K in keyof T]?: PatternTerm<V, B, T[K]> }
    : PatternTerm<V, B, T>;

type Each<P> = P extends readonly (infer Item)[] ? Item : P;

/** The pattern `P` for a `T` as a union of pairs: a term, and the type of what it meets. */
type Terms<P, T> = P extends Comparison | Callable | Scalar | readonly unknown[]
  ? Pairs<Each<P>, T>
  : { [K in keyof P]: K extends keyof T ? Pairs<Each<P[K]>, T[K]> : [NoSlot<K>, T] }[keyof P];
type Pairs<P, T> = P extends unknown ? [P, T] : never;
type NoSlot<K> = { fault: `there is no slot ${K & string}` };

type Bind<B, P, T> = Flat<
  B & { [K in Exclude<NamesBound<Terms<P, T>>, keyof B>]: Met<Terms<P, T>, K> }
>;
type NamesBound<Pair> = Pair extends [`?${infer Variable}`, unknown] ? Variable : never;
type Met<Pair, Variable extends string> = Pair extends [`?${Variable}`, infer T] ? T : never;
export type Flat<T> = { [K in keyof T]: T[K] } & {};

/** What is wrong with each pair, given the references `R`, as a union of messages. */
type Faults<Pair, R> = Pair extends [infer P, infer T]
  ? P extends { fault: infer Message }
    ? Message
    : P extends Comparison<infer Operand, infer Relationship>
      ? [T] extends [Relationship extends 'not' ? unknown : number]
        ? Misfit<Operand, T, R>
        : `${Relationship}() compares numbers`
      : Misfit<Extract<P, Placeholder>, T, R>
  : never;
type Misfit<P, T, R> = P extends Placeholder
  ? P extends keyof R
    ? [R[P] & T] extends [never]
      ? `${P} holds another type`
      : never
    : `${P} is not bound`
  : P extends T | object
    ? never
    : 'a constant has another type';
type Refuse<Messages> = [Messages] extends [never] ? unknown : { fault: Messages };
/** While a pattern's functions are being typed, `P` is still its whole constraint, and passes. */
type Sound<P, T, V extends Vocabulary, B> = NoInfer<
  Placeholder extends P ? unknown : Refuse<Faults<Terms<P, T>, Placeholders<V, B>>>
>;

type Filler<V extends Vocabulary, B, T> = T | Holding<Placeholders<V, B>, T> | Helper<V, B, T>;
type Template<V extends Vocabulary, B, T> = [T] extends [object]
  ? Filler<V, B, Partial<T> & object> | { [K in keyof T]?: Filler<V, B, T[K]> }
  : Filler<V, B, T>;

type Nested<T> = T | readonly T[] | { readonly [key: string]: T };
type Action<V extends Vocabulary, B> = Nested<Nested<Nested<Scalar | Helper<V, B, unknown>>>>;
type Filled<T, V extends Vocabulary, B> = T extends Placeholder
  ? At<Placeholders<V, B>, T>
  : T extends (...args: never[]) => infer Result
    ? Result
    : T extends object
      ? { [K in keyof T]: Filled<T[K], V, B> }
      : T;
type Unbound<T, R> = T extends Placeholder
  ? T extends keyof R
    ? never
    : `${T} is not bound`
  : T extends Callable | Scalar
    ? never
    : T extends readonly unknown[]
      ? { [K in keyof T]: Unbound<T[K], R> }[number]
      : { [K in keyof T]: Unbound<T[K], R> }[keyof T];
type Known<T, V extends Vocabulary, B> = NoInfer<Refuse<Unbound<T, Placeholders<V, B>>>>;
