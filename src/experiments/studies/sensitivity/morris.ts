/** Morris's elementary effects, by Campolongo's radial design. */
import { estimate } from '../../statistics/estimates.js';
import { halton } from '../shared/halton.js';
import type { Scale } from '../shared/ranges.js';
import type { Outputs, SamplingLayout } from './outputs.js';

/** An effect is the metric's change over a parameter's whole range, judged from a step of half of it. */
export interface MorrisEffect {
  readonly metric: string;
  readonly parameter: string;
  /** The mean size of the effects, by which parameters are ranked, and its 95% confidence interval. */
  readonly muStar: number;
  readonly muStarInterval: readonly [number, number];
  /** Their mean, with its sign. */
  readonly mu: number;
  /** Their deviation. It is large if the parameter's effect is curved, or depends on the others. */
  readonly sigma: number;
}

/** A sample's points are a base, and a step up each coordinate, or down where up would leave the range. */
export function morrisLayout(dimensions: number, samples: number, seed: string): SamplingLayout {
  const sequence = halton(dimensions, seed);
  return {
    samples,
    pointsOf(sample) {
      const base = sequence(sample);
      return [base, ...base.map((_, i) => base.map((own, j) => (i === j ? (own + 0.5) % 1 : own)))];
    },
  };
}

/** One metric's elementary effects, summarised for each parameter. */
export function morrisEffects(
  metric: string,
  scales: readonly Scale[],
  { samples }: Outputs,
  layout: SamplingLayout,
): MorrisEffect[] {
  const points = samples.map(({ sample }) => layout.pointsOf(sample));
  return scales.map(({ name: parameter, levels }, i) => {
    // Where a coordinate lies from the parameter's first value, at 0, to its last, at 1.
    const place = (x: number): number => (levels ? Math.floor(x * levels) / (levels - 1) : x);
    const effects = samples.map(({ halves }, s) => {
      const step = place(points[s][1 + i][i]) - place(points[s][0][i]);
      return halves.map((values) => (values[1 + i] - values[0]) / step);
    });
    const mu = estimate(effects.flat()).mean;
    // Each half of the seeds takes its sign from the other half, since the absolute value of noise would not average to 0.
    const size = estimate(
      effects.map(([one, other]) => (one * Math.sign(other) + other * Math.sign(one)) / 2),
    );
    const products = estimate(effects.map(([one, other]) => (one - mu) * (other - mu)));
    const sigma = Math.sqrt(Math.max(0, (products.mean * products.n) / (products.n - 1)));
    return {
      metric,
      parameter,
      muStar: size.mean,
      muStarInterval: [size.low, size.high],
      mu,
      sigma,
    };
  });
}
