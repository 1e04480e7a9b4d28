import type { Amount } from '../../sweep/plan/plan.js';
import type { StudyOptions } from '../shared/runs.js';

/** The data that a calibration fits, and how much work it does. */
export interface CalibrationOptions<P = Record<string, unknown>> extends StudyOptions<P> {
  /**
   * What was observed: the path of a table, or its rows. A row with a `tick` holds metrics at that
   * tick, and one without holds them at the end of a run.
   */
  target: string | URL | readonly object[];
  /** The table's own names for `tick` and for metrics. If it names a metric, no other is read. */
  columns?: Readonly<Record<string, string>>;
  /**
   * The deviation of a metric's errors of measurement: a number, or a share of the value such as
   * `10%`. By default a series' is estimated from its roughness, and a total has none.
   */
  noise?: Readonly<Record<string, Amount>>;
  /** Seeds for each point that the best fit tries. The default is 4. */
  runs?: number;
  /** The size of the posterior's sample. The default is 500, and 0 leaves the posterior out. */
  particles?: number;
}

/** The parameters that fit the data best, and how well the data determine them. */
export interface Calibration<P = Record<string, unknown>> {
  /** All of the model's parameters, at the best fit: the posterior's median if that fits as well as chance allows, and otherwise `closest`. */
  readonly params: Readonly<P>;
  /** The root mean square gap between the fit's mean and the data, as a share of the data's size. */
  readonly loss: number;
  /** The point of least loss, which CMA-ES found. */
  readonly closest: { readonly params: Readonly<P>; readonly loss: number };
  /** Absent if `particles` was 0. */
  readonly posterior?: Posterior;
  /** Reasons to doubt the fit, such as a parameter that lies at an end of its range. */
  readonly warnings: readonly string[];
}

/** How likely the values of the parameters are, given the data, as a weighted sample. */
export interface Posterior {
  /** A summary for each parameter. */
  readonly marginals: readonly Marginal[];
  /** The sample. Its weights add up to 1. */
  readonly particles: readonly {
    readonly params: Readonly<Record<string, number>>;
    readonly weight: number;
  }[];
  /** How many particles of equal weight it is worth. */
  readonly effectiveSize: number;
}

/** What the posterior says of one parameter. */
export interface Marginal {
  readonly parameter: string;
  readonly mean: number;
  readonly sd: number;
  readonly median: number;
  /** The ends of the central 90% interval. */
  readonly low: number;
  readonly high: number;
  /** That interval's width, as a share of the prior's. */
  readonly width: number;
  /** Whether the width is under a half. If not, the data say little of this parameter. */
  readonly pinned: boolean;
  /** The parameter with which it is most correlated, if that is by over 0.9: one makes up for the other. */
  readonly tradesWith?: string;
}
