import { setImmediate } from 'node:timers/promises';
import type { Model } from '../../../streams/run/model.js';
import type {
  Executor,
  FinishedRun,
  Job,
  Outcome,
  PlannedRun,
  RunBatch,
  SweepResult,
} from '../job/job.js';
import type { RepeatCheck } from './repeat-check.js';

/** How far a study has come. */
export interface Progress {
  /** The runs asked for so far. It grows if results lead to more. */
  readonly total: number;
  /** The runs that have an outcome, of any sort. */
  readonly done: number;
  /** Those among them that were done before this sweep began. */
  readonly resumed: number;
  /** Those among them that failed or timed out. */
  readonly failed: number;
}

/** Where runs are kept from one sweep to the next. */
export interface RunStore {
  /** The outcome of a run that need not be made again. */
  find(run: Job): Outcome | undefined;
  add(run: FinishedRun): void;
}

/** Who takes the results of a sweep, and may stop it. */
export interface SweepListener {
  readonly signal: AbortSignal;
  readonly onResult: (result: SweepResult) => void;
}

/** What a study that chooses its runs batch by batch needs: a way to make them, and to tell the user. */
export interface BatchRunner {
  readonly run: Scheduler['run'];
  readonly notice: (message: string) => void;
}

interface SchedulerParts {
  readonly model: Model;
  readonly signal: AbortSignal;
  readonly executor: Executor;
  readonly repeats: RepeatCheck;
  readonly store?: RunStore;
  readonly onProgress: ((progress: Progress) => void) | undefined;
}

/** How many results, and how many values of their series, may wait in memory for an earlier run. */
const [MAX_AHEAD, MAX_VALUES_AHEAD] = [200_000, 4_000_000];
const YIELD_MS = 25;

/** Carries out one batch after another. Its methods reject once the work is stopped or has failed. */
export class Scheduler {
  readonly #progress = { total: 0, done: 0, resumed: 0, failed: 0 };
  #fault: { error: unknown } | undefined;
  #wake = (): void => undefined;

  constructor(private readonly parts: SchedulerParts) {
    const { signal, repeats } = parts;
    if (signal.aborted) this.#abandon(signal.reason);
    signal.addEventListener('abort', () => this.#abandon(signal.reason));
    repeats.onFault = this.#abandon;
  }

  /** Makes the runs that the store lacks, and reports every run, in the order of the batch. */
  async run(
    batch: RunBatch,
    onResult: (result: SweepResult, index: number) => void,
  ): Promise<void> {
    const { model, executor, repeats, store, onProgress } = this.parts;
    const progress = this.#progress;
    const offset = progress.total;
    const early = new Map<number, SweepResult>();
    let [started, reported, busy, held] = [0, 0, 0, 0];

    const settle = (index: number, result: SweepResult): void => {
      progress.done++;
      if (result.error !== undefined) progress.failed++;
      onProgress?.({ ...progress });
      early.set(index, result);
      held += sizeOf(result);
      for (let next; !this.#fault && (next = early.get(reported)); early.delete(reported++)) {
        held -= sizeOf(next);
        onResult(next, reported);
      }
    };

    const start = (index: number): void => {
      const planned = batch.at(index);
      const run = identify(model, planned);
      const stored = store?.find(run);
      if (stored) {
        progress.resumed++;
        return settle(index, { ...run, ...stored });
      }
      busy++;
      executor
        .run(planned.job)
        .then((outcome) => {
          if (this.#fault) return;
          const result = { ...run, ...outcome };
          store?.add(result);
          repeats.observe(result, offset + index);
          settle(index, result);
        })
        .catch(this.#abandon)
        .finally(() => (busy--, this.#wake()));
    };

    progress.total += batch.total;
    onProgress?.({ ...progress });
    let last = batch.total - 1;
    while (last >= 0 && store?.find(identify(model, batch.at(last)))) last--;
    if (last >= 0 && !this.#fault) repeats.expect(batch.at(last).job, offset + last);
    for (let nextYield = 0; reported < batch.total && !this.#fault;) {
      const room = started - reported < MAX_AHEAD && held < MAX_VALUES_AHEAD;
      if (started < batch.total && busy < executor.capacity && room) start(started++);
      else await new Promise<void>((resolve) => (this.#wake = resolve));
      // Stored runs, and those made in this thread, never wait, and would shut out Ctrl-C.
      if (Date.now() < nextYield) continue;
      await setImmediate();
      nextYield = Date.now() + YIELD_MS;
    }
    if (this.#fault) throw this.#fault.error;
  }

  /** Waits for the runs that are being repeated as a check. */
  async finish(): Promise<void> {
    const { repeats } = this.parts;
    if (!this.#fault)
      await new Promise<void>((done) => void repeats.finish().then((this.#wake = done)));
    if (this.#fault) throw this.#fault.error;
  }

  readonly #abandon = (error: unknown): void => {
    this.#fault ??= { error };
    this.#wake();
  };
}

/** The part of a run's result that says which run it is. */
export function identify(
  model: Model,
  { job: { seed, params }, replication }: PlannedRun,
): Omit<SweepResult, keyof Outcome> {
  return { model: model.name, seed, params: model.resolve(params), replication };
}

const sizeOf = ({ series }: Outcome): number =>
  series ? Object.values(series).reduce((sum, { length }) => sum + length, 0) : 0;
