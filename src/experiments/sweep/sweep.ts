import { Observable } from 'rxjs';
import { checkKeys, fail, show } from '../../base/errors.js';
import { isRecord } from '../../base/plain.js';
import { optional } from '../../node/packages.js';
import type { Commands, Model } from '../../streams/run/model.js';
import type { Manifest } from './folder/manifest.js';
import type { Params, SweepResult } from './job/job.js';
import { checkStudyOptions, type NEED_A_FILE, type SweepOptions } from './options.js';
import { readDesign } from './plan/design-table.js';
import { Design } from './plan/design.js';
import { PLAN_KEYS, planOf, type Plan } from './plan/plan.js';
import { reportFiles, SERIES_FILES, SWEEP_FILES } from './report/files.js';
import { withModel, type LoadedModel, type ModelReference, type StudyRunner } from './runner.js';
import { replicate } from './scheduling/precision.js';
import type { SweepListener } from './scheduling/scheduler.js';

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
    runSweep(subject as ModelReference, options, {
      signal,
      onResult: (one) => subscriber.next(one),
    }).then(
      () => subscriber.complete(),
      (error) => signal.aborted || subscriber.error(error),
    );
    return () => controller.abort();
  });
}

/** Refuses what can be seen to be wrong without the model. The plan is checked later, as a `Design`. */
export function checkSweep(options: SweepOptions): void {
  const plan = Object.fromEntries(PLAN_KEYS.map((key) => [key, undefined]));
  checkStudyOptions(options, 'sweep()', { ...plan, format: checkFormat });
}

function checkFormat(format: unknown): void {
  if (format === 'parquet') optional('Parquet', 'hyparquet-writer');
  else if (format !== 'csv') fail(`The format of a series is csv or parquet, not ${show(format)}.`);
}

/** `planFor` gives the parts of a plan that cannot be read until the model's parameters are known. */
export async function runSweep(
  subject: ModelReference,
  options: SweepOptions,
  { signal, onResult }: SweepListener,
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

  return withModel(
    subject,
    { ...rest, signal, files },
    async ({ model, seed, begin }: LoadedModel) => {
      const ask = typeof given === 'function' ? given : undefined;
      const rows =
        typeof given === 'string'
          ? readDesign(model, given)
          : ask
            ? ((await ask([])) ?? [])
            : given;
      const plan = planOf({ ...rest, design: rows, ...planFor?.(model) }, rerun?.plan ?? { seed });
      let design = new Design(model, plan);
      const runner = await begin(design, { whole: !ask && !plan.precision });
      const counts: number[][] = [];
      const asked: Params[][] = [];
      for (let batch: Design | undefined = design; batch;) {
        const results: SweepResult[] = [];
        counts.push(
          await runAll(runner, batch, (result) => (ask && results.push(result), onResult(result))),
        );
        if (!ask) break;
        const [points]: Design['factors'] = batch.factors;
        asked.push(Array.from({ length: points.size }, (_, level) => points.at(level)));
        const next: Plan['design'] = await ask(results);
        batch =
          next && next.length !== 0 ? new Design(model, { ...plan, design: next }) : undefined;
        if (batch && [...batch.names].sort().join() !== [...design.names].sort().join())
          fail(
            `Every batch must give values to ${design.factors[0].names.join(', ')}, as the first did.`,
          );
      }
      if (ask) design = new Design(model, { ...plan, design: asked.flat() });
      const stored = await runner.finish();
      if (!stored) return;
      const finished = { design, counts: plan.precision && counts.flat(), format: format ?? 'csv' };
      const manifest = { ...stored.manifest, plan: design.plan };
      stored.folder.conclude(design, manifest, (resultOf) =>
        reportFiles(finished, manifest, resultOf),
      );
    },
  );
}

/** Returns how many runs each condition has had, if a precision decided that. */
const runAll = (
  runner: StudyRunner,
  design: Design,
  onResult: SweepListener['onResult'],
): Promise<number[]> =>
  design.plan.precision
    ? replicate(runner, design, onResult)
    : runner.run(design, onResult).then(() => []);
