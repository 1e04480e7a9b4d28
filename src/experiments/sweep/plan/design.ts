import { fail, positive, show, suggest, whole } from '../../../base/errors.js';
import { isRecord } from '../../../base/plain.js';
import { refuseEndless } from '../../../node/step-to-end.js';
import type { Model } from '../../../streams/run/model.js';
import { replicationSeed } from '../../../streams/run/seeds.js';
import { derived } from '../job/derived.js';
import type { ModelOutline, Params, PlannedRun, RunBatch, RunSettings } from '../job/job.js';
import { checkDerived } from '../job/metric-collector.js';
import {
  checkValues,
  designFactor,
  gridFactor,
  sampleFactor,
  tournamentFactor,
  type Factor,
} from './factors.js';
import { amountOf, FIRST_RUNS, settingsOf, type SettledPlan } from './plan.js';

export const MAX_RUNS = 16_000_000;

/**
 * A checked plan, with its runs numbered. A *condition* is one combination of the factors' levels,
 * the last factor changing fastest, and a condition's replications follow one another.
 */
export class Design implements RunBatch {
  readonly factors: readonly Factor[];
  /** The parameters that they set. */
  readonly names: readonly string[];
  readonly settings: RunSettings;
  readonly conditions: number;
  readonly runs: number;
  readonly total: number;

  constructor(
    readonly model: Model,
    readonly plan: SettledPlan,
  ) {
    const { params = {}, vary = {}, sample, tournament, design, seed, ticks } = plan;
    const { every, metrics = {}, precision, maxRuns } = plan;
    const { runs = precision ? Math.min(FIRST_RUNS, maxRuns ?? Infinity) : 1 } = plan;
    for (const [name, part] of Object.entries({
      params,
      vary,
      sample,
      tournament,
      metrics,
      precision,
    }))
      if (part !== undefined && !isRecord(part))
        fail(`A plan's "${name}" must be an object, not ${show(part)}.`);
    for (const [name, value] of Object.entries(params))
      if (value !== undefined) checkValues(model, name, [value]);
    if (ticks !== undefined) whole(ticks, 'The number of ticks');
    if (every !== undefined) whole(every, 'The ticks between the rows of a series', 1);
    Object.values(metrics).forEach(derived);
    for (const [name, wanted] of Object.entries(precision ?? {})) {
      const what = `The precision of "${name}"`;
      positive(amountOf(wanted, what), what);
    }
    if (precision) whole(runs, 'The number of runs that a precision starts from', 2);
    if (maxRuns !== undefined && !precision)
      fail('"maxRuns" limits a precision. Give one, or use "runs".');
    if (maxRuns !== undefined) whole(maxRuns, 'The most runs', runs, MAX_RUNS);
    this.settings = settingsOf(plan);
    this.factors = [
      ...(design ? [designFactor(model, design)] : []),
      ...Object.entries(vary).map(([name, values]) => gridFactor(model, name, values ?? [])),
      ...(sample ? [sampleFactor(model, sample, seed)] : []),
      ...(tournament ? [tournamentFactor(model, tournament)] : []),
    ];
    this.names = this.factors.flatMap(({ names }) => names);
    const set = new Set<string>();
    for (const name of [...Object.keys(params), ...this.names]) {
      if (set.has(name)) fail(`The plan gives "${name}" its values twice. Keep one of the two.`);
      set.add(name);
    }
    this.conditions = this.factors.reduce((product, { size }) => product * size, 1);
    this.runs = whole(runs, 'The number of runs', 1);
    this.total = this.conditions * runs;
    if (this.total > MAX_RUNS)
      fail(
        `The plan has ${this.total.toLocaleString('en')} runs, and a sweep holds at most ` +
          `${MAX_RUNS.toLocaleString('en')}. Take a coarser step, or sample the ranges.`,
      );
  }

  /** How many conditions lie between one level of a factor and the next. */
  strideOf(factor: Factor): number {
    const later = this.factors.slice(this.factors.indexOf(factor) + 1);
    return later.reduce((product, { size }) => product * size, 1);
  }

  levelOf(factor: Factor, condition: number): number {
    return Math.floor(condition / this.strideOf(factor)) % factor.size;
  }

  /** The parameters that vary, as they are in one condition. */
  varied(condition: number): Params {
    const params = {};
    for (const factor of this.factors)
      Object.assign(params, factor.at(this.levelOf(factor, condition)));
    return params;
  }

  at(index: number): PlannedRun {
    return this.runOf(Math.floor(index / this.runs), index % this.runs);
  }

  runOf(condition: number, replication: number): PlannedRun {
    const seed = replicationSeed(this.plan.seed, replication);
    return { job: this.jobOf(seed, this.varied(condition)), replication };
  }

  jobOf(seed: string, varied: Params): PlannedRun['job'] {
    return { seed, params: { ...this.plan.params, ...varied }, ...this.settings };
  }

  /** Refuses at once what would spoil every run. */
  checkAgainst(outline: ModelOutline | undefined): void {
    if (!outline) return;
    const { model, plan } = this;
    if (plan.ticks === undefined && !outline.ends) refuseEndless(model);
    checkDerived(outline.metrics, plan.metrics);
    if (plan.every && outline.metrics.length === 0)
      fail(`Model "${model.name}" has no metrics to keep a series of. Give it some.`);
    const known = [...outline.metrics, ...Object.keys(plan.metrics ?? {})];
    if (plan.tournament) checkMetric(model, String(plan.tournament.score), known, ' to score by');
    for (const name in plan.precision) checkMetric(model, name, known);
  }
}

/** Throws unless the metric is `known`. `use` ends the message's first sentence. */
export function checkMetric(model: Model, name: string, known: readonly string[], use = ''): void {
  if (!known.includes(name))
    fail(`Model "${model.name}" has no metric "${name}"${use}. ${suggest(name, known)}`);
}
