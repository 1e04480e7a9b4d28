import type { Evidence } from './belief.js';

/** A part of the log odds of the leading strategy over its rival. */
export type Contribution = readonly [about: string, weight: number];

const SHOWN = 5;

/** The indexes of the two greatest values. */
export const leadersOf = (values: readonly number[]): number[] =>
  [...values.keys()].sort((a, b) => values[b] - values[a]).slice(0, 2);

/** Adds up the contributions about each thing, and keeps the greatest. Above 0, one favours `leader`. */
export function weightiest(
  contributions: Iterable<Contribution>,
  [leader, rival]: readonly string[],
): Evidence[] {
  const sums = new Map<string, number>();
  for (const [about, weight] of contributions) sums.set(about, (sums.get(about) ?? 0) + weight);
  return [...sums]
    .filter(([, weight]) => Math.abs(weight) > 1e-6)
    .sort(([, a], [, b]) => Math.abs(b) - Math.abs(a))
    .slice(0, SHOWN)
    .map(([about, weight]) =>
      weight > 0
        ? { about, favours: leader, over: rival, weight }
        : { about, favours: rival, over: leader, weight: -weight },
    );
}
