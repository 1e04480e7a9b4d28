/** A logarithmic opinion pool: the experts' scores, weighed by how they did on held-out matches. */
import { clamp, exp, log } from '../../../../base/math.js';
import { cholesky, solve, squareRows } from '../../../../base/statistics/cholesky.js';
import { rounded } from '../numerics/compact.js';
import { between } from '../numerics/quantile-grid.js';
import { logSoftmax, margins } from '../numerics/scores.js';

/** The stages of a match at which weights are kept. One between two of them interpolates. */
export const STAGES = 5;
/** The experts: the prior, the role tables, the trees and the linear discriminant. */
export const [PRIOR, ROLES, FOREST, LINEAR] = [0, 1, 2, 3];
/** The weights before any match has been held out. */
const USUAL = [1, 0.3, 0.4, 0.6];
const EXPERTS = USUAL.length;
/** The pull of each weight towards its usual value, and towards that of the next stage. */
const [RIDGE, SMOOTHING] = [4, 16];
/** With fewer matches than this the first pull grows, since holding one out then says little of the rest. */
const [FEW, MOST_PULL] = [50, 12];
/** Keeps the logarithm of no votes finite. */
export const LEAST_VOTE = 0.01;

/** What each expert says of each strategy, at one moment. */
export interface Opinions {
  readonly stage: number;
  readonly experts: readonly (readonly number[])[];
}

type Labelled = Opinions & { readonly label: number };

/** Each expert's log score of each strategy, on comparable scales. */
export function expertsOf(
  priors: readonly number[],
  roles: readonly number[],
  seen: number,
  votes: Float64Array,
  linear: readonly number[],
): number[][] {
  return [
    priors.map(log),
    margins(roles.map((score) => (2 * score) / Math.sqrt(seen))),
    priors.map((prior, s) => log(votes[s] / prior + LEAST_VOTE * Math.sqrt(priors.length / prior))),
    margins(linear),
  ];
}

/** Each expert's weight at a stage from 0 to 1. */
export function weightsAt(weights: ArrayLike<number>, stage: number): number[] {
  const [knot, part] = between(stage, STAGES);
  return USUAL.map(
    (_, e) => (1 - part) * weights[knot * EXPERTS + e] + part * weights[(knot + 1) * EXPERTS + e],
  );
}

/** The weights, with one expert's multiplied by `factor` at every stage. */
export const withWeightScaled = (
  weights: readonly number[],
  expert: number,
  factor: number,
): number[] =>
  weights.map((weight, i) => (i % EXPERTS === expert ? rounded(factor * weight) : weight));

/** The log probability of each strategy. */
export function pooled(weights: ArrayLike<number>, { stage, experts }: Opinions): number[] {
  const own = weightsAt(weights, stage);
  return logSoftmax(
    experts[0].map((_, s) => own.reduce((sum, weight, e) => sum + weight * experts[e][s], 0)),
  );
}

/**
 * The share of a belief that is spread evenly, since a few matches cannot vouch for certainty. It leaves
 * the other strategies what Laplace's rule of succession does, less what that gives at `FEW` matches.
 */
export const doubtAfter = (matches: number, strategies: number): number =>
  strategies < 2
    ? 0
    : rounded((Math.max(0, 1 / (matches + 2) - 1 / (FEW + 2)) * strategies) / (strategies - 1));

/** The weights of the `used` experts, none below 0, with the least log loss, by a projected Newton's method. */
export function fitPool(
  opinions: readonly Labelled[],
  used: readonly number[],
  matches: number,
): number[] {
  const ridge = RIDGE * clamp((FEW * FEW) / (matches * matches), 1, MOST_PULL);
  const isUsed = (i: number): boolean => used.includes(i % EXPERTS);
  let weights: Float64Array = Float64Array.from(
    { length: STAGES * EXPERTS },
    (_, i) => +isUsed(i) * USUAL[i % EXPERTS],
  );
  let now = objective(weights, opinions, ridge);
  for (let round = 0, gain = Infinity; round < 30 && gain > 1e-4 * now.loss; round++) {
    const { slope, curvature, loss } = now;
    // A weight that is held at 0 takes no part in the step.
    weights.forEach((weight, i) => {
      if (weight === 0 && (slope[i] > 0 || !isUsed(i))) curvature[i * weights.length + i] += 1e12;
    });
    const step = solve(cholesky(squareRows(curvature, slope.length)), slope);
    gain = 0;
    for (let length = 1; length > 0.001 && gain === 0; length /= 2) {
      const tried = weights.map((weight, i) => Math.max(0, weight - +isUsed(i) * length * step[i]));
      const next = objective(tried, opinions, ridge);
      if (next.loss < loss) [weights, now, gain] = [tried, next, loss - next.loss];
    }
  }
  return Array.from(weights, rounded);
}

/** The penalised log loss, with its gradient and the lower triangle of its Hessian. */
function objective(
  weights: Float64Array,
  opinions: readonly Labelled[],
  ridge: number,
): { loss: number; slope: Float64Array; curvature: Float64Array } {
  const size = weights.length;
  const [slope, curvature] = [new Float64Array(size), new Float64Array(size * size)];
  let loss = 0;
  for (let i = 0; i < size; i++) {
    const off = weights[i] - USUAL[i % EXPERTS];
    loss += (ridge * off * off) / 2;
    slope[i] += ridge * off;
    curvature[i * size + i] += ridge;
    const j = i - EXPERTS;
    if (j < 0) continue;
    const rise = weights[i] - weights[j];
    loss += (SMOOTHING * rise * rise) / 2;
    slope[i] += SMOOTHING * rise;
    slope[j] -= SMOOTHING * rise;
    for (const k of [i, j]) curvature[k * size + k] += SMOOTHING;
    curvature[i * size + j] -= SMOOTHING;
  }
  const means = new Float64Array(EXPERTS);
  for (const opinion of opinions) {
    const { experts, stage, label } = opinion;
    const logs = pooled(weights, opinion);
    const chances = logs.map(exp);
    const [knot, part] = between(stage, STAGES);
    loss -= logs[label];
    for (let e = 0; e < EXPERTS; e++) {
      means[e] = chances.reduce((sum, chance, s) => sum + chance * experts[e][s], 0);
      const i = knot * EXPERTS + e;
      slope[i] += (1 - part) * (means[e] - experts[e][label]);
      slope[i + EXPERTS] += part * (means[e] - experts[e][label]);
    }
    for (let e = 0; e < EXPERTS; e++)
      for (let f = 0; f < EXPERTS; f++) {
        let covariance = -means[e] * means[f];
        for (let s = 0; s < chances.length; s++)
          covariance += chances[s] * experts[e][s] * experts[f][s];
        const at = (knot * EXPERTS + e) * size + knot * EXPERTS + f;
        curvature[at] += (1 - part) * (1 - part) * covariance;
        curvature[at + EXPERTS * size] += part * (1 - part) * covariance;
        curvature[at + EXPERTS * size + EXPERTS] += part * part * covariance;
      }
  }
  return { loss, slope, curvature };
}
