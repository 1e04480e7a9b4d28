/** The point whose mean run lies closest to the data. */
import { fail } from '../../../base/errors.js';
import { average, minus } from '../../../base/lists.js';
import { log } from '../../../base/math.js';
import { Random } from '../../../base/random.js';
import { meanOf, squared, type RealVector } from '../../../base/statistics/matrix.js';
import { halton } from '../shared/halton.js';
import { fromUnit, reflected } from '../shared/ranges.js';
import { CmaEs } from './cma-es.js';
import type { Simulator } from './simulator.js';
import type { TargetValues } from './target.js';

/** A point in the ranges, and how close its runs come to the data. */
export interface Fit {
  readonly point: RealVector;
  readonly loss: number;
  /** Some runs at the point, and their mean. */
  readonly runs: readonly TargetValues[];
  readonly mean: TargetValues;
}

/** How many points, for each parameter, the first scan of the ranges tries, and how many of the best it tries again. */
const [PILOT, FINALISTS] = [64, 8];
const FINAL_RUNS = 60;
/** As shares of a range: the first step of the search, and the one at which it is done. */
const [FIRST_STEP, TOLERANCE] = [0.1, 1e-6];

export async function closestFit(simulator: Simulator, replications: number): Promise<Fit> {
  const { runs, target } = simulator;
  const { scales, seed } = runs;
  const lossOf = (made: readonly (TargetValues | undefined)[]): number =>
    squaredLoss(target.values, made);
  const sequence = halton(scales.length, seed);
  const pilot = Array.from({ length: PILOT * scales.length }, (_, i) =>
    fromUnit(scales, sequence(i)),
  );
  const rough = (await simulator.once(pilot, 'pilot', (one) => lossOf([one]))).map(
    (loss) => loss ?? Infinity,
  );
  if (Math.min(...rough) === Infinity)
    fail(`No run has all of the target's values. ${simulator.fault}`);
  const finalists = [...pilot.keys()]
    .sort((a, b) => rough[a] - rough[b] || 0)
    .slice(0, FINALISTS)
    .map((i) => pilot[i]);
  const second = await simulator.alike(finalists, 'finalist', Math.max(4, replications));
  const noisy = second.some((made) => new Set(made.map(String)).size > 1);

  const size = Math.max(8, 4 + Math.floor(3 * log(scales.length)));
  const search = new CmaEs(
    finalists[least(second.map(lossOf))],
    FIRST_STEP,
    size,
    new Random(seed, 'fit'),
  );
  const generations = noisy ? 20 + 15 * scales.length : 100 * scales.length;
  const means: RealVector[] = [];
  while (means.length < generations && search.spread > TOLERANCE) {
    const points = search.ask().map((point) => reflected(scales, point));
    // New seeds in each generation keep the search from overfitting a few of them.
    const made = await simulator.alike(points, `fit${means.length}`, noisy ? replications : 1);
    search.tell(made.map(lossOf));
    means.push(reflected(scales, search.mean));
  }

  // Under noise the search wanders round the best point, so an average of its path may lie closer.
  const ends = [2, 4, Infinity].map((part) =>
    meanOf(means.slice(-Math.max(1, Math.floor(means.length / part)))),
  );
  const fit = await bestOf(simulator, ends, noisy ? FINAL_RUNS : 1);
  return fit ?? fail(`The best fit has no run with all of the target's values. ${simulator.fault}`);
}

/**
 * The fit at `point`, unless it is worse than `closest` by more than chance has moved any run. The
 * closest fit mistakes chance in the data, such as a late start, for the effect of a parameter, so the posterior's
 * median errs less. But between two explanations, a median may fit nothing.
 */
export async function preferred(
  simulator: Simulator,
  point: RealVector,
  closest: Fit,
): Promise<Fit> {
  if (closest.runs.length === 1) return closest;
  const { values } = simulator.target;
  const chance = Math.max(...closest.runs.map((one) => squaredLoss(values, [one], closest.mean)));
  const fit = await bestOf(simulator, [point], FINAL_RUNS);
  return fit && fit.loss ** 2 <= closest.loss ** 2 + chance ? fit : closest;
}

async function bestOf(
  simulator: Simulator,
  points: readonly RealVector[],
  count: number,
): Promise<Fit | undefined> {
  const { values } = simulator.target;
  const made = await simulator.alike(points, 'best', count);
  const best = least(made.map((runs) => squaredLoss(values, runs)));
  const runs = made[best].filter((one) => one !== undefined);
  if (runs.length === 0) return undefined;
  const mean = values.map((_, part) => meanOf(runs.map((one) => one[part])));
  return { point: points[best], loss: Math.sqrt(squaredLoss(values, [mean])), runs, mean };
}

const least = (values: RealVector): number => values.indexOf(Math.min(...values));

/**
 * The mean square gap between the runs' mean and `aim`, with each part in units of the data's size.
 * The variance of that mean is taken off, or else parameters with little noise would beat the true ones.
 */
function squaredLoss(
  observed: TargetValues,
  made: readonly (TargetValues | undefined)[],
  aim = observed,
): number {
  const runs = made.filter((one) => one !== undefined);
  if (runs.length * 2 <= made.length) return Infinity;
  return average(
    observed.map((values, part) => {
      const mean = meanOf(runs.map((one) => one[part]));
      const scatter = average(runs.map((one) => squared(minus(one[part], mean))));
      const gap = squared(minus(mean, aim[part])) - scatter / Math.max(1, runs.length - 1);
      return gap / (squared(values) || values.length);
    }),
  );
}
