/** The sets that actions and observations come from, as Gymnasium names them. */
import { fail, whole } from '../../base/errors.js';
import { checkArity } from '../../base/options.js';

/** The whole numbers from 0 to `n` − 1. `discrete()` makes one. */
export interface Discrete {
  readonly type: 'discrete';
  readonly n: number;
}

/** Lists of numbers, each from its `low` to its `high`. `box()` makes one. */
export interface Box {
  readonly type: 'box';
  readonly low: readonly number[];
  readonly high: readonly number[];
}

/** A set of actions or of observations. */
export type ValueSpace = Discrete | Box;
/** The type of a value in the space `S`. */
export type ValueOf<S> = S extends Discrete ? number : readonly number[];

/** The whole numbers from 0 to `n` − 1. */
export function discrete(n: number): Discrete {
  checkArity(arguments, 1, 'discrete()', 'It always counts from 0.');
  return { type: 'discrete', n: whole(n, 'The size of a discrete space', 1) };
}

/**
 * Lists of numbers, each between its own bounds.
 *
 * @example box([-1, -1], [1, 1])
 */
export function box(low: readonly number[], high: readonly number[]): Box {
  checkArity(arguments, 2, 'box()', 'The bounds give its shape.');
  const paired = [low, high].every(Array.isArray) && low.length === high.length;
  if (!paired || !low.every((bound, i) => typeof bound === 'number' && bound <= high[i]))
    fail('box() takes the lowest values and then the highest, such as box([-1, 0], [1, 5]).');
  return { type: 'box', low: [...low], high: [...high] };
}

export function checkSpace(space: ValueSpace, what: string): void {
  if (!['discrete', 'box'].includes(space?.type))
    fail(`${what} must be a space, such as discrete(4) or box([-1], [1]).`);
}

/** What a value must be to lie in `space`, or `undefined` if it does. */
export function misfit(space: ValueSpace, value: unknown): string | undefined {
  if (space.type === 'discrete') {
    const fits = Number.isInteger(value) && (value as number) >= 0 && (value as number) < space.n;
    return fits ? undefined : `a whole number from 0 to ${space.n - 1}`;
  }
  const { low, high } = space;
  // Learners work in 32-bit floats, which may round a bound outward.
  const within = (part: number, i: number): boolean =>
    typeof part === 'number' &&
    Math.fround(part) >= Math.fround(low[i]) &&
    Math.fround(part) <= Math.fround(high[i]);
  const fits = Array.isArray(value) && value.length === low.length && value.every(within);
  return fits
    ? undefined
    : `${low.length} numbers from [${low.join(', ')}] to [${high.join(', ')}]`;
}
