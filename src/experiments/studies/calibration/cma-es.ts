import { dot, sum } from '../../../base/lists.js';
import { exp, log } from '../../../base/math.js';
import type { Random } from '../../../base/random.js';
import { cholesky, times } from '../../../base/statistics/cholesky.js';
import { meanOf, scatter, type RealVector } from '../../../base/statistics/matrix.js';

/**
 * Hansen's covariance matrix adaptation, with his tutorial's constants. It samples through a Cholesky
 * factor (Krause, Arbonès and Igel, 2016), and so needs no eigenvectors.
 */
export class CmaEs {
  readonly #weights: number[];
  #covariance: number[][];
  #stepPath: number[];
  #shapePath: number[];
  /** The latest generation, as standard normal draws and as steps of the present shape. */
  #draws: { z: number[]; y: number[] }[] = [];

  constructor(
    public mean: RealVector,
    private step: number,
    private readonly size: number,
    private readonly random: Random,
  ) {
    const raw = Array.from({ length: size >> 1 }, (_, i) => log((size + 1) / 2) - log(i + 1));
    this.#weights = raw.map((weight) => weight / sum(raw));
    this.#covariance = mean.map((_, i) => mean.map((_, j) => Number(i === j)));
    this.#stepPath = this.#shapePath = mean.map(() => 0);
  }

  /** The deviation of its widest coordinate. */
  get spread(): number {
    return this.step * Math.sqrt(Math.max(...this.#covariance.map((row, i) => row[i])));
  }

  ask(): number[][] {
    const lower = cholesky(this.#covariance);
    this.#draws = Array.from({ length: this.size }, () => {
      const z = this.mean.map(() => this.random.normal());
      return { z, y: times(lower, z) };
    });
    return this.#draws.map(({ y }) => this.#moved(y));
  }

  /** Takes the loss of each point that `ask` gave. Only their order matters. */
  tell(losses: RealVector): void {
    const [n, weights] = [this.mean.length, this.#weights];
    const mu = 1 / dot(weights, weights);
    const cs = (mu + 2) / (n + mu + 5);
    const cc = (4 + mu / n) / (n + 4 + (2 * mu) / n);
    const c1 = 2 / ((n + 1.3) * (n + 1.3) + mu);
    const cmu = Math.min(1 - c1, (2 * (mu - 2 + 1 / mu)) / ((n + 2) * (n + 2) + mu));
    const damping = 1 + cs + 2 * Math.max(0, Math.sqrt((mu - 1) / (n + 1)) - 1);
    const usual = Math.sqrt(n) * (1 - 1 / (4 * n) + 1 / (21 * n * n));

    const order = [...losses.keys()].sort((a, b) => losses[a] - losses[b] || 0);
    const best = order.slice(0, weights.length).map((i) => this.#draws[i]);
    const steps = best.map(({ y }) => y);
    const [y, z] = [
      meanOf(steps, weights),
      meanOf(
        best.map(({ z }) => z),
        weights,
      ),
    ];
    const follow = (path: RealVector, rate: number, move: RealVector, gain = 1): number[] =>
      path.map(
        (value, i) => (1 - rate) * value + gain * Math.sqrt(rate * (2 - rate) * mu) * move[i],
      );
    this.mean = this.#moved(y);
    this.#stepPath = follow(this.#stepPath, cs, z);
    const length = Math.sqrt(dot(this.#stepPath, this.#stepPath)) / usual;
    const path = (this.#shapePath = follow(
      this.#shapePath,
      cc,
      y,
      Number(length < 1.4 + 2 / (n + 1)),
    ));
    const gained = scatter([path, ...steps], [c1, ...weights.map((weight) => cmu * weight)]);
    this.#covariance = this.#covariance.map((row, i) =>
      row.map((value, j) => (1 - c1 - cmu) * value + gained[i][j]),
    );
    this.step *= exp((cs / damping) * (length - 1));
  }

  #moved(y: RealVector): number[] {
    return this.mean.map((value, i) => value + this.step * y[i]);
  }
}
