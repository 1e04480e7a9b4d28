/** What a sweep is to run, as plain data. */
import { fail, show } from '../../../base/errors.js';
import { freshSeed } from '../../../streams/run/seeds.js';
import type { Measurements, RunSettings } from '../job/job.js';

/** From `from` up to `to`, inclusive. The default step is 1. */
export interface Range {
  readonly from: number;
  readonly to: number;
  readonly step?: number;
}

/** A number, or a share of some value. */
export type Amount = number | `${number}%`;

/** Every player meets every other, once on each side. */
export interface Tournament<P = Record<string, unknown>, M extends string = string> {
  /** The two parameters that name the sides' strategies. */
  readonly sides: readonly [keyof P & string, keyof P & string];
  /** By default, every choice that both parameters have. */
  readonly players?: readonly unknown[];
  /** The metric that says how well the first side did. */
  readonly score: M;
}

/** The runs are every combination of `design`, `vary`, `sample` and `tournament`, each `runs` times. */
export interface Plan<P = Record<string, unknown>, M extends string = string> {
  /** Parameters that are the same in every run. */
  readonly params?: Partial<P>;
  /** Points of your own: each row gives the same parameters their values. */
  readonly design?: readonly Partial<P>[];
  /** The values of each parameter in a grid. */
  readonly vary?: { readonly [K in keyof P]?: readonly P[K][] | Range };
  /** A Latin hypercube: each range is cut into `points` equal parts, and each part is used once. */
  readonly sample?: {
    readonly points: number;
    readonly ranges: { readonly [K in keyof P]?: Omit<Range, 'step'> };
  };
  /** Two parameters that name strategies, each of which plays every other. */
  readonly tournament?: Tournament<P, M>;
  /** Replications of each combination. The default is 1. With `precision` it is the least, and 20. */
  readonly runs?: number;
  /** For some metrics, how far a 95% interval may reach from its mean: a number, or such as `5%`. */
  readonly precision?: Readonly<Record<string, Amount>>;
  /** The most replications that `precision` may lead to. The default is 10,000. */
  readonly maxRuns?: number;
  /** Keeps the model's metrics at every tick that is a multiple of this. */
  readonly every?: number;
  /** Metrics of a whole run, by name, such as `{ peak: 'max(infected)' }`. */
  readonly metrics?: Measurements['metrics'];
  /** The master seed. By default, that of the sweep being resumed, or else a new one. */
  readonly seed?: string | number;
  /** The tick at which a run that has not ended is cut off. */
  readonly ticks?: number;
}

export const PLAN_KEYS = [
  ...['params', 'design', 'vary', 'sample', 'tournament', 'runs', 'precision', 'maxRuns'],
  ...['every', 'metrics', 'seed', 'ticks'],
];

/** A plan with its seed settled. A calibration's also has the ticks `at` which it compares. */
export type SettledPlan = Plan & Pick<Measurements, 'at'> & { readonly seed: string };

/** What every job of the plan carries. */
export function settingsOf({ ticks, every, at, metrics = {} }: SettledPlan): RunSettings {
  const watched = (every ?? at) !== undefined || Object.keys(metrics).length > 0;
  return watched ? { ticks, watch: { every, at, metrics } } : { ticks };
}

/** The runs that a precision starts from. Fewer may all be alike by chance, and so seem precise. */
export const FIRST_RUNS = 20;

/** An amount as a number. A share is one of the size of `whole`. */
export function amountOf(amount: Amount, what: string, whole = 1): number {
  if (typeof amount === 'number') return amount;
  if (typeof amount !== 'string' || !/^\d*\.?\d+%$/.test(amount))
    fail(`${what} must be a number, or a share such as 5%, not ${show(amount)}.`);
  return (parseFloat(amount) / 100) * Math.abs(whole);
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
