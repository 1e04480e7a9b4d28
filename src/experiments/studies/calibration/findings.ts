/** How a calibration went: the fit beside the data, and what the reader should know before trusting it. */
import { weightedQuantile } from '../../../base/statistics/quantile.js';
import type { Scale } from '../shared/ranges.js';
import type { Fit } from './best-fit.js';
import type { Calibration } from './options.js';
import type { CalibrationTarget, TargetValues } from './target.js';

/** One observed value, beside what the fitted model gives for it. */
export interface FittedValue {
  readonly metric: string;
  /** Absent for a total. */
  readonly tick: number | undefined;
  readonly observed: number;
  /** The mean at the best fit. */
  readonly fit: number;
  /** The mean at the point of least loss. */
  readonly closest: number;
  /** Between these lie 90% of the predictions. */
  readonly low: number;
  readonly high: number;
}

/** A fit within this share of its range from an end is at that end. */
const EDGE = 0.01;
const MIN_EFFECTIVE = 30;

/** Each observed value, beside the two fits and the band of the predictions. */
export const comparisonsOf = (
  target: CalibrationTarget,
  best: Fit,
  least: Fit,
  predictions: readonly TargetValues[],
): FittedValue[] =>
  target.parts.flatMap(({ metric, ticks, values }, part) =>
    values.map((observed, i) => {
      const predicted = predictions.map((one) => one[part][i]);
      const [low, high] = [0.05, 0.95].map((share) => weightedQuantile(predicted, share));
      const [fit, closest] = [best, least].map(({ mean }) => mean[part][i]);
      return { metric, tick: ticks?.[i], observed, fit, closest, low, high };
    }),
  );

/** The reasons to doubt a calibration, in sentences. */
export function warningsOf(
  scales: readonly Scale[],
  { point }: Fit,
  { params, posterior }: Calibration,
  comparisons: readonly FittedValue[],
): string[] {
  const warnings: string[] = [];
  for (const metric of new Set(comparisons.map((one) => one.metric))) {
    const own = comparisons.filter((one) => one.metric === metric);
    // A model with no noise has a band of no width, which rounding alone would miss.
    const slack = 1e-3 * own.reduce((most, { observed }) => Math.max(most, Math.abs(observed)), 0);
    const outside = own.filter(
      ({ observed, low, high }) => observed < low - slack || observed > high + slack,
    );
    if (outside.length > own.length / 2)
      warnings.push(
        `The model does not explain the data: ${outside.length} of ${own.length} values of ${metric} lie ` +
          'outside its 90% band. Check the ranges, the fixed parameters and --noise before trusting the fit.',
      );
  }
  scales.forEach(({ name, low, high }, i) => {
    const { pinned = true, width = 0, tradesWith } = posterior?.marginals[i] ?? {};
    if (!pinned)
      warnings.push(
        `The data do not pin down ${name}: its interval is ${Math.round(100 * width)}% as wide as before.` +
          (tradesWith ? ` It trades off against ${tradesWith}.` : ''),
      );
    else if (Math.min(point[i] - low, high - point[i]) < EDGE)
      warnings.push(`The best ${name} is at an end of its range. Widen the range if you can.`);
  });
  for (const { parameter, low, high, width } of posterior?.marginals ?? []) {
    const best = params[parameter] as number;
    if (width > EDGE && Math.max(low - best, best - high) > (high - low) / 2)
      warnings.push(
        `The best ${parameter} lies far outside its interval. The model seldom gives such data, so trust neither.`,
      );
  }
  if (posterior && posterior.effectiveSize < MIN_EFFECTIVE)
    warnings.push(
      `The posterior rests on about ${Math.round(posterior.effectiveSize)} particles. Raise --particles.`,
    );
  return warnings;
}
