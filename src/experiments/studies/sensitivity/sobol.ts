/** Sobol's indices of a metric's mean, by Saltelli's design and estimator, and Jansen's for totals. */
import { estimate } from '../../statistics/estimates.js';
import { halton } from '../shared/halton.js';
import type { Halves, Outputs, SamplingLayout } from './outputs.js';

/** How much one parameter matters to one metric, as shares of variance from 0 to 1. */
export interface SobolIndex {
  readonly metric: string;
  readonly parameter: string;
  /** The share of the variance of the metric's mean that the parameter causes alone. */
  readonly first: number;
  /** The share that it has any part in, alone or with others. */
  readonly total: number;
  /** The 95% confidence interval of `first`. */
  readonly firstInterval: readonly [number, number];
  /** The 95% confidence interval of `total`. */
  readonly totalInterval: readonly [number, number];
  /** The share of the variance of single runs that is chance. It is the same for every parameter. */
  readonly noise: number;
}

/** A sample's points are A, B, and then A with each coordinate in turn taken from B. */
export function sobolLayout(dimensions: number, samples: number, seed: string): SamplingLayout {
  const sequence = halton(2 * dimensions, seed);
  return {
    samples,
    pointsOf(sample) {
      const both = sequence(sample);
      const [a, b] = [both.slice(0, dimensions), both.slice(dimensions)];
      return [a, b, ...b.map((share, i) => a.map((own, j) => (i === j ? share : own)))];
    },
  };
}

/** One metric's first-order and total index for each parameter. */
export function sobolIndices(
  metric: string,
  parameters: readonly string[],
  { samples, noiseScale }: Outputs,
): SobolIndex[] {
  const centre = estimate(samples.flatMap(({ halves }) => halves.flatMap(([a, b]) => [a, b]))).mean;
  const across = (term: (one: Halves[0], other: Halves[0]) => number): number[] =>
    samples.map(({ halves: [one, other] }) => (term(one, other) + term(other, one)) / 2);
  const spread = across(
    ([a, b], [a2, b2]) => ((a - centre) * (a2 - centre) + (b - centre) * (b2 - centre)) / 2,
  );
  const { mean: variance, low: leastVariance } = estimate(spread);
  const gaps = across(([a, b], [a2, b2]) => ((a - a2) * (a - a2) + (b - b2) * (b - b2)) / 2);
  const chance = estimate(gaps).mean * noiseScale;
  // A variance that chance could explain would turn the ratios below into any numbers at all.
  const varies = (chance > 0 ? leastVariance : variance) > 0;

  /** A ratio of two means, with its interval by the delta method. */
  const share = (terms: number[]): [number, [number, number]] => {
    if (!varies) return [NaN, [NaN, NaN]];
    const ratio = estimate(terms).mean / variance;
    const { low, high } = estimate(
      terms.map((term, i) => ratio + (term - ratio * spread[i]) / variance),
    );
    return [ratio, [low, high]];
  };
  return parameters.map((parameter, i) => {
    const change = (values: Halves[0]): number => values[2 + i] - values[0];
    const [first, firstInterval] = share(across((one, other) => (one[1] - centre) * change(other)));
    const [total, totalInterval] = share(across((one, other) => (change(one) * change(other)) / 2));
    const noise = chance / (chance + Math.max(0, variance));
    return { metric, parameter, first, total, firstInterval, totalInterval, noise };
  });
}
