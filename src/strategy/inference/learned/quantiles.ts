/** Scales that come from the data's own ranks, so that no unit matters. */
import { bisect } from '../../../base/bisect.js';
import { quantiles } from '../../../base/statistics/quantile.js';

const STEPS = 32;

/** Evenly spaced quantiles, from the least value up to the quantile `top`. */
export function ladderOf(values: ArrayLike<number>, top = 1): number[] {
  return quantiles(
    values,
    Array.from({ length: STEPS + 1 }, (_, k) => (top * k) / STEPS),
  );
}

/** Where `value` stands on a ladder, from 0 to 1. */
export function rankOn(ladder: readonly number[], value: number): number {
  const above = bisect(0, STEPS + 1, (k) => ladder[k] >= value);
  if (above === 0 || above > STEPS) return Math.min(above, 1);
  return (above - (ladder[above] - value) / (ladder[above] - ladder[above - 1])) / STEPS;
}

/** The value that stands at `rank` on a ladder. */
export function valueAt(ladder: readonly number[], rank: number): number {
  const [below, part] = between(rank, STEPS + 1);
  return ladder[below] + part * (ladder[below + 1] - ladder[below]);
}

/** The knot below `rank`, of `knots` spread from 0 to 1, and how far it is towards the next. */
export function between(rank: number, knots: number): [knot: number, part: number] {
  const knot = Math.min(Math.floor(rank * (knots - 1)), knots - 2);
  return [knot, rank * (knots - 1) - knot];
}

/** At most `most` of `items`, evenly spaced. */
export function thinned<T>(items: readonly T[], most: number): readonly T[] {
  if (items.length <= most) return items;
  return Array.from({ length: most }, (_, i) => items[Math.floor((i * items.length) / most)]);
}

/** A number with few enough digits to be saved compactly. */
export const rounded = (value: number): number => +value.toPrecision(5) || 0;
