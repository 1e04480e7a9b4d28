/**
 * Novelty detection: a match is `unknown` when its standardised signs of misfit add up to more than
 * nearly all held-out matches of known strategies gave.
 */
import { indexOfMax } from '../../../../base/lists.js';
import { clamp, exp, log } from '../../../../base/math.js';
import { quantile } from '../../../../base/statistics/quantile.js';
import { rounded } from '../numerics/compact.js';
import { between } from '../numerics/quantile-grid.js';
import { STAGES } from './opinion-pool.js';

/** For one stage: the mean and deviation of each sign of misfit, and the sum of them at which `unknown` leads. */
export interface NoveltyThreshold {
  readonly means: readonly number[];
  readonly deviations: readonly number[];
  readonly threshold: number;
}

/** A held-out moment. */
export interface HeldOutMoment {
  readonly stage: number;
  readonly signs: readonly number[];
  /** Its log loss, and that of the prior. */
  readonly loss: number;
  readonly blind: number;
}

/** The share of known matches that are flagged, where strategies can be told apart perfectly. */
const FALSE_ALARMS = 0.045;
const STEEPNESS = 4;
/** Keeps `unknown` from leading for scripted teams, whose matches are all exactly usual. */
const LEAST_THRESHOLD = 2;

/**
 * Four signs of misfit: the doubt in the leader, its lack of votes, how much better a free choice
 * of roles fits, and how badly its own roles do.
 */
export function signsOf(
  logs: readonly number[],
  votes: Float64Array,
  scores: readonly number[],
  free: number,
  seen: number,
): number[] {
  const leader = indexOfMax(logs);
  return [
    log(1.0001 - exp(logs[leader])),
    -votes[leader],
    (free - scores[leader]) / seen,
    -scores[leader] / seen,
  ];
}

/** The index of the sign of how badly the leader's own roles fit. */
export const MISFIT = 3;

/** The misfit that is as unusual at the stage `to` as `misfit` is at the stage `from`. */
export function misfitAt(
  alarms: readonly NoveltyThreshold[],
  misfit: number,
  from: number,
  to: number,
): number {
  const at = (stage: number, key: 'means' | 'deviations'): number => {
    const [knot, part] = between(stage, STAGES);
    return (1 - part) * alarms[knot][key][MISFIT] + part * alarms[knot + 1][key][MISFIT];
  };
  return (
    at(to, 'means') + ((misfit - at(from, 'means')) * at(to, 'deviations')) / at(from, 'deviations')
  );
}

const excess = (
  { means, deviations, threshold }: NoveltyThreshold,
  signs: readonly number[],
): number => signs.reduce((sum, sign, k) => sum + (sign - means[k]) / deviations[k], -threshold);

/** The probability of `unknown`. It passes a half at the threshold. */
export function noveltyOf(
  alarms: readonly NoveltyThreshold[],
  signs: readonly number[],
  stage: number,
): number {
  const [knot, part] = between(stage, STAGES);
  const over = (1 - part) * excess(alarms[knot], signs) + part * excess(alarms[knot + 1], signs);
  return clamp(1 / (1 + exp(-STEEPNESS * over)), 0.001, 0.999);
}

/**
 * Where known strategies are hard to tell apart, so is a new one, and fewer alarms are allowed. Holding
 * out one of a strategy's `each` matches shifts a sign by about 1 / `each`, so no deviation is far below that.
 */
export function fitNoveltyThresholds(
  trials: readonly HeldOutMoment[],
  each: number,
): NoveltyThreshold[] {
  return Array.from({ length: STAGES }, (_, knot) => {
    const near = trials.filter(({ stage }) => Math.abs(stage * (STAGES - 1) - knot) <= 0.5);
    const own = near.length >= 10 ? near : trials;
    const meanOf = (read: (trial: HeldOutMoment) => number): number =>
      own.reduce((sum, trial) => sum + read(trial), 0) / own.length;
    const means = own[0].signs.map((_, k) => meanOf(({ signs }) => signs[k]));
    const deviations = means.map((mean, k) =>
      Math.max(
        0.02,
        0.6 / each,
        Math.sqrt(meanOf(({ signs }) => (signs[k] - mean) * (signs[k] - mean))),
      ),
    );
    const skill = clamp(
      1 - meanOf(({ loss }) => loss) / (meanOf(({ blind }) => blind) + 1e-9),
      0,
      1,
    );
    const sums = own.map(({ signs }) => excess({ means, deviations, threshold: 0 }, signs));
    const threshold = quantile(sums, 1 - (FALSE_ALARMS * skill * skill * knot) / (STAGES - 1));
    return { means, deviations, threshold: rounded(Math.max(threshold, LEAST_THRESHOLD)) };
  });
}
