/** Mean curves over time. Only one condition's are in memory at once, whatever the number of runs. */
import { csvLine } from '../../recording/formats/csv.js';
import { thinned, type Curve } from '../../report/curve-plot.js';
import { distinctNames } from '../../report/table.js';
import { Moments } from '../../statistics/estimates.js';
import { paramsText } from '../job/difference.js';
import type { SweepResult } from '../job/job.js';
import type { Design } from '../plan/design.js';

const OWN = ['tick', 'n', 'mean', 'low', 'high', 'sd'];
const [CURVES_IN_A_PLOT, MAX_PLOTS] = [6, 12];

/** The mean curves that one plot compares. */
export interface CurveChart {
  readonly metric: string;
  /** The parameters that its curves share. */
  readonly where: string;
  readonly curves: Curve[];
}

/** One metric in one condition. A run that has ended keeps its last value, so none drops out. */
class MeanCurve {
  readonly points: Moments[] = [];
  readonly #ended = new Moments();

  add(values: readonly number[], last: number): void {
    while (this.points.length < values.length) this.points.push(this.#ended.copy());
    for (let i = 0; i < this.points.length; i++)
      this.points[i].add(i < values.length ? values[i] : last);
    this.#ended.add(last);
  }
}

/** The lines of curves.csv. As they are made, the first conditions' curves go into `charts`. */
export function* curveLines(
  design: Design,
  resultsOf: (condition: number) => Iterable<SweepResult>,
  charts: Map<string, CurveChart>,
): Generator<string> {
  const { every = 1 } = design.plan;
  const { names, factors } = design;
  // If it has few enough values, the last factor's are compared in each plot.
  const last = factors.filter(({ size }) => size > 1).at(-1);
  const compared = last && last.size <= CURVES_IN_A_PLOT ? last : undefined;
  const legend = compared?.names ?? factors.flatMap(({ size, names }) => (size > 1 ? names : []));
  yield csvLine(['metric', ...distinctNames(names, ['metric', ...OWN], 'param'), ...OWN]);
  for (let condition = 0; condition < design.conditions; condition++) {
    const curves = new Map<string, MeanCurve>();
    for (const { series = {}, metrics = {} } of resultsOf(condition))
      for (const name in series) {
        if (!curves.has(name)) curves.set(name, new MeanCurve());
        curves.get(name)?.add(series[name], metrics[name]);
      }
    const varied = design.varied(condition);
    const part = (named: boolean): string =>
      paramsText(
        Object.fromEntries(
          Object.entries(varied).filter(([name]) => legend.includes(name) === named),
        ),
      );
    const plot = Math.floor(condition / (compared?.size ?? CURVES_IN_A_PLOT));
    for (const [metric, curve] of curves) {
      const estimates = curve.points.map((moments) => moments.estimate());
      const start = csvLine([metric, ...names.map((name) => varied[name])]).trimEnd();
      for (const [i, { n, mean, low, high, sd }] of estimates.entries())
        yield `${start},${csvLine([i * every, n, mean, low, high, sd].map((one) => (Number.isNaN(one) ? null : one)))}`;
      if (plot >= MAX_PLOTS) continue;
      const key = `${plot} ${metric}`;
      if (!charts.has(key)) charts.set(key, { metric, where: part(false), curves: [] });
      const points = estimates.map(({ mean, low, high }, i) => ({
        x: i * every,
        y: mean,
        low,
        high,
      }));
      charts.get(key)?.curves.push({ name: part(true), points: thinned(points) });
    }
  }
}
