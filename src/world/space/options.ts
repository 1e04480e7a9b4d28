/** The options that spaces share, and their checks. */
import { fail, inRange, positive, show, whole } from '../../base/errors.js';
import { Kind } from '../kind.js';

export interface SpaceOptions {
  /** The least coordinate along each axis, such as `[-16, -16]`. By default they are all 0. */
  origin?: readonly number[];
  /** Whether each edge joins its opposite: for all axes, or for each, as in `[true, false]`. */
  wrap?: boolean | readonly boolean[];
  /**
   * Whether a cell holds at most one agent. With a list of kinds, it holds at most one agent of
   * those, and any number of others. By default it holds any number.
   */
  exclusive?: boolean | readonly Kind<unknown>[];
}

/** Within this, the arithmetic that numbers a grid's cells is exact. */
const FURTHEST_CELL = 10_000_000;

/** Throws unless `size` is a list of two or three positive extents. */
export function checkSize(size: readonly number[], what: string): void {
  if (!Array.isArray(size) || (size.length !== 2 && size.length !== 3))
    fail(`${what} needs a size of 2 or 3 numbers, such as [100, 100].`);
  for (const extent of size as number[]) positive(extent, `Each extent of ${what}`);
}

export function originOf(
  origin: SpaceOptions['origin'],
  size: readonly number[],
  discrete: boolean,
): readonly number[] {
  if (origin === undefined) return Object.freeze(size.map(() => 0));
  if (!Array.isArray(origin) || origin.length !== size.length)
    fail(
      `"origin" of a space needs a number for each axis, such as [${size.map(() => -10).join(', ')}].`,
    );
  const [check, furthest] = discrete ? [whole, FURTHEST_CELL] : [inRange, 1e15];
  const what = 'Each coordinate of the origin';
  return Object.freeze(origin.map((low: number) => check(low, what, -furthest, furthest) + 0));
}

export function wrapsOf(wrap: SpaceOptions['wrap'], size: readonly number[]): readonly boolean[] {
  const wraps: unknown[] = Array.isArray(wrap) ? [...(wrap as unknown[])] : size.map(() => wrap);
  if (wraps.length !== size.length || wraps.some((each) => typeof each !== 'boolean'))
    fail(
      `"wrap" of a space must be true or false, or a list with one for each of its ${size.length} axes.`,
    );
  return Object.freeze(wraps as boolean[]);
}

/** The names of the kinds that take a cell for themselves, or `undefined` if all do. */
export function checkExclusive(exclusive: SpaceOptions['exclusive']): string[] | undefined {
  if (typeof exclusive === 'boolean') return exclusive ? undefined : [];
  if (Array.isArray(exclusive) && exclusive.every((each) => each instanceof Kind))
    return exclusive.map(({ name }) => name);
  return fail(
    `"exclusive" of a space must be true or false, or a list of kinds, not ${show(exclusive)}.`,
  );
}
