/** The Cholesky factorisation of a symmetric, positive definite matrix, and what is solved with it. */
import { dot } from '../lists.js';
import type { Matrix } from './matrix.js';

/**
 * The lower triangle L, with L Lᵀ = `matrix` + `ridge` × I, by the Cholesky-Banachiewicz order of rows.
 * It reads only the lower triangle of `matrix`, and its own rows stop at the diagonal.
 */
export function cholesky(matrix: readonly ArrayLike<number>[], ridge = 0): number[][] {
  const lower: number[][] = [];
  matrix.forEach((given, i) => {
    const row: number[] = [];
    for (let j = 0; j < i; j++) row.push(remainder(given[j], row, lower[j]) / lower[j][j]);
    // Rounding can leave a singular matrix a pivot of 0 or less.
    row.push(Math.sqrt(Math.max(remainder(given[i] + ridge, row, row), 1e-12 * given[i], 1e-30)));
    lower.push(row);
  });
  return lower;
}

/** L `vector`. It turns independent standard normal draws into draws with the covariance L Lᵀ. */
export const times = (lower: Matrix, vector: readonly number[]): number[] =>
  lower.map((row) => dot(row, vector));

/** L⁻¹ `vector`, by forward substitution. */
export function whiten(lower: Matrix, vector: ArrayLike<number>): number[] {
  const solved: number[] = [];
  lower.forEach((row, i) => solved.push(remainder(vector[i], solved, row) / row[i]));
  return solved;
}

/** The x for which L Lᵀ x = `vector`, by forward and then back substitution. */
export function solve(lower: Matrix, vector: ArrayLike<number>): number[] {
  const x = whiten(lower, vector);
  for (let i = x.length - 1; i >= 0; i--) {
    x[i] /= lower[i][i];
    for (let k = 0; k < i; k++) x[k] -= lower[i][k] * x[i];
  }
  return x;
}

/** The rows of a square matrix that is stored row after row. They share its memory. */
export const squareRows = (flat: Float64Array, size: number): Float64Array[] =>
  Array.from({ length: size }, (_, i) => flat.subarray(i * size, (i + 1) * size));

/** `value` less the dot product of `a` and `b`. It subtracts term by term, and learned libraries depend on that rounding. */
function remainder(value: number, a: readonly number[], b: readonly number[]): number {
  for (let k = 0; k < a.length; k++) value -= a[k] * b[k];
  return value;
}
