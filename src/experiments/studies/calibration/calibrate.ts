import { fail, whole } from '../../../base/errors.js';
import { keyed } from '../../../base/options.js';
import { Random } from '../../../base/random.js';
import type { Commands, Model } from '../../../streams/run/model.js';
import { isDerived } from '../../sweep/job/derived.js';
import { paramsAt } from '../shared/ranges.js';
import { openStudy, type DeferredOptions, type ParamsOf, type StudyRuns } from '../shared/runs.js';
import { abc } from './abc.js';
import { closestFit, preferred, type Fit } from './best-fit.js';
import { comparisonsOf, warningsOf } from './findings.js';
import { checkNoise, noiseOf } from './noise.js';
import type { Calibration, CalibrationOptions } from './options.js';
import { posteriorOf, quantilesOf } from './posterior.js';
import { calibrationFiles } from './report.js';
import { Simulator } from './simulator.js';
import { CalibrationTarget } from './target.js';

const KIND = {
  name: 'calibrate',
  checks: {
    target: undefined,
    columns: keyed,
    noise: keyed,
    runs: (runs: number) => whole(runs, 'The number of runs', 1, 10_000),
    particles: (count: number) =>
      count === 0 || whole(count, 'The number of particles', MIN_PARTICLES, MAX_PARTICLES),
  },
  files: ['parameters.csv', 'fit.csv', 'posterior.csv', 'report.html'],
};
const [MIN_PARTICLES, MAX_PARTICLES] = [50, 20_000];
/** The runs from the posterior that the band round the fit is drawn from. */
const PREDICTIONS = 200;

/**
 * Fits parameters to observed series or totals: a best fit by CMA-ES, and a posterior by sequential ABC.
 *
 * @example await calibrate('epidemic', { ranges: { beta: { from: 0.1, to: 1 } }, target: 'cases.csv' })
 */
export function calibrate<P, M extends string, C extends Commands>(
  model: string | URL | Model<P, M, C>,
  options: CalibrationOptions<ParamsOf<P>>,
): Promise<Calibration<ParamsOf<P>>>;
export function calibrate(model: unknown, options: CalibrationOptions): Promise<Calibration> {
  return runCalibration(model, options);
}

/** `calibrate`, for the command line, which can read ranges only once the model is loaded. */
export const runCalibration = (
  model: unknown,
  options: CalibrationOptions,
  complete?: DeferredOptions,
): Promise<Calibration> =>
  openStudy(model, options, KIND, (runs) => fitTo(runs, options), complete);

async function fitTo(runs: StudyRuns, options: CalibrationOptions): Promise<Calibration> {
  const { particles = 500, runs: replications = 4, noise: given, columns } = options;
  const { model, scales } = runs;
  for (const [name, range] of Object.entries(runs.options.ranges))
    if (Array.isArray(range))
      fail(
        `A calibration fits numbers in ranges. Fix "${name}" with --set, and calibrate for each of its values.`,
      );
  const own = await runs.metricNames();
  const target = new CalibrationTarget(options, own);
  // Only a total needs a run to reach its end.
  const totals = target.parts.some(({ ticks }) => !ticks);
  checkNoise(target, given);
  const last = target.ticks.at(-1);
  if (last !== undefined && last > (options.ticks ?? Infinity))
    fail(
      `The target goes on to tick ${last}, past the limit of ${options.ticks}. Raise the limit, or leave it out.`,
    );
  await runs.begin(
    target.parts.map(({ metric }) => metric).filter((name) => isDerived(name, own)),
    { target: target.parts, columns, noise: given, runs: replications, particles },
    {
      at: last === undefined ? undefined : target.ticks,
      ticks: totals ? options.ticks : last,
    },
  );
  for (const name of target.unread)
    runs.notice(
      `The column "${name}" is left out, since --column names other metrics. To fit it too, add --column "${name}=${name}".`,
    );

  const simulator = new Simulator(runs, target);
  const closest = await closestFit(simulator, replications);
  const noise = noiseOf(target, closest, given);
  const sample = particles > 0 ? await abc(simulator, noise, particles) : undefined;
  const fit = sample ? await preferred(simulator, quantilesOf(sample, 0.5), closest) : closest;
  const random = new Random(runs.seed, 'predictions');
  const draws = Array.from(
    { length: PREDICTIONS },
    () => sample?.points[random.weighted(sample.weights)] ?? fit.point,
  );
  const predictions = await simulator.once(draws, 'predict', (values) => noise(values, random));

  const estimateOf = ({ point, loss }: Fit): Calibration['closest'] => ({
    params: model.resolve({ ...runs.options.params, ...paramsAt(scales, point) }),
    loss,
  });
  const warnings: string[] = [];
  const found: Calibration = {
    ...estimateOf(fit),
    closest: estimateOf(closest),
    posterior: sample && posteriorOf(scales, sample),
    warnings,
  };
  const comparisons = comparisonsOf(
    target,
    fit,
    closest,
    predictions.filter((one) => one !== undefined),
  );
  warnings.push(...warningsOf(scales, closest, found, comparisons));
  if (totals && runs.cutOff) warnings.push(runs.cutOff);
  for (const warning of warnings) runs.notice(warning);
  await runs.conclude((manifest) =>
    calibrationFiles({ found, comparisons, warnings }, runs, manifest),
  );
  return found;
}
