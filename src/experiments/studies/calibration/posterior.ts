import { dot, minus } from '../../../base/lists.js';
import { meanOf, scatter } from '../../../base/statistics/matrix.js';
import { weightedQuantile } from '../../../base/statistics/quantile.js';
import { paramsAt, type Scale } from '../shared/ranges.js';
import type { WeightedSample } from './abc.js';
import type { Marginal, Posterior } from './options.js';

const [PINNED, TRADES] = [0.5, 0.9];

/** Each coordinate's weighted quantile. */
export const quantilesOf = ({ points, weights }: WeightedSample, share: number): number[] =>
  points[0].map((_, i) =>
    weightedQuantile(
      points.map((point) => point[i]),
      share,
      weights,
    ),
  );

/** A sample, in the parameters' own units. */
export function posteriorOf(
  scales: readonly Scale[],
  { points, weights }: WeightedSample,
): Posterior {
  const particles = points.map((point, i) => ({
    params: paramsAt(scales, point) as Record<string, number>,
    weight: weights[i],
  }));
  const centre = meanOf(points, weights);
  const covariance = scatter(
    points.map((point) => minus(point, centre)),
    weights,
  );
  const quantiles = [0.05, 0.5, 0.95].map((share) => quantilesOf({ points, weights }, share));
  const marginals = scales.map((scale, i): Marginal => {
    const values = particles.map(({ params }) => params[scale.name]);
    const mean = dot(weights, values);
    const sd = Math.sqrt(
      dot(
        weights,
        values.map((value) => (value - mean) * (value - mean)),
      ),
    );
    const ends = quantiles.map((point) => point[i]);
    const [low, median, high] = ends.map((x) => scale.valueAt(x) as number);
    const width = (ends[2] - ends[0]) / (scale.quantile(0.95) - scale.quantile(0.05));
    const ties = covariance[i].map((value, j) =>
      i === j ? 0 : Math.abs(value) / Math.sqrt(covariance[i][i] * covariance[j][j]) || 0,
    );
    const closest = Math.max(...ties);
    const tradesWith = closest > TRADES ? scales[ties.indexOf(closest)].name : undefined;
    return {
      parameter: scale.name,
      mean,
      sd,
      median,
      low,
      high,
      width,
      pinned: width < PINNED,
      tradesWith,
    };
  });
  return { marginals, particles, effectiveSize: 1 / dot(weights, weights) };
}
