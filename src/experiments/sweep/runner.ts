/** Puts a study's parts together: threads or a queue, the check on repeats, the scheduler and the folder. */
import { availableParallelism } from 'node:os';
import { fail, show } from '../../base/errors.js';
import { isRecord } from '../../base/plain.js';
import { changedFile } from '../../node/data-digest.js';
import { exampleNames } from '../../node/load-model.js';
import { Model } from '../../streams/run/model.js';
import { codeChanged, manifestOf, type Analysis, type Manifest } from './folder/manifest.js';
import { firstDifference, representatives } from './folder/stored-runs.js';
import { StudyFolder } from './folder/study-folder.js';
import { execute, outline } from './job/execute.js';
import type { Executor, FinishedRun, Job, ModelOutline, Outcome } from './job/job.js';
import { NEED_A_FILE, type ExecutionOptions } from './options.js';
import type { Design } from './plan/design.js';
import { settingsOf } from './plan/plan.js';
import { noticingLongRuns } from './scheduling/long-runs.js';
import { RepeatCheck } from './scheduling/repeat-check.js';
import { Scheduler, type BatchRunner } from './scheduling/scheduler.js';
import { DEFAULT_TIMEOUT, Pool } from './threads/pool.js';
import { sourceOf } from './threads/source.js';

/** A model itself, an example's name, a model's file, or the manifest of a study to run again. */
export type ModelReference = string | URL | Manifest | Model;

/** A model, before the study's plan is known. */
export interface LoadedModel {
  /** For a file, a stand-in that has the model's name and parameters. */
  readonly model: Model;
  /** The seed of the folder's earlier study. */
  readonly seed: string | number | undefined;
  readonly outline: (job: Job) => Promise<ModelOutline | undefined>;
  /** Checks the design against the model and the folder. `whole` says that the study has no other runs. */
  readonly begin: (
    design: Design,
    more: { whole?: boolean; analysis?: Analysis },
  ) => Promise<StudyRunner>;
}

/** Makes the runs of a study that has begun. */
export interface StudyRunner extends BatchRunner {
  /** Waits for the last checks, and gives the folder, if there is one, to write a report in. */
  readonly finish: () => Promise<{ folder: StudyFolder; manifest: Manifest } | undefined>;
}

/** A study's options, with what its function adds to them. */
export interface RunnerSettings extends ExecutionOptions {
  readonly signal: AbortSignal;
  /** The files that the study will write in its folder. */
  readonly files: readonly string[];
}

/** Loads the model and does `work`. Then it closes the threads, the queue and the folder. */
export function withModel<T>(
  given: ModelReference,
  settings: RunnerSettings,
  work: (loaded: LoadedModel) => Promise<T>,
): Promise<T> {
  return given instanceof Model
    ? inThisThread(given, settings, work)
    : inThreads(given, settings, work);
}

async function inThisThread<T>(
  model: Model,
  settings: RunnerSettings,
  work: (loaded: LoadedModel) => Promise<T>,
): Promise<T> {
  const option = NEED_A_FILE.find((key) => settings[key] !== undefined);
  if (option) fail(`A sweep with "${option}" needs the path of the model's file, not the model.`);
  const { signal, onProgress, onNotice = () => undefined } = settings;
  // A run pauses to let timers in. A repeat waits for its turn, as it would for a thread.
  let latest: Promise<unknown> = Promise.resolve();
  const inTurn = (job: Job): Promise<Outcome> => {
    const outcome = latest.then(() => execute(model, job, signal));
    latest = outcome;
    return outcome;
  };
  const executor: Executor = {
    capacity: 1,
    run: noticingLongRuns(inTurn, settings.onNotice ?? console.warn),
    close: () => Promise.resolve(),
  };
  const outlineOf = (job: Job): Promise<ModelOutline | undefined> =>
    Promise.resolve(outline(model, job));
  return work({
    model,
    seed: undefined,
    outline: outlineOf,
    async begin(design) {
      design.checkAgainst(await outlineOf(design.at(0).job));
      const repeats = new RepeatCheck({ settings: design.settings, executor });
      return runnerOf(new Scheduler({ model, signal, executor, repeats, onProgress }), onNotice);
    },
  });
}

async function inThreads<T>(
  given: Exclude<ModelReference, Model>,
  settings: RunnerSettings,
  work: (loaded: LoadedModel) => Promise<T>,
): Promise<T> {
  const rerun = isRecord(given) ? (given as unknown as Manifest) : undefined;
  const reference = rerun ? rerun.model?.source : given;
  if (typeof reference !== 'string' && !(reference instanceof URL))
    fail(`sweep() takes a model, its file or a manifest, not ${show(given)}.`);
  const { out, redis, workers, retry = false, timeout = DEFAULT_TIMEOUT } = settings;
  const { signal, files, onProgress, onNotice = () => undefined } = settings;

  const folder = out === undefined ? undefined : new StudyFolder(out, retry, files);
  const opened = new Set<Pick<Executor, 'close'>>();
  let closing: Promise<unknown> | undefined;
  // The folder is unlocked at once, so that a new subscription can take it.
  const close = (): Promise<unknown> =>
    (closing ??= (folder?.close(), Promise.all([...opened].map((one) => one.close()))));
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
    const begin: LoadedModel['begin'] = async (design, { whole, analysis }) => {
      const manifest = { ...manifestOf(design, source), analysis };
      if (rerun) await verifyManifest(rerun, manifest, pool, onNotice);
      await folder?.verify(manifest, pool);
      design.checkAgainst(await pool.outline(design.at(0).job));

      const here = (job: Job): Promise<Outcome> => pool.run(job);
      const onWorker = (who: string, run: FinishedRun): void => repeats.repeat(run, here, who);
      const run = noticingLongRuns(here, settings.onNotice ?? console.warn);
      let executor: Executor = { capacity: threads, run, close: () => pool.close() };
      if (redis !== undefined) {
        const { dispatch } = await import('./queue/dispatcher.js');
        const queued = { name: model.name, source, timeout, workers, onNotice, onWorker };
        executor = keep(await dispatch(redis, queued));
      }
      const threadEach = whole && design.total <= threads && !redis && !rerun && !folder?.earlier;
      const repeats = new RepeatCheck({
        settings: design.settings,
        executor,
        fresh: async (job) => {
          const alone = keep(new Pool([source], 1, timeout));
          return alone.run(job).finally(() => alone.close());
        },
        needless: threadEach === true || exampleNames().includes(source.reference),
        // As the run log's last line, the run is the first that a sweep into this folder repeats.
        onDifference: (run) => folder?.add(run),
      });
      folder?.open(design, manifest);
      const scheduler = new Scheduler({
        model,
        signal,
        executor,
        repeats,
        store: folder,
        onProgress,
      });
      return runnerOf(scheduler, onNotice, folder && { folder, manifest });
    };
    const seed = folder?.earlier?.plan.seed;
    return await work({ model, seed, outline: (job) => pool.outline(job), begin });
  } catch (error) {
    throw signal.aborted ? signal.reason : error;
  } finally {
    await close();
  }
}

const runnerOf = (
  scheduler: Scheduler,
  notice: StudyRunner['notice'],
  stored?: Awaited<ReturnType<StudyRunner['finish']>>,
): StudyRunner => ({
  run: (batch, onResult) => scheduler.run(batch, onResult),
  notice,
  finish: () => scheduler.finish().then(() => stored),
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
  const { watch } = settingsOf(earlier.plan);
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
