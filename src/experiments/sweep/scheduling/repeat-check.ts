/** Repeats a few of a sweep's runs, to see that each follows from its seed and parameters alone. */
import { fail } from '../../../base/errors.js';
import { difference } from '../job/difference.js';
import type { Executor, FinishedRun, Job, Outcome, RunSettings } from '../job/job.js';

interface RepeatCheckOptions {
  readonly settings: RunSettings;
  readonly executor: Pick<Executor, 'run'>;
  /** Makes a run in a thread that has made no other. A sweep in the caller's thread has none. */
  readonly fresh?: (job: Job) => Promise<Outcome>;
  /** Whether to skip the repeats in a fresh thread: each run has its own thread, or the model is an example. */
  readonly needless?: boolean;
  /** Told of the run that did not repeat. */
  readonly onDifference?: (run: FinishedRun) => void;
}

/** One run in this many is repeated along the way, so that a long sweep stops early. */
const PERIOD = 256;
const REMEDY =
  'A run must follow from its seed and parameters alone. Keep what changes in state() or a field, ' +
  "not in a module's variable, and give every run and worker the same data files. " +
  'Then sweep into a new folder.';

/**
 * The sweep's last run is also made at the start, in a thread of its own. The two then differ in
 * all that should not matter: the time, and the runs that the thread has made before.
 */
export class RepeatCheck {
  /** Told of a difference, or of an error in making a repeat. */
  onFault: (error: unknown) => void = () => undefined;
  readonly #checks: Promise<void>[] = [];
  #expected: { index: number; outcome: Promise<Outcome | undefined> } | undefined;
  #first: FinishedRun | undefined;
  #latest: FinishedRun | undefined;
  /** The run that the next periodic check repeats. */
  #earlier: FinishedRun | undefined;
  #results = 0;
  /** Whether a run gave no result. Its thread may have been replaced, and have loaded other data. */
  #lostRun = false;

  constructor(private readonly options: RepeatCheckOptions) {}

  /** Takes the last job of a batch, before any of them begins. The first batch's is enough. */
  expect(job: Job, index: number): void {
    const { fresh, needless } = this.options;
    if (!fresh || needless || this.#expected) return;
    this.#expected = { index, outcome: fresh(job).catch((error) => void this.onFault(error)) };
  }

  /** Takes each run as it ends. */
  observe(run: FinishedRun, index: number): void {
    if (!run.metrics) return void (this.#lostRun = true);
    this.#first ??= run;
    this.#earlier ??= run;
    this.#latest = run;
    // The early copy got other answers to its questions, so the run is repeated with its own.
    if (index === this.#expected?.index)
      if (run.commands) this.repeat(run, this.options.fresh as Executor['run']);
      else this.#compare(run, this.#expected.outcome);
    if (++this.#results % PERIOD > 0) return;
    this.repeat(this.#earlier, this.options.executor.run);
    this.#earlier = run;
  }

  /** Makes a run again, in the background. `who` made it the first time. */
  repeat(run: FinishedRun, make: Executor['run'], who?: string): void {
    const { seed, params, commands } = run;
    this.#compare(run, make({ seed, params, commands, ...this.options.settings }), who);
  }

  /** Resolves when every repeat has been compared. */
  async finish(): Promise<void> {
    const { fresh, needless, executor } = this.options;
    await Promise.all(this.#checks);
    if (!this.#first || !this.#latest || needless) return;
    if (fresh && this.#lostRun)
      for (const run of new Set([this.#latest, this.#first])) this.repeat(run, fresh);
    else if (!fresh && this.#results > 1) this.repeat(this.#first, executor.run);
    await Promise.all(this.#checks);
  }

  #compare(run: FinishedRun, repeat: Promise<Outcome | undefined>, who?: string): void {
    const check = repeat.then((outcome) => {
      if (!outcome?.metrics) return void (this.#lostRun = true);
      const found = difference(run, outcome);
      if (!found) return;
      this.options.onDifference?.(run);
      fail([found, who && `The worker ${who} made it.`, REMEDY].filter(Boolean).join(' '));
    });
    this.#checks.push(check.catch((error) => this.onFault(error)));
  }
}
