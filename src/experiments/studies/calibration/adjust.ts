import { dot, minus } from '../../../base/lists.js';
import { cholesky, whiten } from '../../../base/statistics/cholesky.js';
import {
  meanOf,
  scatter,
  squared,
  type RealVector,
  type Matrix,
} from '../../../base/statistics/matrix.js';

interface RidgeFit {
  readonly whitened: Matrix;
  readonly data: RealVector;
  readonly leverages: RealVector;
}

const RIDGES = [1, 0.1, 0.01, 1e-3, 1e-4, 1e-6];
/** How far the data may lie outside the runs, as a multiple of the furthest run's leverage. */
const MAX_LEVERAGE = 2;

/**
 * Moves each point to where it would be if its run had matched the data exactly, by regressing the
 * points on their runs' `gaps` from the data (Beaumont, Zhang and Balding, 2002). For each parameter
 * it takes the fit that predicts best. Residuals are left-one-out, so overfitting narrows nothing.
 */
export function adjusted(points: Matrix, gaps: Matrix, weights: RealVector): number[][] {
  const middle = meanOf(points, weights);
  const fits = ridgeFits(gaps, weights);
  // With no more gaps than parameters the runs come close to the data, and the term would only add noise.
  if (gaps[0].length > middle.length)
    fits.push(...ridgeFits(withCurvature(gaps, weights), weights));
  const columns = middle.map((mean, j) => {
    const values = points.map((point) => point[j] - mean);
    const errorOf = (residuals: RealVector): number =>
      dot(
        weights,
        residuals.map((one) => one * one),
      );
    let best = { predicted: 0, residuals: values };
    for (const { whitened, data, leverages } of fits) {
      const slopes = meanOf(
        whitened,
        weights.map((weight, i) => weight * values[i]),
      );
      const residuals = values.map(
        (value, i) => (value - dot(slopes, whitened[i])) / (1 - weights[i] * (1 + leverages[i])),
      );
      if (errorOf(residuals) < errorOf(best.residuals))
        best = { predicted: dot(slopes, data), residuals };
    }
    return best.residuals.map((residual) => mean + best.predicted + residual);
  });
  return points.map((_, i) => columns.map((column) => column[i]));
}

/**
 * Adds a predictor: a run's squared distance from the mean run, less the data's. The runs surround
 * the data, so where a parameter is curved in the gaps, a plane through them misses its middle.
 */
function withCurvature(gaps: Matrix, weights: RealVector): Matrix {
  const centre = meanOf(gaps, weights);
  const squares = gaps.map((row) => squared(minus(row, centre)));
  const unit = Math.sqrt(dot(weights, squares)) || 1;
  return gaps.map((row, i) => [...row, (squares[i] - squared(centre)) / unit]);
}

/** The predictors of the runs and of the data, whitened under each ridge that does not extrapolate. */
function ridgeFits(gaps: Matrix, weights: RealVector): RidgeFit[] {
  const centre = meanOf(gaps, weights);
  const rows = gaps.map((row) => minus(row, centre));
  const covariance = scatter(rows, weights);
  const size = Math.max(...covariance.map((row, i) => row[i]));
  return RIDGES.map((ridge) => {
    const lower = cholesky(covariance, ridge * size);
    const whitened = rows.map((row) => whiten(lower, row));
    const data = whiten(
      lower,
      centre.map((value) => -value),
    );
    return { whitened, data, leverages: whitened.map(squared) };
  }).filter(
    ({ data, leverages }) =>
      squared(data) <= MAX_LEVERAGE * leverages.reduce((a, b) => Math.max(a, b)),
  );
}
