/** Means and covariances of samples. A matrix is a list of rows, with one row for each point. */
import { dot } from '../lists.js';

/** A point with any number of coordinates. */
export type RealVector = readonly number[];
export type Matrix = readonly RealVector[];

/** A vector's length, squared. */
export const squared = (vector: RealVector): number => dot(vector, vector);

/** The mean of some rows, by default with equal weights. Given weights must add up to 1. */
export function meanOf(rows: Matrix, weights?: readonly number[]): number[] {
  const total = rows[0].map(() => 0);
  rows.forEach((row, i) => row.forEach((value, j) => (total[j] += value * (weights?.[i] ?? 1))));
  return weights ? total : total.map((value) => value / rows.length);
}

/** The weighted sum of each row's outer product with itself: a covariance, if the rows are centred. */
export function scatter(rows: Matrix, weights: readonly number[]): number[][] {
  const total = rows[0].map(() => rows[0].map(() => 0));
  rows.forEach((row, n) => {
    for (let i = 0; i < row.length; i++)
      for (let j = 0; j < row.length; j++) total[i][j] += weights[n] * row[i] * row[j];
  });
  return total;
}
