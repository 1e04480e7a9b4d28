import { fail, show, whole } from '../../../base/errors.js';
import { nameList } from '../../../base/options.js';
import type { Commands, Model } from '../../../streams/run/model.js';
import { isDerived } from '../../sweep/job/derived.js';
import { checkMetric, MAX_RUNS } from '../../sweep/plan/design.js';
import {
  openStudy,
  type DeferredOptions,
  type ParamsOf,
  type StudyOptions,
  type StudyRuns,
} from '../shared/runs.js';
import { morrisEffects, morrisLayout, type MorrisEffect } from './morris.js';
import { outputsOf } from './outputs.js';
import { sensitivityFiles } from './report.js';
import { sobolIndices, sobolLayout, type SobolIndex } from './sobol.js';

/** Which metrics a sensitivity analysis studies, and by which method. */
export interface SensitivityOptions<P = Record<string, unknown>> extends StudyOptions<P> {
  /** One metric or several. Each is the model's own, or derived, such as `max(infected)`. */
  metric: string | readonly string[];
  /** The number of base samples. The default is 1,024 for Sobol, and 32 for Morris. */
  samples?: number;
  /** The default is `sobol`. */
  method?: 'sobol' | 'morris';
  /** Seeds for each point. Telling chance from effect takes at least 2, which is the default. */
  runs?: number;
}

const KIND = {
  name: 'sensitivity',
  checks: {
    metric: (metric: unknown, what: string) => nameList([metric].flat(), what),
    samples: undefined,
    method: (method: unknown) =>
      method === 'sobol' ||
      method === 'morris' ||
      fail(`The method is sobol or morris, not ${show(method)}.`),
    runs: (runs: number) => whole(runs, 'The number of runs', 1),
  },
  files: ['indices.csv', 'report.html'],
};

/**
 * Finds how much each parameter matters to a metric, by Sobol's indices or Morris's screening.
 *
 * @example await sensitivity('epidemic', { ranges: { beta: { from: 0.3, to: 1 } }, metric: 'attackRate' })
 */
export function sensitivity<P, M extends string, C extends Commands>(
  model: string | URL | Model<P, M, C>,
  options: SensitivityOptions<ParamsOf<P>> & { method: 'morris' },
): Promise<MorrisEffect[]>;
export function sensitivity<P, M extends string, C extends Commands>(
  model: string | URL | Model<P, M, C>,
  options: SensitivityOptions<ParamsOf<P>> & { method?: 'sobol' },
): Promise<SobolIndex[]>;
export function sensitivity<P, M extends string, C extends Commands>(
  model: string | URL | Model<P, M, C>,
  options: SensitivityOptions<ParamsOf<P>>,
): Promise<SobolIndex[] | MorrisEffect[]>;
export function sensitivity(
  model: unknown,
  options: SensitivityOptions,
): Promise<SensitivityFindings> {
  return runSensitivity(model, options);
}

export type SensitivityFindings = SobolIndex[] | MorrisEffect[];

/** `sensitivity`, for the command line, which can read ranges only once the model is loaded. */
export const runSensitivity = (
  model: unknown,
  options: SensitivityOptions,
  complete?: DeferredOptions,
): Promise<SensitivityFindings> =>
  openStudy(model, options, KIND, (runs) => analyse(runs, options), complete);

async function analyse(runs: StudyRuns, options: SensitivityOptions): Promise<SensitivityFindings> {
  const { method = 'sobol', samples = method === 'morris' ? 32 : 1024, metric } = options;
  const metrics = [...new Set([metric ?? []].flat())];
  if (metrics.length === 0) fail('Name the metric to study, such as --metric attackRate.');
  const own = await runs.metricNames();
  const derived = metrics.filter((name) => isDerived(name, own));
  for (const name of metrics) if (!derived.includes(name)) checkMetric(runs.model, name, own);
  const names = runs.scales.map(({ name }) => name);
  const replications = Math.max(2, options.runs ?? 2);
  const most = Math.floor(MAX_RUNS / replications / (names.length + 2));
  whole(samples, 'The number of samples', 4, most);

  await runs.begin(derived, { method, metric: metrics, samples, runs: replications });
  const layout = (method === 'sobol' ? sobolLayout : morrisLayout)(
    names.length,
    samples,
    runs.seed,
  );
  const outputs = await outputsOf(runs, metrics, layout, replications);
  const found =
    method === 'sobol'
      ? metrics.flatMap((name, i) => sobolIndices(name, names, outputs[i]))
      : metrics.flatMap((name, i) => morrisEffects(name, runs.scales, outputs[i], layout));
  for (const row of found)
    if (row.parameter === names[0] && 'total' in row && Number.isNaN(row.total))
      runs.notice(
        row.noise > 0
          ? `"${row.metric}" has no indices: chance could explain all its change. Widen the ranges, or raise --samples or --runs.`
          : `"${row.metric}" has no indices: it does not change. Widen the ranges.`,
      );
  if (runs.cutOff) runs.notice(runs.cutOff);
  await runs.conclude((manifest) => sensitivityFiles(found, runs, manifest));
  return found;
}
