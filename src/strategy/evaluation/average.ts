import { pow } from '../../base/math.js';

/** A mean that forgets. `weight` is how much evidence stands behind it, in seconds. */
export interface Average {
  readonly mean: number;
  readonly weight: number;
}

/** The mean of nothing. */
export const NO_EVIDENCE: Average = Object.freeze({ mean: 0, weight: 0 });

/** The share of its weight that evidence keeps over `seconds`. */
export const keptOver = (seconds: number, halfLife: number): number => pow(0.5, seconds / halfLife);

/** The mean of two bodies of evidence. */
export function pooled(a: Average, b: Average): Average {
  const weight = a.weight + b.weight;
  return weight > 0 ? { mean: a.mean + ((b.mean - a.mean) * b.weight) / weight, weight } : a;
}

/** The same mean, with the share `kept` of its weight. */
export const faded = ({ mean, weight }: Average, kept: number): Average => ({
  mean,
  weight: weight * kept,
});

/** A number in a reason. */
export const brief = (value: number): string => String(+value.toPrecision(2));
