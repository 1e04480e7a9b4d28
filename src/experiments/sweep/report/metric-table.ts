import { estimate, isBinary, type Estimate } from '../../statistics/estimates.js';
import { STATUSES, type RunStatus, type SweepResult } from '../job/job.js';
import type { Design } from '../plan/design.js';

const MAX_FAILURES = 100;

/** A sweep's metrics, as a number for each run. NaN stands for a run that gave none. */
export class MetricTable {
  readonly metrics = new Map<string, Float64Array>();
  /** The first runs that failed or timed out. */
  readonly failures: SweepResult[] = [];
  readonly total: number;
  /** Where each condition's runs start, if their numbers differ. */
  readonly #starts: number[] | undefined;
  readonly #statuses: Uint8Array;
  readonly #binary = new Set<string>();

  constructor(
    readonly design: Design,
    results: Iterable<SweepResult>,
    readonly counts?: readonly number[],
  ) {
    let start = 0;
    this.#starts = counts && [0, ...counts.map((count) => (start += count))];
    this.total = this.#startOf(design.conditions);
    this.#statuses = new Uint8Array(this.total);
    let index = 0;
    for (const result of results) {
      this.#statuses[index] = STATUSES.indexOf(result.status);
      if (!result.metrics && this.failures.length < MAX_FAILURES) this.failures.push(result);
      for (const name in result.metrics) this.#column(name)[index] = result.metrics[name];
      index++;
    }
    for (const [name, values] of this.metrics) if (isBinary(values)) this.#binary.add(name);
  }

  /** A metric in one condition, by replication. */
  values(metric: string, condition: number): Float64Array {
    return this.#column(metric).subarray(this.#startOf(condition), this.#startOf(condition + 1));
  }

  /**
   * A metric's mean over some conditions. They share their seeds, so a replication counts as one
   * observation, and one that lacks any of its runs is left out.
   */
  estimate(metric: string, conditions: readonly number[]): Estimate {
    if (conditions.length > 1) return estimate(this.means(metric, conditions));
    return estimate(this.values(metric, conditions[0]), this.#binary.has(metric));
  }

  /** A metric's mean over some conditions, by replication. */
  means(metric: string, conditions: readonly number[]): Float64Array {
    const shared = conditions.reduce(
      (least, one) => Math.min(least, this.counts?.[one] ?? this.design.runs),
      this.total,
    );
    const sums = new Float64Array(shared);
    for (const condition of conditions)
      this.values(metric, condition)
        .subarray(0, shared)
        .forEach((value, i) => (sums[i] += value));
    return sums.map((sum) => sum / conditions.length);
  }

  /** How many runs have a status, in one condition or in all. */
  count(status: RunStatus, condition?: number): number {
    const [from, to] =
      condition === undefined
        ? [0, this.total]
        : [this.#startOf(condition), this.#startOf(condition + 1)];
    const code = STATUSES.indexOf(status);
    let count = 0;
    for (let i = from; i < to; i++) if (this.#statuses[i] === code) count++;
    return count;
  }

  #startOf(condition: number): number {
    return this.#starts?.[condition] ?? condition * this.design.runs;
  }

  #column(metric: string): Float64Array {
    let values = this.metrics.get(metric);
    if (!values) this.metrics.set(metric, (values = new Float64Array(this.total).fill(NaN)));
    return values;
  }
}
