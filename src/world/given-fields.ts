/** The compiler's check of the values that `spawn` and `populate` are given. */
import type { Given, Identity } from './agent-data.js';

/** Is named in the compiler's error when a new agent is given a field that its kind lacks. */
interface NoSuchField<Name> {
  readonly noSuchField: Name;
}

/** As `Given`, but TypeScript also infers it from an object whose keys are all unknown, so that they can be named. */
export type SomeFields<F> = (Given<F> & object & NoFunction) | F;

/** The keys of `V` that are no fields of `F`. An agent or a copy also brings `AgentKeys`, which are ignored. */
type UnknownKeys<V, F, AgentKeys> = V extends Identity
  ? Exclude<keyof V, keyof F | AgentKeys>
  : Exclude<keyof V, keyof F>;

/**
 * The values `V`, if each is for a field of `F`. TypeScript checks only an object literal for unknown keys, and not
 * what a function returns. The first member of the union lets generic code pass, and the last two dynamic code.
 */
export type OnlyFields<V, F, AgentKeys> = V &
  NoInfer<{
    [K in UnknownKeys<V, F, AgentKeys>]?:
      | F[K & keyof F]
      | NoSuchField<K>
      | (string extends K ? unknown : never)
      | (object extends F ? unknown : never);
  }>;

/** Keeps a function from passing as an object of values, which would leave its result unchecked. */
interface NoFunction {
  readonly [Symbol.hasInstance]?: never;
}
