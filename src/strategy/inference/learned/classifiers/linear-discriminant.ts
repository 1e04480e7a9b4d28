/** Linear discriminant analysis for each stage of a match, with its shrinkage cross-validated. */
import { clamp } from '../../../../base/math.js';
import { cholesky, solve, squareRows } from '../../../../base/statistics/cholesky.js';
import { rounded, thinned } from '../numerics/compact.js';
import { between } from '../numerics/quantile-grid.js';
import { logSoftmax, margins } from '../numerics/scores.js';
import type { Examples } from './examples.js';
import { profilesOf, relevanceOf } from './feature-relevance.js';
import { STAGES } from './opinion-pool.js';

/** A linear score for each class, over standardised features. */
export interface Discriminant {
  readonly used: readonly number[];
  readonly means: readonly number[];
  readonly deviations: readonly number[];
  /** For each class, a weight for each feature that is used, and last a constant. */
  readonly weights: readonly ArrayLike<number>[];
}

/**
 * Sufficient statistics of some examples: each class's weight and sum of features, and the sum of
 * the features' products.
 */
interface Moments {
  readonly sizes: Float64Array;
  readonly sums: Float64Array[];
  readonly products: Float64Array;
}

const FOLDS = 5;
const RIDGES = [0.03, 0.3, 3];
const MAX_FEATURES = 300;
const MAX_EXAMPLES = 20_000;

function standardised(
  { used, means, deviations }: Discriminant,
  features: Float32Array,
): Float64Array {
  const point = new Float64Array(used.length);
  for (let i = 0; i < used.length; i++)
    point[i] = clamp((features[used[i]] - means[i]) / deviations[i], -4, 4);
  return point;
}

/** The log likelihood of each class, but for a constant, at a stage from 0 to 1. */
export function discriminate(
  all: readonly Discriminant[],
  features: Float32Array,
  stage: number,
): number[] {
  const [knot, part] = between(stage, STAGES);
  const [low, high] = [all[knot], all[knot + 1]].map((one) =>
    scoresOf(one.weights, standardised(one, features)),
  );
  return low.map((score, c) => score + part * (high[c] - score));
}

/** How much each feature adds to the lead of one class over another. */
export function creditFeatures(
  all: readonly Discriminant[],
  features: Float32Array,
  stage: number,
  [leader, rival]: readonly number[],
): Float64Array {
  const credits = new Float64Array(features.length);
  const [knot, part] = between(stage, STAGES);
  for (const [side, one] of [all[knot], all[knot + 1]].entries())
    for (const [i, value] of standardised(one, features).entries())
      credits[one.used[i]] +=
        (side ? part : 1 - part) * (one.weights[leader][i] - one.weights[rival][i]) * value;
  return credits;
}

/** A discriminant for each stage, and each example's scores from those that never saw its match. */
export function fitDiscriminants(
  examples: Examples,
  stages: readonly number[],
): { discriminants: Discriminant[]; heldOut: number[][] } {
  const { features, labels, matches, classes } = examples;
  const heldOut = features.map(() => new Array<number>(classes).fill(0));
  const discriminants = Array.from({ length: STAGES }, (_, knot) => {
    const weightOf = (i: number): number => 1 - Math.abs(stages[i] * (STAGES - 1) - knot);
    const rows = [...stages.keys()].filter((i) => weightOf(i) > 0);
    const scale = scaleOf(examples, thinned(rows, MAX_EXAMPLES));
    const points = rows.map((i) => standardised(scale, features[i]));
    const folds = Array.from({ length: FOLDS }, () => noMoments(classes, scale.used.length));
    rows.forEach((i, k) => addTo(folds[matches[i] % FOLDS], points[k], labels[i], weightOf(i)));
    const rests = folds.map((fold) => total(folds.filter((other) => other !== fold)));
    const profiles = profilesOf(examples, rows);
    const relevanceBut = (fold?: number): number[] => {
      const rest = profiles.filter(({ match }) => match % FOLDS !== fold);
      const all = relevanceOf(rest, features[0].length);
      return scale.used.map((feature) => all[feature]);
    };
    const relevances = folds.map((_, fold) => relevanceBut(fold));
    const trials = RIDGES.map((ridge) => {
      const fits = rests.map((rest, f) => fit(rest, ridge, relevances[f]));
      const scores = rows.map((i, k) => scoresOf(fits[matches[i] % FOLDS], points[k]));
      return {
        ridge,
        scores,
        loss: lossOf(
          scores,
          rows.map((i) => labels[i]),
        ),
      };
    });
    const { ridge, scores } = trials.reduce((a, b) => (b.loss <= a.loss ? b : a));
    rows.forEach((i, k) => scores[k].forEach((score, c) => (heldOut[i][c] += weightOf(i) * score)));
    return {
      ...scale,
      weights: fit(total(folds), ridge, relevanceBut()).map((own) => Array.from(own, rounded)),
    };
  });
  return { discriminants, heldOut };
}

