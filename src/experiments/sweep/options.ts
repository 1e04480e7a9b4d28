import { fail, inRange, positive, trueOrFalse, whole } from '../../base/errors.js';
import { callable, checkOptions, oneName, type OptionCheck } from '../../base/options.js';
import type { SweepResult } from './job/job.js';
import type { Plan } from './plan/plan.js';
import type { SeriesFormat } from './report/series.js';
import type { Progress } from './scheduling/scheduler.js';
import { MAX_TIMEOUT } from './threads/pool.js';

/** Where a study runs, and what it keeps. */
export interface ExecutionOptions {
  /** A folder for the results, the report and the manifest. A sweep into it again resumes. */
  out?: string;
  /** Threads on this machine. By default, one for each core, or with `redis`, none. */
  workers?: number;
  /** The URL of a Redis or Valkey server, through which `pincer worker`s take the runs. */
  redis?: string;
  /** Seconds of real time after which a run is given up. The default is 600. A study of the model itself, and not of its file, has no timeout. */
  timeout?: number;
  /** Whether to redo the stored runs that failed or timed out. */
  retry?: boolean;
  /** Called as each run ends, though its result may have to wait for an earlier one's. */
  onProgress?: (progress: Progress) => void;
  /** Told of what holds the sweep up, such as a queue with no workers or a run that does not end. Without it, only such a run is reported, on the console. */
  onNotice?: (message: string) => void;
}

/** Gives the next rows of a design, once told the results of the last. No rows end the sweep. */
export type Ask<P = Record<string, unknown>, M extends string = string> = (
  results: SweepResult<P, M>[],
) => Plan<P>['design'] | Promise<Plan<P>['design']>;

/** What a sweep runs, where it runs it, and what it keeps. */
export interface SweepOptions<P = Record<string, unknown>, M extends string = string>
  extends Omit<Plan<P, M>, 'design'>, ExecutionOptions {
  /** Points of your own: rows, the path of a table, or a function that is asked for batches. */
  design?: Plan<P>['design'] | string | Ask<P, M>;
  /** The format of the table of series. The default is CSV. */
  format?: SeriesFormat;
}

/** The options that a sweep in the calling thread cannot honour. */
export const NEED_A_FILE = ['out', 'workers', 'redis', 'timeout', 'retry'] as const;

/** The checks of the options that every study has. */
const EXECUTION_CHECKS: Record<keyof ExecutionOptions, OptionCheck> = {
  out(out: string, what) {
    oneName(out, what);
    if (out === '') fail(`${what} is empty. Name a folder, or leave it out.`);
  },
  workers: (workers: number) => whole(workers, 'The number of workers', 1),
  redis: oneName,
  timeout: (seconds: number) =>
    inRange(positive(seconds, 'The timeout'), 'The timeout', 0, MAX_TIMEOUT),
  retry: trueOrFalse,
  onProgress: callable,
  onNotice: callable,
};

/** A check for each of a study's own options. It is `undefined` for one that needs the model. */
export type OwnChecks = Readonly<Record<string, OptionCheck | undefined>>;

/** Checks the options that every study has, and its `own`. `what` names the function. */
export function checkStudyOptions(options: ExecutionOptions, what: string, own: OwnChecks): void {
  checkOptions(options, what, { ...own, ...EXECUTION_CHECKS });
  if (options.retry && !options.out)
    fail('"retry" redoes the runs that a folder holds. Name the folder as "out".');
}
