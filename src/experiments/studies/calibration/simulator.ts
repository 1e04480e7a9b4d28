import type { RealVector } from '../../../base/statistics/matrix.js';
import { nameOf } from '../../sweep/job/difference.js';
import type { StudyRuns, StudyTrial } from '../shared/runs.js';
import type { CalibrationTarget, TargetValues } from './target.js';

/** Runs of a model, as the values that the target has. A run that lacks any is `undefined`. */
export class Simulator {
  /** Why the first run that lacked a value did, and what to do about it. */
  fault = '';

  constructor(
    readonly runs: StudyRuns,
    readonly target: CalibrationTarget,
  ) {}

  /** One run of each point, each with a seed of its own. `keep` may shrink what it gave. */
  once<T>(
    points: readonly RealVector[],
    label: string,
    keep: (values: TargetValues) => T,
  ): Promise<(T | undefined)[]> {
    return this.#make(
      points.map((point, replication) => ({ point, label, replication })),
      keep,
    );
  }

  /** `count` runs of each point, with the same seeds for all, so that chance favours none. */
  async alike(
    points: readonly RealVector[],
    label: string,
    count: number,
  ): Promise<(TargetValues | undefined)[][]> {
    const trials = points.flatMap((point) =>
      Array.from({ length: count }, (_, replication) => ({ point, label, replication })),
    );
    const all = await this.#make(trials, (values) => values);
    return points.map((_, i) => all.slice(i * count, (i + 1) * count));
  }

  async #make<T>(
    trials: readonly StudyTrial[],
    keep: (values: TargetValues) => T,
  ): Promise<(T | undefined)[]> {
    const kept: (T | undefined)[] = [];
    await this.runs.make(
      trials.length,
      (i) => trials[i],
      (result) => {
        const values = this.target.of(result);
        const lack = values && this.target.lackIn(values);
        if (lack)
          this.fault ||= `The run with ${nameOf(result)} has no finite ${lack}. Narrow the ranges, or leave that value out.`;
        else if (!values) this.fault ||= this.runs.firstLoss;
        kept.push(values && !lack ? keep(values) : undefined);
      },
    );
    return kept;
  }
}
