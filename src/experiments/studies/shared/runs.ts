/** How a sensitivity analysis or a calibration gets its runs made. */
import { fail, show } from '../../../base/errors.js';
import { keyed } from '../../../base/options.js';
import type { Model } from '../../../streams/run/model.js';
import { replicationSeed } from '../../../streams/run/seeds.js';
import type { ReportFile } from '../../report/gallery.js';
import type { Analysis, Manifest } from '../../sweep/folder/manifest.js';
import { nameOf } from '../../sweep/job/difference.js';
import type { SweepResult } from '../../sweep/job/job.js';
import { checkStudyOptions, type ExecutionOptions, type OwnChecks } from '../../sweep/options.js';
import { Design } from '../../sweep/plan/design.js';
import { planOf, type SettledPlan } from '../../sweep/plan/plan.js';
import {
  withModel,
  type LoadedModel,
  type ModelReference,
  type StudyRunner,
} from '../../sweep/runner.js';
import { fromUnit, paramsAt, scalesOf, type ParameterRange, type Scale } from './ranges.js';

/** What a sensitivity analysis and a calibration both take. */
export interface StudyOptions<P = Record<string, unknown>> extends ExecutionOptions {
  /** The parameters to study, and the values that each may have. */
  ranges: { readonly [K in keyof P]?: ParameterRange };
  /** Parameters that are the same in every run. */
  params?: Partial<P>;
  /** By default, that of the study being resumed, or else a new one. */
  seed?: string | number;
  /** The tick at which a run that has not ended is cut off. */
  ticks?: number;
  /** Stops the study, which then rejects. The same call resumes it. */
  signal?: AbortSignal;
}

/** Gives the options that cannot be read from text until the model's parameters are known. */
export type DeferredOptions = (model: Model) => Pick<StudyOptions, 'ranges' | 'params'>;

/** A model's parameters, or any if it is given by name. */
export type ParamsOf<P> = unknown extends P ? Record<string, unknown> : NoInfer<P>;

/** One run, at a point in the coordinates of the ranges. */
export interface StudyTrial {
  readonly point: readonly number[];
  /** Trials with the same label and replication have the same seed. */
  readonly label: string;
  readonly replication: number;
}

/** What tells one sort of study from another. */
interface StudyKind {
  /** The name of its function and of its command. */
  readonly name: string;
  readonly checks: OwnChecks;
  /** The files that it writes in its folder. */
  readonly files: readonly string[];
}

/** `withStudyModel`, for a study of the ranges of parameters. */
export const openStudy = <T>(
  subject: unknown,
  options: StudyOptions,
  kind: StudyKind,
  work: (runs: StudyRuns) => Promise<T>,
  complete?: DeferredOptions,
): Promise<T> =>
  withStudyModel(
    subject,
    options,
    { ...kind, checks: { ...kind.checks, ranges: undefined } },
    (loaded) => work(new StudyRuns(kind.name, loaded, { ...options, ...complete?.(loaded.model) })),
  );

/** Checks the options that every study has, and does `work` with the loaded model. */
export async function withStudyModel<T>(
  subject: unknown,
  options: Omit<StudyOptions, 'ranges'>,
  { name, checks, files }: StudyKind,
  work: (loaded: LoadedModel) => Promise<T>,
): Promise<T> {
  const shared = { params: keyed, seed: undefined, ticks: undefined, signal: checkSignal };
  checkStudyOptions(options, `${name}()`, { ...checks, ...shared });
  const { signal = new AbortController().signal } = options;
  return withModel(subject as ModelReference, { ...options, signal, files }, work);
}

function checkSignal(signal: unknown, what: string): void {
  if (!(signal instanceof AbortSignal))
    fail(`${what} must be an AbortSignal, not ${show(signal)}.`);
}

/** Makes a study's runs at points in its ranges, and counts those that are cut off or lost. */
export class StudyRuns {
  readonly model: Model;
  readonly scales: readonly Scale[];
  readonly seed: string;
  total = 0;
  /** How many runs gave no result. */
  lost = 0;
  /** What became of the first that gave no result. */
  firstLoss = '';
  #cut = 0;
  #design: Design;
  #runner!: StudyRunner;

  constructor(
    private readonly command: string,
    private readonly loaded: LoadedModel,
    readonly options: StudyOptions,
  ) {
    const { ranges, params, seed, ticks } = options;
    this.model = loaded.model;
    this.scales = scalesOf(this.model, ranges);
    const middle = paramsAt(
      this.scales,
      fromUnit(
        this.scales,
        this.scales.map(() => 0.5),
      ),
    );
    const plan = planOf({ params, seed, ticks, design: [middle] }, { seed: loaded.seed });
    this.#design = new Design(this.model, plan);
    this.seed = plan.seed;
  }

  /** A warning, if any runs met the tick limit before the model's own end. */
  get cutOff(): string | undefined {
    if (this.#cut === 0) return undefined;
    return `${this.#cut} of ${this.total} runs were cut off at tick ${this.#design.plan.ticks}, and count as they stood then.`;
  }

  /** The names of the model's own metrics, as it has them in the middle of the ranges. */
  async metricNames(): Promise<readonly string[]> {
    const { job } = this.#design.at(0);
    const found = await this.loaded.outline(job);
    return (
      found?.metrics ??
      fail(
        `Model "${this.model.name}" cannot be built with ${nameOf(job)}. Try them in pincer run.`,
      )
    );
  }

  /** Takes the folder for runs that also measure the derived `metrics`. The `settings` go into its manifest. */
  async begin(
    metrics: readonly string[],
    settings: object,
    more: Partial<SettledPlan> = {},
  ): Promise<void> {
    const derived = Object.fromEntries(metrics.map((text) => [text, text]));
    this.#design = new Design(this.model, { ...this.#design.plan, metrics: derived, ...more });
    const analysis: Analysis = { command: this.command, ranges: this.options.ranges, ...settings };
    this.#runner = await this.loaded.begin(this.#design, { analysis });
  }

  /** Makes `count` runs, and hands each result to `take`, in order. */
  make(
    count: number,
    trialAt: (index: number) => StudyTrial,
    take: (result: SweepResult, index: number) => void,
  ): Promise<void> {
    const at = (index: number): ReturnType<Design['at']> => {
      const { point, label, replication } = trialAt(index);
      const seed = replicationSeed(`${this.seed}_${label}`, replication);
      return { job: this.#design.jobOf(seed, paramsAt(this.scales, point)), replication };
    };
    return this.#runner.run({ total: count, at }, (result, index) => {
      this.total++;
      if (result.status === 'cut-off') this.#cut++;
      if (result.error !== undefined && this.lost++ === 0)
        this.firstLoss = `The run with ${nameOf(result)} has no result. ${result.error}`;
      take(result, index);
    });
  }

  notice(message: string): void {
    this.#runner.notice(message);
  }

  /** Waits for the last checks, and writes the report if there is a folder. */
  async conclude(report: (manifest: Manifest) => Iterable<ReportFile>): Promise<void> {
    if (this.lost > 0)
      this.notice(`${this.lost} of ${this.total} runs gave no result. ${this.firstLoss}`);
    const stored = await this.#runner.finish();
    stored?.folder.write(report(stored.manifest));
  }
}
