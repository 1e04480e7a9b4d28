/** Counts of moves, and whether two of them look like one policy. */
import { log } from '../../../base/math.js';
import { MAX_STATES } from './move.js';

/** How often each move was seen. */
export type MoveCounts = Map<number, number>;

/** Adds `times` to the count of a move, in place. */
export function count(tally: MoveCounts, move: number, times = 1): MoveCounts {
  return tally.set(move, (tally.get(move) ?? 0) + times);
}

/** The sum of several counts. */
export function pooled(tallies: Iterable<MoveCounts>): MoveCounts {
  const sum: MoveCounts = new Map();
  for (const tally of tallies) for (const [move, times] of tally) count(sum, move, times);
  return sum;
}

/** The log-likelihood lost by explaining both with one table. */
export const difference = (a: MoveCounts, b: MoveCounts): number =>
  fitOf(a).fit + fitOf(b).fit - fitOf(pooled([a, b])).fit;

/** Groups the tallies that a G-test cannot tell apart, and gives the number of each one's group. */
export function grouped(tallies: readonly MoveCounts[]): {
  groups: MoveCounts[];
  groupOf: number[];
} {
  const groups: MoveCounts[] = [];
  const groupOf = tallies.map((tally) => {
    const scores = groups.map((group) => {
      const { freedom } = fitOf(pooled([group, tally]));
      return (2 * difference(group, tally) - freedom) / Math.sqrt(2 * freedom + 1);
    });
    const least = Math.min(...scores);
    const g = least < 4 ? scores.indexOf(least) : groups.length;
    groups[g] = pooled([groups[g] ?? new Map(), tally]);
    return g;
  });
  return { groups, groupOf };
}

function fitOf(tally: MoveCounts): { fit: number; freedom: number } {
  const rows: MoveCounts = new Map();
  let fit = 0;
  for (const [move, times] of tally) {
    count(rows, Math.floor(move / MAX_STATES), times);
    fit += times * log(times);
  }
  for (const times of rows.values()) fit -= times * log(times);
  return { fit, freedom: tally.size - rows.size };
}
