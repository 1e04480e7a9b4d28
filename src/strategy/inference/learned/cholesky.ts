/** Solves `matrix` × x = b for each b, by Cholesky's method. It reads and overwrites the lower triangle. */
export function solve(matrix: Float64Array, sides: readonly Float64Array[]): Float64Array[] {
  const size = sides[0].length;
  for (let i = 0; i < size; i++)
    for (let j = 0; j <= i; j++) {
      let sum = matrix[i * size + j];
      for (let k = 0; k < j; k++) sum -= matrix[i * size + k] * matrix[j * size + k];
      matrix[i * size + j] = i === j ? Math.sqrt(Math.max(sum, 1e-12)) : sum / matrix[j * size + j];
    }
  return sides.map((side) => {
    const x = side.slice();
    for (let i = 0; i < size; i++) {
      for (let k = 0; k < i; k++) x[i] -= matrix[i * size + k] * x[k];
      x[i] /= matrix[i * size + i];
    }
    for (let i = size - 1; i >= 0; i--) {
      x[i] /= matrix[i * size + i];
      for (let k = 0; k < i; k++) x[k] -= matrix[i * size + k] * x[i];
    }
    return x;
  });
}
