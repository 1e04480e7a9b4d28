import { bisect } from '../../base/bisect.js';
import type { Random } from '../../base/random.js';

/** Draws an item with a chance in proportion to its weight, by bisecting the cumulative weights. */
export function weightedPicker<T>(
  items: readonly T[],
  weightOf: (item: T) => number,
): (random: Random) => T {
  let total = 0;
  const ends = Float64Array.from(items, (item) => (total += weightOf(item)));
  return (random) => {
    const drawn = random.next() * total;
    return items[bisect(0, items.length - 1, (i) => ends[i] > drawn)];
  };
}