function scoresOf(weights: Discriminant['weights'], point: Float64Array): number[] {
  return weights.map((own) => {
    let score = own[point.length];
    for (let i = 0; i < point.length; i++) score += own[i] * point[i];
    return score;
  });
}

/** The log loss at the best of a few temperatures, since the pool will choose its own. */
function lossOf(scores: readonly number[][], labels: readonly number[]): number {
  const all = scores.map(margins);
  const losses = [0.25, 0.5, 1, 2].map((temper) =>
    all.reduce((sum, own, i) => sum - logSoftmax(own.map((score) => score * temper))[labels[i]], 0),
  );
  return Math.min(...losses);
}

/** Standardises the features that vary. Of too many, it keeps those most often off their usual value. */
function scaleOf({ features }: Examples, rows: readonly number[]): Discriminant {
  const columns = Array.from(features[0], (_, feature) => {
    let [sum, squares, strays] = [0, 0, 0];
    for (const i of rows) sum += features[i][feature];
    const mean = sum / rows.length;
    for (const i of rows) {
      const offset = features[i][feature] - mean;
      squares += offset * offset;
      strays += Math.abs(offset);
    }
    const deviation = Math.sqrt(squares / rows.length);
    return { feature, mean, deviation, evenness: strays / deviation };
  });
  const kept = columns
    .filter(({ deviation }) => deviation > 1e-5)
    .sort((a, b) => b.evenness - a.evenness)
    .slice(0, MAX_FEATURES);
  return {
    used: kept.map(({ feature }) => feature),
    means: kept.map(({ mean }) => mean),
    deviations: kept.map(({ deviation }) => rounded(deviation)),
    weights: [],
  };
}

const noMoments = (classes: number, width: number): Moments => ({
  sizes: new Float64Array(classes),
  sums: Array.from({ length: classes }, () => new Float64Array(width)),
  products: new Float64Array(width * width),
});

function addTo(
  { sizes, sums, products }: Moments,
  point: Float64Array,
  label: number,
  weight: number,
): void {
  sizes[label] += weight;
  for (let i = 0; i < point.length; i++) {
    const part = weight * point[i];
    sums[label][i] += part;
    for (let j = 0, at = i * point.length; j <= i; j++) products[at + j] += part * point[j];
  }
}

function total(parts: readonly Moments[]): Moments {
  const sum = noMoments(parts[0].sizes.length, parts[0].sums[0].length);
  const arraysOf = ({ sizes, sums, products }: Moments): Float64Array[] => [
    sizes,
    products,
    ...sums,
  ];
  for (const part of parts)
    for (const [a, array] of arraysOf(part).entries()) {
      const target = arraysOf(sum)[a];
      for (let i = 0; i < array.length; i++) target[i] += array[i];
    }
  return sum;
}

/**
 * Solves for each class's weights under the pooled covariance. A feature's ridge is heavier if less
 * of its variance lies between classes.
 */
function fit(
  { sizes, sums, products }: Moments,
  ridge: number,
  relevance: readonly number[],
): Float64Array[] {
  const width = sums[0].length;
  const count = sizes.reduce((sum, size) => sum + size) + 1;
  const within = products.map((product) => product / count);
  for (const [c, sum] of sums.entries())
    for (let i = 0; i < width && sizes[c] > 0; i++) {
      const part = sum[i] / sizes[c] / count;
      for (let j = 0; j <= i; j++) within[i * width + j] -= part * sum[j];
    }
  const apart = relevance.map((part) => part * part);
  const usual = apart.reduce((sum, part) => sum + part, 1e-9) / width;
  for (let i = 0; i < width; i++)
    within[i * width + i] += (ridge * usual) / (apart[i] + 0.01 * usual);
  const means = sums.map((sum, c) => sum.map((part) => part / (sizes[c] + 1)));
  const lower = cholesky(squareRows(within, width));
  return means
    .map((mean) => solve(lower, mean))
    .map((weights, c) =>
      Float64Array.of(
        ...weights,
        -0.5 * weights.reduce((sum, weight, i) => sum + weight * means[c][i], 0),
      ),
    );
}
