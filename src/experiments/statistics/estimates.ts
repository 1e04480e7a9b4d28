/** Estimates and tests. NaN stands for a missing value, and for a result that the data cannot give. */
import { studentCritical, studentTails } from './distributions.js';

/** A sample of `n` values: its mean, its standard deviation, and how well the mean is known. */
export interface Estimate {
  readonly n: number;
  readonly mean: number;
  readonly sd: number;
  /** The ends of a 95% confidence interval for the mean. */
  readonly low: number;
  readonly high: number;
}

/** Student's test of the mean of some differences. */
export interface PairedTest extends Estimate {
  /** Cohen's d_z: the mean difference, in standard deviations of the differences. */
  readonly effect: number;
  /** Two-sided. */
  readonly p: number;
}

/** The standard errors on each side of a mean that hold 95% of a normal distribution. */
export const Z = 1.959963984540054;

/** Student's interval, or for a metric that is always 0 or 1, Wilson's. */
export function estimate(values: ArrayLike<number>, binary = false): Estimate {
  let [n, sum, squares] = [0, 0, 0];
  let first = NaN;
  // Measuring from the first value keeps the mean of equal values exact.
  for (let i = 0; i < values.length; i++) {
    if (Number.isNaN(values[i])) continue;
    if (n++ === 0) first = Number.isFinite(values[i]) ? values[i] : 0;
    sum += values[i] - first;
  }
  const mean = binary ? (first * n + sum) / n : first + sum / n;
  for (let i = 0; i < values.length; i++)
    if (!Number.isNaN(values[i])) squares += (values[i] - mean) ** 2;
  const sd = n > 1 ? Math.sqrt(squares / (n - 1)) : NaN;
  if (binary) {
    const centre = (mean * n + (Z * Z) / 2) / (n + Z * Z);
    const reach = (Z * Math.sqrt(n * mean * (1 - mean) + (Z * Z) / 4)) / (n + Z * Z);
    return {
      n,
      mean,
      sd,
      low: mean === 0 ? 0 : centre - reach,
      high: mean === 1 ? 1 : centre + reach,
    };
  }
  return student(n, mean, sd);
}

/** Whether every value that is not missing is 0 or 1. */
export const isBinary = (values: ArrayLike<number>): boolean =>
  Array.prototype.every.call(values, (value) => value === 0 || value === 1 || Number.isNaN(value));

/** A mean and a spread that take one value at a time, by Welford's method. */
export class Moments {
  constructor(
    private n = 0,
    private mean = 0,
    private squares = 0,
  ) {}

  add(value: number): void {
    if (Number.isNaN(value)) return;
    const step = value - this.mean;
    this.mean += step / ++this.n;
    this.squares += step * (value - this.mean);
  }

  copy(): Moments {
    return new Moments(this.n, this.mean, this.squares);
  }

  estimate(): Estimate {
    const { n, mean, squares } = this;
    return student(n, n > 0 ? mean : NaN, n > 1 ? Math.sqrt(squares / (n - 1)) : NaN);
  }
}

function student(n: number, mean: number, sd: number): Estimate {
  const reach = n > 1 ? (studentCritical(n - 1) * sd) / Math.sqrt(n) : NaN;
  return { n, mean, sd, low: mean - reach, high: mean + reach };
}

/** Student's test of differences against zero. */
export function pairedTest(differences: ArrayLike<number>): PairedTest {
  const found = estimate(differences);
  const { n, mean, sd } = found;
  const effect = mean / sd;
  // With no spread there is no t, and the sign test's answer stands in.
  if (sd === 0) return { ...found, effect: NaN, p: mean === 0 ? 1 : 2 ** (1 - n) };
  return {
    ...found,
    effect,
    p: n > 1 ? studentTails(Math.abs(effect) * Math.sqrt(n), n - 1) : NaN,
  };
}

/** Holm's adjustment, which bounds the chance of any false alarm among all the tests. */
export function holm(ps: readonly number[]): number[] {
  const order = [...ps.keys()].filter((i) => !Number.isNaN(ps[i])).sort((a, b) => ps[a] - ps[b]);
  const adjusted = ps.map(() => NaN);
  let least = 0;
  order.forEach((i, rank) => {
    adjusted[i] = least = Math.max(least, Math.min(1, (order.length - rank) * ps[i]));
  });
  return adjusted;
}
