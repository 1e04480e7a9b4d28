/** How a sensitivity analysis or a calibration gets its runs made. */
import { fail, show } from '../../base/errors.js';
import type { Model } from '../../streams/run/model.js';
import { replicationSeed } from '../../streams/run/seeds.js';
import { Design } from '../sweep/design.js';
import { nameOf } from '../sweep/difference.js';
import { inLab, type Lab, type Opening, type Subject } from '../sweep/lab.js';
import type { Analysis, Manifest } from '../sweep/manifest.js';
import { checkOptions, planOf, type LabOptions } from '../sweep/options.js';
import type { SettledPlan } from '../sweep/plan.js';
import type { ReportFile } from '../sweep/report/files.js';
import type { SweepResult } from '../sweep/schedule.js';
import { fromUnit, paramsAt, scalesOf, type ParameterRange, type Scale } from './ranges.js';

export interface StudyOptions<P = Record<string, unknown>> extends LabOptions {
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
export type Completion = (model: Model) => Pick<StudyOptions, 'ranges' | 'params'>;

/** A model's parameters, or any if it is given by name. */
export type Loose<P> = unknown extends P ? Record<string, unknown> : NoInfer<P>;

export interface Trial {
  readonly point: readonly number[];
  /** Trials with the same label and replication have the same seed. */
  readonly label: string;
  readonly replication: number;
}

interface StudyKind {
  readonly name: string;
  /** Its own options, and the files that it writes. */
  readonly keys: readonly string[];
  readonly files: readonly string[];
}

export const openStudy = <T>(
  subject: unknown,
  options: StudyOptions,
  kind: StudyKind,
  work: (runs: Runs) => Promise<T>,
  complete?: Completion,
): Promise<T> =>
  inStudyLab(subject, options, { ...kind, keys: [...kind.keys, 'ranges'] }, (opening) =>
    work(new Runs(kind.name, opening, { ...options, ...complete?.(opening.model) })),
  );

/** Checks the options that every study has, and does `work` in a lab. */
export async function inStudyLab<T>(
  subject: unknown,
  options: Omit<StudyOptions, 'ranges'>,
  { name, keys, files }: StudyKind,
  work: (opening: Opening) => Promise<T>,
): Promise<T> {
  checkOptions(options, `${name}()`, [...keys, 'params', 'seed', 'ticks', 'signal']);
  const { signal = new AbortController().signal } = options;
  if (!(signal instanceof AbortSignal))
    fail(`"signal" must be an AbortSignal, not ${show(signal)}.`);
  return inLab(subject as Subject, { ...options, signal, files }, work);
}

export class Runs {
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
  #lab!: Lab;

  constructor(
    private readonly command: string,
    private readonly opening: Opening,
    readonly options: StudyOptions,
  ) {
    const { ranges, params, seed, ticks } = options;
    this.model = opening.model;
    this.scales = scalesOf(this.model, ranges);
    const middle = paramsAt(
      this.scales,
      fromUnit(
        this.scales,
        this.scales.map(() => 0.5),
      ),
    );
    const plan = planOf({ params, seed, ticks, design: [middle] }, { seed: opening.seed });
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
    const found = await this.opening.outline(job);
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
    this.#lab = await this.opening.begin(this.#design, { analysis });
  }

  /** Makes `count` runs, and hands each result to `take`, in order. */
  make(
    count: number,
    trialAt: (index: number) => Trial,
    take: (result: SweepResult, index: number) => void,
  ): Promise<void> {
    const at = (index: number): ReturnType<Design['at']> => {
      const { point, label, replication } = trialAt(index);
      const seed = replicationSeed(`${this.seed}_${label}`, replication);
      return { job: this.#design.jobOf(seed, paramsAt(this.scales, point)), replication };
    };
    return this.#lab.run({ total: count, at }, (result, index) => {
      this.total++;
      if (result.status === 'cut-off') this.#cut++;
      if (result.error !== undefined && this.lost++ === 0)
        this.firstLoss = `The run with ${nameOf(result)} has no result. ${result.error}`;
      take(result, index);
    });
  }

  notice(message: string): void {
    this.#lab.notice(message);
  }

  /** Waits for the last checks, and writes the report if there is a folder. */
  async conclude(report: (manifest: Manifest) => Iterable<ReportFile>): Promise<void> {
    if (this.lost > 0)
      this.notice(`${this.lost} of ${this.total} runs gave no result. ${this.firstLoss}`);
    const folder = await this.#lab.finish();
    folder?.study.write(report(folder.manifest));
  }
}
