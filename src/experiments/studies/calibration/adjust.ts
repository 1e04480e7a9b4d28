import {
  cholesky,
  dot,
  meanOf,
  minus,
  scatter,
  whiten,
  type Matrix,
  type Vector,
} from './linear.js';

const RIDGES = [1, 0.1, 0.01, 1e-3, 1e-4, 1e-6];
/** How far the data may lie outside the runs, as a multiple of the furthest run's leverage. */
const MAX_LEVERAGE = 2;

/**
 * Moves each point to where it would be if its run had matched the data exactly, by regressing the
 * points on their runs' `gaps` from the data (Beaumont, Zhang and Balding, 2002). For each parameter
 * it takes the ridge that predicts best. Residuals are left-one-out, so overfitting narrows nothing.
 */
export function adjusted(points: Matrix, gaps: Matrix, weights: Vector): number[][] {
  const [centre, middle] = [meanOf(gaps, weights), meanOf(points, weights)];
  const rows = gaps.map((row) => minus(row, centre));
  const covariance = scatter(rows, weights);
  const size = Math.max(...covariance.map((row, i) => row[i]));
  const fits = RIDGES.map((ridge) => {
    const lower = cholesky(covariance, ridge * size);
    const whitened = rows.map((row) => whiten(lower, row));
    const data = whiten(
      lower,
      centre.map((value) => -value),
    );
    return { whitened, data, leverages: whitened.map((row) => dot(row, row)) };
  }).filter(
    ({ data, leverages }) =>
      dot(data, data) <= MAX_LEVERAGE * leverages.reduce((a, b) => Math.max(a, b)),
  );

  const columns = middle.map((mean, j) => {
    const values = points.map((point) => point[j] - mean);
    const errorOf = (residuals: Vector): number =>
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
