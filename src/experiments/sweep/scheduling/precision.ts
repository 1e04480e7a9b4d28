/** Replicates each condition until its intervals are as narrow as the plan asks. */
import { clamp } from '../../../base/math.js';
import { estimate, isBinary } from '../../statistics/estimates.js';
import type { SweepResult } from '../job/job.js';
import type { Design } from '../plan/design.js';
import { amountOf } from '../plan/plan.js';
import type { BatchRunner } from './scheduler.js';

const MOST_RUNS = 10_000;

/** Runs the design in rounds, and returns how many runs each condition has had. */
export async function replicate(
  runner: BatchRunner,
  design: Design,
  onResult: (result: SweepResult) => void,
): Promise<number[]> {
  const { precision = {}, maxRuns = Math.max(MOST_RUNS, design.runs) } = design.plan;
  const counts = new Array<number>(design.conditions).fill(0);
  const goals = Object.entries(precision).map(([name, wanted]) => ({
    name,
    wanted,
    values: counts.map((): number[] => []),
  }));
  /** For each condition, its widest interval as a multiple of what is allowed. */
  const excesses = (): number[] =>
    goals.reduce(
      (worst, { name, wanted, values }) => {
        const binary = values.every(isBinary);
        return worst.map((excess, condition) => {
          const { n, mean, low, high } = estimate(values[condition], binary);
          // More runs are unlikely to help a condition that has given no value.
          if (n === 0) return excess;
          const reach = Math.max(high - mean, mean - low) / amountOf(wanted, name, mean);
          // Runs that lack the value do not count towards the least number.
          return Math.max(excess, reach || 0, Math.sqrt(design.runs / n));
        });
      },
      counts.map(() => 0),
    );

  for (let targets = counts.map(() => design.runs); ;) {
    const round = targets.flatMap((target, condition) =>
      Array.from({ length: target - counts[condition] }, (_, i) => [
        condition,
        counts[condition] + i,
      ]),
    );
    if (round.length === 0) break;
    const batch = {
      total: round.length,
      at: (i: number) => design.runOf(round[i][0], round[i][1]),
    };
    await runner.run(batch, (result, i) => {
      const [condition] = round[i];
      counts[condition]++;
      for (const { name, values } of goals) values[condition].push(result.metrics?.[name] ?? NaN);
      onResult(result);
    });
    // An interval narrows with the root of the runs. Early spreads are rough, so runs at most double.
    targets = excesses().map((excess, condition) => {
      const growth = excess > 1 ? clamp(excess * excess, 1.1, 2) : 1;
      return Math.min(maxRuns, Math.ceil(counts[condition] * growth));
    });
  }
  const wide = excesses().filter((excess) => excess > 1).length;
  if (wide > 0)
    runner.notice(
      `After ${maxRuns} runs, ${wide} of ${counts.length} conditions still have too wide an interval. ` +
        'Raise --max-runs, and sweep again to go on.',
    );
  for (const { name, values } of goals) {
    const empty = values.filter((own) => !Number.isFinite(estimate(own).mean)).length;
    if (empty > 0)
      runner.notice(
        `In ${empty} of ${counts.length} conditions "${name}" has no finite mean, and so no interval.`,
      );
  }
  return counts;
}
