/** Draws that take more than a line. Each takes a bounded number of tries on average, whatever its parameters. */
import { exp, log, TAU } from './math.js';

interface Source {
  next(): number;
  normal(): number;
  exponential(): number;
}

/** Below this mean, a binomial draw walks up its distribution from 0. */
const WALKED_UP_TO = 10;

/** The logarithm of 1 + x, exact to rounding even for a tiny x (Kahan's correction). */
export function log1p(x: number): number {
  const sum = 1 + x;
  return sum === 1 ? x : (log(sum) * x) / (sum - 1);
}

/** Hörmann's transformed rejection (PTRS), which takes just over one try for any large mean. */
export function poissonByRejection(random: Source, mean: number): number {
  const b = 0.931 + 2.53 * Math.sqrt(mean);
  const a = -0.059 + 0.02483 * b;
  const scale = 1.1239 + 1.1328 / (b - 3.4);
  const surely = 0.9277 - 3.6224 / (b - 2);
  for (;;) {
    const u = random.next() - 0.5;
    const v = random.next();
    const edge = 0.5 - Math.abs(u);
    const k = Math.floor(((2 * a) / edge + b) * u + mean + 0.43);
    if (edge >= 0.07 && v <= surely) return k;
    if (k < 1 || (edge < 0.013 && v > edge)) continue;
    // Stirling's series for the logarithm of k!.
    const logFactorial = k * log(k) - k + log(TAU * k) / 2 + 1 / (12 * k);
    if (log((v * scale) / (a / (edge * edge) + b)) <= k * log(mean) - mean - logFactorial) return k;
  }
}

export function binomial(random: Source, trials: number, p: number): number {
  if (p > 0.5) return trials - binomial(random, trials, 1 - p);
  return (trials * p < WALKED_UP_TO ? binomialByInversion : binomialByRejection)(random, trials, p);
}

function binomialByInversion(random: Source, trials: number, p: number): number {
  const odds = p / (1 - p);
  let mass = exp(trials * log1p(-p));
  let k = 0;
  for (let left = random.next() - mass; left >= 0 && k < trials && mass > 0; left -= mass)
    mass *= (odds * (trials - k)) / ++k;
  return k;
}

/** Hörmann's transformed rejection (BTRS). */
function binomialByRejection(random: Source, n: number, p: number): number {
  const deviation = Math.sqrt(n * p * (1 - p));
  const b = 1.15 + 2.53 * deviation;
  const a = -0.0873 + 0.0248 * b + 0.01 * p;
  const scale = (2.83 + 5.1 / b) * deviation;
  const surely = 0.92 - 4.2 / b;
  const odds = p / (1 - p);
  const mode = Math.floor((n + 1) * p);
  for (;;) {
    const u = random.next() - 0.5;
    const v = random.next();
    const edge = 0.5 - Math.abs(u);
    const k = Math.floor(((2 * a) / edge + b) * u + n * p + 0.5);
    if (!(k >= 0 && k <= n)) continue;
    if (edge >= 0.07 && v <= surely) return k;
    // The logarithm of the chance of k over the chance of the mode.
    const ratio =
      (mode + 0.5) * log1p((mode - k) / (k + 1)) +
      (n - mode + 0.5) * log1p((k - mode) / (n - k + 1)) +
      (k - mode) * log((odds * (n - k + 1)) / (k + 1)) +
      (stirlingError(mode) + stirlingError(n - mode) - stirlingError(k) - stirlingError(n - k));
    if (log((v * scale) / (a / (edge * edge) + b)) <= ratio) return k;
  }
}

/** The logarithm of k!, less (k + ½) log(k + 1) − (k + 1) + ½ log 2π. */
function stirlingError(k: number): number {
  const n = k + 1;
  if (k < 10) return stirlingError(n) + (n + 0.5) * log1p(1 / n) - 1;
  return (1 / 12 - (1 / 360 - 1 / (1260 * n * n)) / (n * n)) / n;
}

/** Marsaglia and Tsang's squeeze, at scale 1. */
export function gamma(random: Source, shape: number): number {
  if (shape < 1) return exp(logOfGamma(random, shape));
  const d = shape - 1 / 3;
  const c = 1 / Math.sqrt(9 * d);
  for (;;) {
    const x = random.normal();
    const root = 1 + c * x;
    if (root <= 0) continue;
    const v = root * root * root;
    const u = random.next();
    if (u < 1 - 0.0331 * x * x * x * x || log(u) < (x * x) / 2 + d * (1 - v + log(v))) return d * v;
  }
}

/** The share of the first of two gamma draws. With a small shape both may round to 0, so their logarithms are compared. */
export function beta(random: Source, a: number, b: number): number {
  if (a < 1 || b < 1) return 1 / (1 + exp(-logOfGamma(random, a) + logOfGamma(random, b)));
  const first = gamma(random, a);
  return first / (first + gamma(random, b));
}

/** A gamma draw is one of the next higher shape, times a uniform number to the power 1 / shape. */
const logOfGamma = (random: Source, shape: number): number =>
  log(gamma(random, shape + 1)) - random.exponential() / shape;
