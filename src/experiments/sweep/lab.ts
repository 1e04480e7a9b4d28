/** What every study runs on: a model in threads or behind a queue, and a folder that keeps its runs. */
import { availableParallelism } from 'node:os';
import { changedFile } from '../../node/data-digest.js';
import { exampleNames } from '../../node/load-model.js';
import { Model } from '../../streams/run/model.js';
import { fail, show } from '../../base/errors.js';
import { isRecord } from '../../base/plain.js';
import { Audit } from './audit.js';
import type { Design } from './design.js';
import { execute, outline } from './execute.js';
import type { Executor, Job, MadeRun, Outcome, Outline } from './execute.js';
import { codeChanged, manifestOf, type Analysis, type Manifest } from './manifest.js';
import { NEED_A_FILE, type LabOptions } from './options.js';
import { termsOf } from './plan.js';
import { DEFAULT_TIMEOUT, Pool } from './pool.js';
import { Scheduler } from './schedule.js';
import { sourceOf } from './source.js';
import { firstDifference, representatives } from './stored-runs.js';
import { Study } from './study.js';

export type Subject = string | URL | Manifest | Model;

/** A model, before the study's plan is known. */
export interface Opening {
  /** For a file, a stand-in that has the model's name and parameters. */
  readonly model: Model;
  /** The seed of the folder's earlier study. */
  readonly seed: string | number | undefined;
  readonly outline: (job: Job) => Promise<Outline | undefined>;
  /** Checks the design against the model and the folder. `whole` says that no runs will follow it. */
  readonly begin: (design: Design, more: { whole?: boolean; analysis?: Analysis }) => Promise<Lab>;
}

export interface Lab {
  readonly run: Scheduler['run'];
  readonly notice: (message: string) => void;
  /** Waits for the last checks, and gives the folder, if there is one, to write a report in. */
  readonly finish: () => Promise<{ study: Study; manifest: Manifest } | undefined>;
}

export interface Booking extends LabOptions {
  readonly signal: AbortSignal;
  /** The files that the study will write in its folder. */
  readonly files: readonly string[];
}

/** Does `work`, and then lets the threads, the queue and the folder go. */
export function inLab<T>(
  subject: Subject,
  booking: Booking,
  work: (opening: Opening) => Promise<T>,
): Promise<T> {
  return subject instanceof Model
    ? inThisThread(subject, booking, work)
    : inThreads(subject, booking, work);
}

async function inThisThread<T>(
  model: Model,
  booking: Booking,
  work: (opening: Opening) => Promise<T>,
): Promise<T> {
  const option = NEED_A_FILE.find((key) => booking[key] !== undefined);
  if (option) fail(`A sweep with "${option}" needs the path of the model's file, not the model.`);
  const { signal, onProgress, onNotice = () => undefined } = booking;
  const executor: Executor = {
    capacity: 1,
    run: (job) => execute(model, job),
    close: () => Promise.resolve(),
  };
  const sketch = (job: Job): Promise<Outline | undefined> => Promise.resolve(outline(model, job));
  return work({
    model,
    seed: undefined,
    outline: sketch,
    async begin(design) {
      design.checkAgainst(await sketch(design.at(0).job));
      const audit = new Audit({ terms: design.terms, executor });
      return labOf(new Scheduler({ model, signal, executor, audit, onProgress }), onNotice);
    },
  });
}

