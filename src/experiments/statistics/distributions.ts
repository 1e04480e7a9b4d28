/** Student's and the normal distribution, from Cephes. It is WebAssembly, so every machine agrees. */
import { createRequire } from 'node:module';
import { clamp } from '../../base/math.js';

/** The package has types, but its `exports` leave them out. */
interface Cephes {
  incbet(a: number, b: number, x: number): number;
  ndtr(z: number): number;
  ndtri(share: number): number;
  stdtri(freedom: number, share: number): number;
}

// Only its CommonJS build is ready at once. The other must be awaited.
const { incbet, ndtr, ndtri, stdtri } = createRequire(import.meta.url)('cephes') as Cephes;

/** P(|T| > t) for Student's t. As an incomplete beta function, a tiny tail keeps all its digits. */
export const studentTails = (t: number, freedom: number): number =>
  incbet(freedom / 2, 0.5, freedom / (freedom + t * t));

/** A cache, since a table of curves asks for the same few values at every tick. */
const criticals: number[] = [];

/** The t that leaves 5% in the two tails of Student's distribution. */
export const studentCritical = (freedom: number): number =>
  (criticals[freedom] ??= stdtri(freedom, 0.975));

/** The share of the standard normal distribution that lies below `z`, which may be infinite. */
export const normalCdf = (z: number): number => ndtr(clamp(z, -40, 40));

/** The `z` below which `share` of the standard normal distribution lies. It is finite at 0 and 1. */
export const normalQuantile = (share: number): number => ndtri(clamp(share, 1e-13, 1 - 1e-13));
