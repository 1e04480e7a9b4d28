/** Checking the numbers that parts are given: constants at once, and functions as they answer. */
import { inRange, positive } from '../../base/errors.js';
import { finite } from '../../base/finite.js';
import type { SteeringContext } from './context.js';

export type NumberCheck = (value: number, what: string) => number;

/** Finite, and 0 or more. */
export const size: NumberCheck = (value, what) => finite(inRange(value, what, 0), what);
/** From 0 to 1. */
export const share: NumberCheck = (value, what) => inRange(value, what, 0, 1);
/** Above 0, and perhaps infinite. */
export const extent: NumberCheck = (value, what) =>
  value === Infinity ? value : positive(value, what);
export { finite, positive };

/** A number that may differ from agent to agent. */
export class Parameter {
  readonly #constant: number;
  readonly #read: ((self: unknown, input: unknown) => number) | undefined;

  constructor(
    given: number | ((self: never, input: never) => number),
    private readonly what: string,
    private readonly check: NumberCheck,
  ) {
    const varies = typeof given === 'function';
    this.#constant = varies ? NaN : check(given, what);
    this.#read = varies ? (given as () => number) : undefined;
  }

  of(me: SteeringContext): number {
    return this.#read ? this.check(this.#read(me.self, me.input), this.what) : this.#constant;
  }
}
