/** Errors of measurement, which the data have and the model's runs lack. */
import { checkKeys, inRange } from '../../../base/errors.js';
import { average, minus, sum } from '../../../base/lists.js';
import { log } from '../../../base/math.js';
import type { Random } from '../../../base/random.js';
import { meanOf, type RealVector } from '../../../base/statistics/matrix.js';
import { amountOf } from '../../sweep/plan/plan.js';
import type { Fit } from './best-fit.js';
import type { CalibrationOptions } from './options.js';
import type { CalibrationTarget, TargetValues } from './target.js';

/** Gives a run's values the errors that the data would have. */
export type Noise = (values: TargetValues, random: Random) => TargetValues;

/** For one run, the deviation of the error in each value. */
type Errors = (random: Random) => (value: number) => number;

/** The fewest values from which noise is estimated. */
const MIN_VALUES = 5;
/** How an error's variance may grow with the value: not at all, as a count's does, or as a share's does. */
const LAWS = [() => 1, Math.abs, (value: number) => value * value];
/** The sizes that are tried fall by this factor each time. */
const [RATIO, TRIES] = [0.8, 120];

/** Throws unless each given noise is an amount, for a metric of the target. */
export function checkNoise(
  target: CalibrationTarget,
  given: CalibrationOptions['noise'] = {},
): void {
  checkKeys(
    given,
    target.parts.map(({ metric }) => metric),
    'The target',
  );
  for (const metric in given) {
    const what = `The noise of "${metric}"`;
    inRange(amountOf(given[metric], what), what, 0, Number.MAX_VALUE);
  }
}

/** The errors of measurement: as `given`, or else estimated from a series' roughness. */
export function noiseOf(
  target: CalibrationTarget,
  fit: Fit,
  given: CalibrationOptions['noise'] = {},
): Noise {
  const errors = target.parts.map(({ metric, values }, part): Errors => {
    if (Object.hasOwn(given, metric))
      return () => (value) => amountOf(given[metric], metric, value);
    if (values.length < MIN_VALUES) return () => () => 0;
    return estimated(
      values,
      fit.mean[part],
      fit.runs.map((one) => one[part]),
    );
  });
  return (values, random) =>
    values.map((own, part) => {
      const deviation = errors[part](random);
      return own.map((value) => value + deviation(value) * random.normal());
    });
}

/**
 * The independent errors that are likeliest to have made the data rougher than the runs. Roughness
 * is in second differences, which a smooth misfit hardly touches.
 */
function estimated(observed: RealVector, mean: RealVector, runs: readonly RealVector[]): Errors {
  const squaredBends = (values: RealVector): number[] =>
    inThrees(minus(values, mean), -2).map((bend) => bend * bend);
  const [rough, own] = [squaredBends(observed), meanOf(runs.map(squaredBends))];
  const levels = observed.map((value, i) => (Math.abs(value) + Math.abs(mean[i])) / 2);
  const floor = 1e-9 * average(rough) || 1;
  let best = { misfit: Infinity, law: LAWS[0], size: 0 };
  for (const law of LAWS) {
    const added = inThrees(levels.map(law), 4);
    let size = (100 * average(rough)) / average(added);
    for (let i = 0; i < TRIES; i++, size *= RATIO) {
      const variances = own.map((variance, t) => variance + size * added[t] + floor);
      const misfit = sum(variances.map((variance, t) => log(variance) + rough[t] / variance));
      if (misfit < best.misfit) best = { misfit, law, size };
    }
  }
  // Neighbouring differences overlap, so two count as one. Each run draws a size that the estimate allows.
  const shape = Math.max(3, rough.length / 2) / 2;
  return (random) => {
    const size = (best.size * shape) / random.gamma(shape);
    return (value) => Math.sqrt(size * best.law(value));
  };
}

/** For each three values in a row, the outer two plus a multiple of the middle one. */
const inThrees = (values: RealVector, multiple: number): number[] =>
  values.slice(2).map((value, i) => values[i] + multiple * values[i + 1] + value);
