/** Quantiles. Each is one of the given values, and never a blend of two. */

/** The value whose rank is nearest to `share`, from 0 for the least to 1 for the greatest. It is 0 if there are none. */
export const quantile = (values: ArrayLike<number>, share: number): number =>
  quantiles(values, [share])[0];

/** The {@link quantile} at each of several shares, for the cost of one sort. */
export function quantiles(values: ArrayLike<number>, shares: readonly number[]): number[] {
  const sorted = Float64Array.from(values).sort();
  return shares.map((share) => sorted[Math.round(share * (sorted.length - 1))] ?? 0);
}

/**
 * The least value with at least `share` of the weight at or below it: the inverse of the sample's
 * distribution function. Weights add up to 1, and are equal by default.
 */
export function weightedQuantile(
  values: readonly number[],
  share: number,
  weights?: readonly number[],
): number {
  const order = [...values.keys()].sort((a, b) => values[a] - values[b]);
  let below = 0;
  const found = order.find((i) => (below += weights?.[i] ?? 1 / values.length) >= share);
  return values[found ?? order[order.length - 1]];
}
