import { Observable } from 'rxjs';
import type { Commands, Model } from '../../streams/run/model.js';
import { checkKeys, fail, show } from '../../base/errors.js';
import { isRecord } from '../../base/plain.js';
import { optional } from '../../node/packages.js';
import { readDesign } from './design-table.js';
import { Design } from './design.js';
import type { Params } from './factors.js';
import { inLab, type Lab, type Opening, type Subject } from './lab.js';
import type { Manifest } from './manifest.js';
import { checkOptions, planOf, type NEED_A_FILE, type SweepOptions } from './options.js';
import { PLAN_KEYS, type Plan } from './plan.js';
import { replicate } from './precision.js';
import { SERIES_FILES, SWEEP_FILES } from './report/files.js';
import type { Listener, SweepResult } from './schedule.js';

/**
 * Runs a plan on every core, and emits each run's result, in the order of the plan. Threads load
 * the model for themselves, so give its file, an example's name, or a study's manifest.
 *
 * @example sweep('meadow.ts', { vary: { flock: [10, 20, 40] }, runs: 30, out: 'study' }).subscribe()
 */
export function sweep(
  model: string | URL | Manifest,
  options?: SweepOptions,
): Observable<SweepResult>;
/** Runs a plan in this thread, which suits a small one. Nothing is stored, and nothing times out. */
// Without `const`, a choice that a design's function returns would widen to a string.
export function sweep<const P, M extends string, C extends Commands, D extends string = never>(
  model: Model<P, M, C>,
  plan?: Omit<
    SweepOptions<NoInfer<P>, NoInfer<M | D>>,
    (typeof NEED_A_FILE)[number] | 'format' | 'metrics'
  > & {
    /** Metrics of a whole run, by name, such as `{ peak: 'max(infected)' }`. */
    readonly metrics?: Readonly<Record<D, string>>;
  },
): Observable<SweepResult<P, M, D>>;
export function sweep(subject: unknown, options: SweepOptions = {}): Observable<SweepResult> {
  checkSweep(options);
  return new Observable((subscriber) => {
    const controller = new AbortController();
    const { signal } = controller;
    runSweep(subject as Subject, options, { signal, onResult: (one) => subscriber.next(one) }).then(
      () => subscriber.complete(),
      (error) => signal.aborted || subscriber.error(error),
    );
    return () => controller.abort();
  });
}

export function checkSweep(options: SweepOptions): void {
  checkOptions(options, 'sweep()', [...PLAN_KEYS, 'format']);
  const { format = 'csv' } = options;
  if (format === 'parquet') optional('Parquet', 'hyparquet-writer');
  else if (format !== 'csv') fail(`The format of a series is csv or parquet, not ${show(format)}.`);
}

/** `planFor` gives the parts of a plan that cannot be read until the model's parameters are known. */
export async function runSweep(
  subject: Subject,
  options: SweepOptions,
  { signal, onResult }: Listener,
  planFor?: (model: Model) => Plan,
): Promise<void> {
  const rerun = isRecord(subject) ? (subject as unknown as Manifest) : undefined;
  if (rerun?.analysis)
    fail(
      `The manifest is that of pincer ${rerun.analysis.command}. Run that command with its settings.`,
    );
  if (rerun?.model?.source) checkKeys(rerun.plan, PLAN_KEYS, "The manifest's plan");
  const { design: given, format, ...rest } = options;
  const every = options.every ?? rerun?.plan?.every;
  if (format && (every === undefined || !options.out))
    fail('A format is for the table of series, which needs --every N and a folder.');
  const files = every === undefined ? SWEEP_FILES : [...SWEEP_FILES, ...SERIES_FILES];

  return inLab(subject, { ...rest, signal, files }, async ({ model, seed, begin }: Opening) => {
    const ask = typeof given === 'function' ? given : undefined;
    const rows =
      typeof given === 'string' ? readDesign(model, given) : ask ? ((await ask([])) ?? []) : given;
    const plan = planOf({ ...rest, design: rows, ...planFor?.(model) }, rerun?.plan ?? { seed });
    let design = new Design(model, plan);
    const lab = await begin(design, { whole: !ask && !plan.precision });
    const counts: number[][] = [];
    const asked: Params[][] = [];
    for (let batch: Design | undefined = design; batch;) {
      const told: SweepResult[] = [];
      counts.push(
        await runAll(lab, batch, (result) => (ask && told.push(result), onResult(result))),
      );
      if (!ask) break;
      const [points]: Design['factors'] = batch.factors;
      asked.push(Array.from({ length: points.size }, (_, level) => points.at(level)));
      const next: Plan['design'] = await ask(told);
      batch = next && next.length !== 0 ? new Design(model, { ...plan, design: next }) : undefined;
      if (batch && [...batch.names].sort().join() !== [...design.names].sort().join())
        fail(
          `Every batch must give values to ${design.factors[0].names.join(', ')}, as the first did.`,
        );
    }
    if (ask) design = new Design(model, { ...plan, design: asked.flat() });
    const folder = await lab.finish();
    const swept = { design, counts: plan.precision && counts.flat(), format: format ?? 'csv' };
    folder?.study.conclude(swept, { ...folder.manifest, plan: design.plan });
  });
}

/** Returns how many runs each condition has had, if a precision decided that. */
const runAll = (lab: Lab, design: Design, onResult: Listener['onResult']): Promise<number[]> =>
  design.plan.precision
    ? replicate(lab, design, onResult)
    : lab.run(design, onResult).then(() => []);
