import { Random } from '../../../base/random.js';

/**
 * Halton's sequence in the unit cube, with a random permutation for each digit (Owen, 2017). Its
 * points are spread more evenly than random ones, and a longer design starts with a shorter one.
 */
export function halton(dimensions: number, seed: string): (index: number) => number[] {
  const bases: number[] = [];
  for (let n = 2; bases.length < dimensions; n++)
    if (bases.every((base) => n % base)) bases.push(n);
  const digits = bases.map((base) => {
    const random = new Random(seed, `halton:${base}`);
    const permutations: Int32Array[] = [];
    for (let size = 1; size < 2 ** 40; size *= base) permutations.push(random.permutation(base));
    return permutations;
  });
  return (index) =>
    bases.map((base, dimension) => {
      let [value, unit, rest] = [0, 1, index];
      for (const permutation of digits[dimension]) {
        value += permutation[rest % base] * (unit /= base);
        rest = Math.floor(rest / base);
      }
      return value + unit / 2;
    });
}
