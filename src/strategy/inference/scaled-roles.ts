import { exp, log } from '../../world/math.js';
import type { Roles } from './roles.js';

const MAX_ROUNDS = 40;
const TOLERANCE = 1e-3;

/**
 * Sums out roles approximately, for teams too large for subsets. Sinkhorn's scaling finds a factor
 * for each policy such that agents who chose independently would fill the roles on average. The
 * sum is then estimated at that saddle point, with a Gaussian term for each policy's head count.
 */
export function scaledRoles(lineups: number[][], columns: number): Roles {
  const teams = lineups.map((roles) => new Scaling(roles, columns));
  return {
    cost: teams.reduce((sum, team) => sum + 10 * team.shares.length, 0),
    weigh: (evidence, fits) => teams.forEach((team, s) => (fits[s] = team.weigh(evidence))),
    attribute: (_, weights, shares) => teams.forEach((team, s) => team.add(weights[s], shares)),
  };
}

class Scaling {
  /** Each agent's chance of each of the strategy's policies. */
  readonly shares: Float64Array;
  readonly #policies: number[];
  readonly #counts: number[];
  readonly #agents: number;
  readonly #blank: number;
  #fit = 0;

  constructor(
    roles: number[],
    private readonly columns: number,
  ) {
    this.#policies = [...new Set(roles)];
    this.#counts = this.#policies.map((p) => roles.filter((role) => role === p).length);
    this.#agents = roles.length;
    this.shares = new Float64Array(roles.length * this.#policies.length);
    this.#blank = this.#logSum(new Float64Array(roles.length * columns).fill(1));
  }

  weigh(evidence: Float64Array): number {
    return (this.#fit = exp(this.#logSum(evidence) - this.#blank) || 0);
  }

  add(weight: number, total: Float64Array): void {
    const policies = this.#policies;
    const mass = weight * this.#fit;
    if (mass > 0)
      for (let i = 0, k = 0; i < this.#agents; i++)
        for (const p of policies) total[i * this.columns + p] += mass * this.shares[k++];
  }

  #logSum(evidence: Float64Array): number {
    const { shares, columns } = this;
    const [policies, counts, agents] = [this.#policies, this.#counts, this.#agents];
    const width = policies.length;
    const factors = counts.slice();
    const filled = counts.slice();
    const rows = new Array<number>(agents);
    for (let round = 1; ; round++) {
      filled.fill(0);
      for (let i = 0; i < agents; i++) {
        let row = 0;
        for (let j = 0; j < width; j++)
          row += shares[i * width + j] = evidence[i * columns + policies[j]] * factors[j];
        if (row === 0) return -Infinity;
        const scale = 1 / (rows[i] = row);
        for (let j = 0; j < width; j++) filled[j] += shares[i * width + j] *= scale;
      }
      if (filled.includes(0)) return -Infinity;
      if (round === MAX_ROUNDS || filled.every((n, j) => Math.abs(n - counts[j]) < TOLERANCE))
        break;
      for (let j = 0; j < width; j++) factors[j] *= counts[j] / filled[j];
    }
    let sum = 0;
    for (let i = 0; i < agents; i++) sum += log(rows[i]);
    for (let j = 0; j < width; j++) {
      let variance = 0;
      for (let i = j; i < shares.length; i += width) variance += shares[i] * (1 - shares[i]);
      // The head counts add up to the team, so one of them is no constraint.
      sum -= counts[j] * log(factors[j]) + (0.5 - 0.5 / width) * log(1 + 2 * Math.PI * variance);
    }
    return sum;
  }
}
