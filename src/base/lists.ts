/** Arithmetic on lists of numbers of any length. */

export const sum = (values: readonly number[]): number =>
  values.reduce((total, value) => total + value, 0);

export const average = (values: readonly number[]): number => sum(values) / values.length;

export const minus = (a: readonly number[], b: readonly number[]): number[] =>
  a.map((value, i) => value - b[i]);

export function dot(a: ArrayLike<number>, b: ArrayLike<number>): number {
  let total = 0;
  for (let i = 0; i < a.length; i++) total += a[i] * b[i];
  return total;
}

/** Adds `factor` times `source` to `target`, in place. */
export function addScaled<T extends Float32Array | Float64Array>(
  target: T,
  source: T,
  factor: number,
): void {
  for (let i = 0; i < target.length; i++) target[i] += factor * source[i];
}

/** The index of the greatest value, and of several the first. */
export function indexOfMax(values: ArrayLike<number>): number {
  let best = 0;
  for (let i = 1; i < values.length; i++) if (values[i] > values[best]) best = i;
  return best;
}