async function inThreads<T>(
  subject: Exclude<Subject, Model>,
  booking: Booking,
  work: (opening: Opening) => Promise<T>,
): Promise<T> {
  const rerun = isRecord(subject) ? (subject as unknown as Manifest) : undefined;
  const reference = rerun ? rerun.model?.source : subject;
  if (typeof reference !== 'string' && !(reference instanceof URL))
    fail(`sweep() takes a model, its file or a manifest, not ${show(subject)}.`);
  const { out, redis, workers, retry = false, timeout = DEFAULT_TIMEOUT } = booking;
  const { signal, files, onProgress, onNotice = () => undefined } = booking;

  const study = out === undefined ? undefined : new Study(out, retry, files);
  const opened = new Set<Pick<Executor, 'close'>>();
  let closing: Promise<unknown> | undefined;
  // The folder is let go at once, so that a new subscription can take it.
  const close = (): Promise<unknown> =>
    (closing ??= (study?.close(), Promise.all([...opened].map((one) => one.close()))));
  const keep = <T extends Pick<Executor, 'close'>>(one: T): T => {
    if (closing) void one.close();
    signal.throwIfAborted();
    opened.add(one);
    return one;
  };
  signal.addEventListener('abort', () => void close());

  try {
    const found = await sourceOf(reference);
    const threads = (redis === undefined ? workers : undefined) ?? availableParallelism();
    const pool = keep(new Pool([found], threads, timeout));
    const [model] = await pool.models();
    const source = { ...found, data: await pool.data() };
    const begin: Opening['begin'] = async (design, { whole, analysis }) => {
      const manifest = { ...manifestOf(design, source), analysis };
      if (rerun) await verifyManifest(rerun, manifest, pool, onNotice);
      await study?.verify(manifest, pool);
      design.checkAgainst(await pool.outline(design.at(0).job));

      const here = (job: Job): Promise<Outcome> => pool.run(job);
      const onWorker = (who: string, run: MadeRun): void => audit.repeat(run, here, who);
      let executor: Executor = { capacity: threads, run: here, close: () => pool.close() };
      if (redis !== undefined) {
        const { dispatch } = await import('./queue/dispatcher.js');
        const settings = { name: model.name, source, timeout, workers, onNotice, onWorker };
        executor = keep(await dispatch(redis, settings));
      }
      const threadEach = whole && design.total <= threads && !redis && !rerun && !study?.earlier;
      const audit = new Audit({
        terms: design.terms,
        executor,
        fresh: async (job) => {
          const alone = keep(new Pool([source], 1, timeout));
          return alone.run(job).finally(() => alone.close());
        },
        needless: threadEach === true || exampleNames().includes(source.reference),
        // As the journal's last line, the run is the first that a sweep into this folder repeats.
        onDifference: (run) => study?.add(run),
      });
      study?.open(design, manifest);
      const scheduler = new Scheduler({ model, signal, executor, audit, store: study, onProgress });
      return labOf(scheduler, onNotice, study && { study, manifest });
    };
    const seed = study?.earlier?.plan.seed;
    return await work({ model, seed, outline: (job) => pool.outline(job), begin });
  } catch (error) {
    throw signal.aborted ? signal.reason : error;
  } finally {
    await close();
  }
}

const labOf = (
  scheduler: Scheduler,
  notice: Lab['notice'],
  folder?: Awaited<ReturnType<Lab['finish']>>,
): Lab => ({
  run: (batch, onResult) => scheduler.run(batch, onResult),
  notice,
  finish: () => scheduler.finish().then(() => folder),
});

/** Throws unless the model gives the results that it gave when the manifest was written. */
async function verifyManifest(
  earlier: Manifest,
  now: Manifest,
  pool: Pool,
  onNotice: (message: string) => void,
): Promise<void> {
  const { model, checks = [] } = earlier;
  const refuse = (what: string, found = ''): never =>
    fail(`The manifest's study was made with ${what}, and needs it to run again. ${found}`.trim());
  if (model.name !== now.model.name) refuse(`model "${model.name}"`);
  const edited = changedFile(model.data, now.model.data);
  if (edited) refuse(`another version of ${edited}`);
  const changed = codeChanged(earlier, now);
  // The plan's own limit may have been edited since.
  const { watch } = termsOf(earlier.plan);
  const runs = representatives(checks, changed);
  const found = await firstDifference(runs, pool, ({ ticks }) => ({ ticks, watch }));
  if (found)
    refuse(changed ? `another version of model "${model.name}" or of Pincer` : 'other data', found);
  if (changed && checks.length === 0)
    onNotice(
      "The model's code or Pincer has changed, and the manifest has no run to compare with. " +
        "To check that the results are the same, put the study's runs.jsonl beside it.",
    );
}
