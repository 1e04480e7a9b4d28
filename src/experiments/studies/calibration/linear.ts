/** The little linear algebra that a calibration needs. A matrix is a list of rows. */
import { dot } from '../../../base/lists.js';

export type Vector = readonly number[];
export type Matrix = readonly Vector[];

/** A vector's length, squared. */
export const squared = (vector: Vector): number => dot(vector, vector);

/** The mean of some rows, by default with equal weights. Given weights must add up to 1. */
export function meanOf(rows: Matrix, weights?: Vector): number[] {
  const total = rows[0].map(() => 0);
  rows.forEach((row, i) => row.forEach((value, j) => (total[j] += value * (weights?.[i] ?? 1))));
  return weights ? total : total.map((value) => value / rows.length);
}

/** The weighted sum of each row's outer product with itself: a covariance, if the rows are centred. */
export function scatter(rows: Matrix, weights: Vector): number[][] {
  const total = rows[0].map(() => rows[0].map(() => 0));
  rows.forEach((row, n) => {
    for (let i = 0; i < row.length; i++)
      for (let j = 0; j < row.length; j++) total[i][j] += weights[n] * row[i] * row[j];
  });
  return total;
}

/** Cholesky's lower triangle L, with L Lᵀ = `matrix` + `ridge` × I. Its rows stop at the diagonal. */
export function cholesky(matrix: Matrix, ridge = 0): number[][] {
  const lower: number[][] = [];
  matrix.forEach((given, i) => {
    const row: number[] = [];
    for (let j = 0; j < i; j++) row.push((given[j] - dot(row, lower[j])) / lower[j][j]);
    // Rounding can leave a singular matrix a pivot of 0 or less.
    row.push(Math.sqrt(Math.max(given[i] + ridge - dot(row, row), 1e-12 * given[i], 1e-30)));
    lower.push(row);
  });
  return lower;
}

export const times = (lower: Matrix, vector: Vector): number[] =>
  lower.map((row) => dot(row, vector));

/** L⁻¹ `vector`, by forward substitution. */
export function whiten(lower: Matrix, vector: Vector): number[] {
  const solved: number[] = [];
  lower.forEach((row, i) => solved.push((vector[i] - dot(solved, row)) / row[i]));
  return solved;
}

/** The least value with at least this share of the weight at or below it. */
export function quantile(values: Vector, share: number, weights?: Vector): number {
  const order = [...values.keys()].sort((a, b) => values[a] - values[b]);
  let below = 0;
  const found = order.find((i) => (below += weights?.[i] ?? 1 / values.length) >= share);
  return values[found ?? order[order.length - 1]];
}
