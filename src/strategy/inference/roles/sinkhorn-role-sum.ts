import { exp, log, TAU } from '../../../base/math.js';
import type { RoleSum } from './role-sum.js';

const MAX_ROUNDS = 30;
/** In agents. */
const TOLERANCE = 0.01;

/**
 * Sums out one strategy's roles approximately, for teams too large for subsets. Sinkhorn's scaling
 * finds a factor for each policy such that agents who chose independently would fill the roles on
 * average. The sum is estimated at that saddle point, with a Gaussian term for each head count.
 */
export class SinkhornRoleSum implements RoleSum {
  readonly cost: number;
  /** Each agent's chance of each policy. */
  readonly #chances: Float64Array;
  readonly #rows: Float64Array;
  readonly #blank: number;
  #fit = 0;

  /** `counts` says how many agents have each policy. */
  constructor(private readonly counts: readonly number[]) {
    this.#rows = new Float64Array(counts.reduce((sum, count) => sum + count));
    this.#chances = new Float64Array(this.#rows.length * counts.length);
    this.#blank = this.#logSum(this.#chances.map(() => 1));
    this.cost = MAX_ROUNDS * this.#chances.length;
  }

  weigh(evidence: Float64Array, fits: Float64Array): void {
    fits[0] = this.#fit = exp(this.#logSum(evidence) - this.#blank) || 0;
  }

  attribute(_: Float64Array, [weight]: readonly number[], shares: Float64Array): void {
    const chances = this.#chances;
    for (let c = 0; c < chances.length; c++) shares[c] += weight * this.#fit * chances[c];
  }

  #logSum(evidence: Float64Array): number {
    const [counts, chances, rows] = [this.counts, this.#chances, this.#rows];
    const width = counts.length;
    const factors = Float64Array.from(counts);
    const filled = new Float64Array(width);
    for (let round = 1; ; round++) {
      filled.fill(0);
      for (let i = 0, c = 0; i < rows.length; i++, c += width) {
        let row = 0;
        for (let j = 0; j < width; j++) row += chances[c + j] = evidence[c + j] * factors[j];
        if (row === 0) return -Infinity;
        const scale = 1 / (rows[i] = row);
        for (let j = 0; j < width; j++) filled[j] += chances[c + j] *= scale;
      }
      if (filled.includes(0)) return -Infinity;
      if (round === MAX_ROUNDS || filled.every((n, j) => Math.abs(n - counts[j]) < TOLERANCE))
        break;
      for (let j = 0; j < width; j++) factors[j] *= counts[j] / filled[j];
    }
    let sum = 0;
    for (let i = 0; i < rows.length; i++) sum += log(rows[i]);
    for (let j = 0; j < width; j++) {
      let variance = 0;
      for (let c = j; c < chances.length; c += width) variance += chances[c] * (1 - chances[c]);
      // The head counts add up to the team, so one of them is no constraint.
      sum -= counts[j] * log(factors[j]) + (0.5 - 0.5 / width) * log(1 + TAU * variance);
    }
    return sum;
  }
}
