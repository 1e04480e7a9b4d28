/**
 * A quantile transform. A grid holds 33 evenly spaced quantiles, and a value's rank is interpolated
 * between them, so that no unit matters.
 */
import { bisect } from '../../../../base/bisect.js';
import { quantiles } from '../../../../base/statistics/quantile.js';

const STEPS = 32;

/** Evenly spaced quantiles, from the least value up to the quantile `top`. */
export function quantileGrid(values: ArrayLike<number>, top = 1): number[] {
  return quantiles(
    values,
    Array.from({ length: STEPS + 1 }, (_, k) => (top * k) / STEPS),
  );
}

/** Where `value` stands on a grid, from 0 to 1. */
export function rankOn(grid: readonly number[], value: number): number {
  const above = bisect(0, STEPS + 1, (k) => grid[k] >= value);
  if (above === 0 || above > STEPS) return Math.min(above, 1);
  return (above - (grid[above] - value) / (grid[above] - grid[above - 1])) / STEPS;
}

/** The value that stands at `rank` on a grid. */
export function valueAt(grid: readonly number[], rank: number): number {
  const [below, part] = between(rank, STEPS + 1);
  return grid[below] + part * (grid[below + 1] - grid[below]);
}

/** The knot below `rank`, of `knots` spread from 0 to 1, and how far it is towards the next. */
export function between(rank: number, knots: number): [knot: number, part: number] {
  const knot = Math.min(Math.floor(rank * (knots - 1)), knots - 2);
  return [knot, rank * (knots - 1) - knot];
}
