import { freshSeed } from '../../streams/run/seeds.js';
import { checkKeys, fail, inRange, positive, show } from '../../base/errors.js';
import { isObject } from '../../base/plain.js';
import { PLAN_KEYS, type Plan, type SettledPlan } from './plan.js';
import type { Progress, SweepResult } from './schedule.js';

/** Where a study runs, and what it keeps. */
export interface LabOptions {
  /** A folder for the results, the report and the manifest. A sweep into it again resumes. */
  out?: string;
  /** Threads on this machine. By default, one for each core, or with `redis`, none. */
  workers?: number;
  /** The URL of a Redis or Valkey server, through which `pincer worker`s take the runs. */
  redis?: string;
  /** Seconds of real time after which a run is given up. The default is 600. */
  timeout?: number;
  /** Whether to redo the stored runs that failed or timed out. */
  retry?: boolean;
  /** Called as each run ends, though its result may have to wait for an earlier one's. */
  onProgress?: (progress: Progress) => void;
  /** Told of what holds the sweep up, such as a queue with no workers. */
  onNotice?: (message: string) => void;
}

/** Gives the next rows of a design, once told the results of the last. No rows end the sweep. */
export type Ask<P = Record<string, unknown>, M extends string = string> = (
  results: SweepResult<P, M>[],
) => Plan<P>['design'] | Promise<Plan<P>['design']>;

export type SeriesFormat = 'csv' | 'parquet';

export interface SweepOptions<P = Record<string, unknown>, M extends string = string>
  extends Omit<Plan<P, M>, 'design'>, LabOptions {
  /** Points of your own: rows, the path of a table, or a function that is asked for batches. */
  design?: Plan<P>['design'] | string | Ask<P, M>;
  /** The format of the table of series. The default is CSV. */
  format?: SeriesFormat;
}

/** The options that a sweep in the calling thread cannot honour. */
export const NEED_A_FILE = ['out', 'workers', 'redis', 'timeout', 'retry'] as const;
export const MAX_TIMEOUT = 2_000_000;

const TYPES = {
  out: 'string',
  redis: 'string',
  retry: 'boolean',
  onProgress: 'function',
  onNotice: 'function',
} as const;

/** Checks the options that every study has. Its `own` are checked against the model. */
export function checkOptions(options: LabOptions, what: string, own: readonly string[]): void {
  if (!isObject(options)) fail(`${what} takes its options as an object, not ${show(options)}.`);
  checkKeys(options, [...own, ...NEED_A_FILE, 'onProgress', 'onNotice'], what);
  for (const [name, type] of Object.entries(TYPES)) {
    const value = options[name as keyof typeof TYPES];
    if (value !== undefined && typeof value !== type)
      fail(`The "${name}" of ${what} must be a ${type}, not ${show(value)}.`);
  }
  const { out, retry, timeout } = options;
  if (out === '') fail(`The "out" of ${what} is empty. Name a folder, or leave it out.`);
  if (retry && !out) fail('"retry" redoes the runs that a folder holds. Name the folder as "out".');
  if (timeout !== undefined)
    inRange(positive(timeout, 'The timeout'), 'The timeout', 0, MAX_TIMEOUT);
}

/** The plan among the options, over `defaults`, with its seed settled. */
export function planOf(options: object, defaults: Plan = {}): SettledPlan {
  const given = Object.entries(options).filter(
    ([key, value]) => PLAN_KEYS.includes(key) && value !== undefined,
  );
  const plan: Plan = { ...defaults, ...Object.fromEntries(given) };
  const seed = plan.seed ?? freshSeed();
  if (typeof seed === 'object' || typeof seed === 'function' || Number.isNaN(seed))
    fail(`A seed is a text or a number, not ${show(seed)}.`);
  return { ...plan, seed: String(seed) };
}
