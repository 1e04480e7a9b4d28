import { join } from 'node:path';
import { Option, type Command } from 'commander';
import { fail, messageOf } from '../../base/errors.js';
import { toJson } from '../../base/files/to-json.js';
import { readManifest } from '../../experiments/sweep/folder/manifest.js';
import { nameOf } from '../../experiments/sweep/job/difference.js';
import type { SweepResult } from '../../experiments/sweep/job/job.js';
import type { Ask, SweepOptions } from '../../experiments/sweep/options.js';
import { planFromText, type PlanText } from '../../experiments/sweep/plan/plan-text.js';
import type { Plan } from '../../experiments/sweep/plan/plan.js';
import { checkSweep, runSweep } from '../../experiments/sweep/sweep.js';
import { readLines } from '../../node/read-lines.js';
import type { Model } from '../../streams/run/model.js';
import {
  addModelOptions,
  assignment,
  MODEL_HELP,
  paramsFrom,
  repeated,
  runsOption,
  wholeNumber,
} from '../options.js';
import { addStudyOptions, runStudy, type StudyFlags, type StudySettings } from '../study.js';

interface SweepFlags
  extends
    StudyFlags,
    Pick<SweepOptions, 'runs' | 'maxRuns' | 'every' | 'format'>,
    Omit<PlanText, 'vary' | 'sample'> {
  vary?: string[];
  sample?: string[];
  design?: string;
  batches?: boolean;
  manifest?: string;
}

const PLAN = [
  ...['vary', 'sample', 'samples', 'tournament', 'score', 'set', 'seed', 'ticks'],
  ...['design', 'batches', 'every', 'metric', 'precision'],
];
const MAX_SHOWN = 5;
const MAX_BATCH = 32e6;

export function define(command: Command): void {
  addModelOptions(command.argument('[model]', MODEL_HELP))
    .optionsGroup('Points:')
    .option(
      '--vary <name=values>',
      "a parameter's values: A,B,C or FROM..TO or FROM..TO:STEP; may repeat",
      repeated,
    )
    .option(
      '--sample <name=range>',
      "a parameter's range in a Latin hypercube: FROM..TO; may repeat",
      repeated,
    )
    .option('--samples <n>', 'the number of points in the hypercube', wholeNumber(1))
    .option('--design <file>', 'a table with a column for each parameter, and a row for each point')
    .addOption(
      new Option('--batches', 'read lists of points from standard input, a line of JSON each')
        .conflicts('design')
        .implies({ json: true }),
    )
    .option(
      '--tournament <sides>',
      'two parameters whose values play one another: A,B or A,B=X,Y,Z',
    )
    .option('--score <metric>', "the first side's result in a tournament")
    .addOption(
      new Option('--manifest <file>', 'the manifest.json of a sweep to run again').conflicts(PLAN),
    )
    .optionsGroup('Replications:')
    .addOption(runsOption())
    .option(
      '--precision <metric=width>',
      "how far a metric's interval may reach, such as 0.02 or 5%; may repeat",
      repeated,
    )
    .option(
      '--max-runs <n>',
      'the most replications for --precision (default: 10000)',
      wholeNumber(2),
    )
    .optionsGroup('Measurements:')
    .option(
      '--every <n>',
      'the ticks between the rows of a series (default: no series)',
      wholeNumber(1),
    )
    .option('--format <name>', 'the format of the series: csv or parquet (default: csv)')
    .option(
      '--metric <name=formula>',
      'a metric of a whole run, such as peak=max(M); may repeat',
      repeated,
    );
  addStudyOptions(command).action(sweepModel);
}

async function sweepModel(reference: string | undefined, options: SweepFlags): Promise<void> {
  const { out, json, manifest, runs, maxRuns, every, format } = options;
  const rerun = manifest === undefined ? undefined : readManifest(manifest);
  const subject = rerun
    ? { ...rerun, model: { ...rerun.model, source: reference ?? rerun.model.source } }
    : (reference ?? fail('Name a model to sweep, or give --manifest FILE.'));

  const counts = { ended: 0, 'cut-off': 0, failed: 0, 'timed-out': 0 };
  const faults = new Map<string, { run: string; count: number }>();
  const report = (result: SweepResult, say: StudySettings['onNotice']): void => {
    const { model, seed, params, ticks, hash, metrics, error, status } = result;
    counts[status]++;
    if (json)
      process.stdout.write(`${toJson({ model, seed, params, ticks, hash, metrics, error })}\n`);
    if (error === undefined) return;
    const known = faults.get(error);
    if (known) known.count++;
    else if (faults.size < MAX_SHOWN) {
      const run = nameOf(result);
      faults.set(error, { run, count: 1 });
      say?.(`The run with ${run} has no result. ${error}`);
    }
  };

  async function study(settings: StudySettings, signal: AbortSignal): Promise<void> {
    const design = options.batches ? askStandardInput() : options.design;
    const all = { ...settings, runs, maxRuns, every, format, design };
    checkSweep(all);
    const onResult = (result: SweepResult): void => report(result, settings.onNotice);
    await runSweep(subject, all, { signal, onResult }, (model) =>
      rerun ? {} : planFromFlags(model, options),
    ).finally(() => options.batches && process.stdin.destroy());
  }

  await runStudy(options, study, () => {
    const outcomes = Object.entries(counts).filter(([, count]) => count > 0);
    const lost = counts.failed + counts['timed-out'];
    for (const { run, count } of faults.values())
      if (count > 1) console.error(`${count} runs had the error of the one with ${run}.`);
    console.log(
      `Runs: ${outcomes.map(([status, count]) => `${count} ${status.replace('-', ' ')}`).join(', ')}`,
    );
    console.log(`Table: ${join(out, 'results.csv')}`);
    if (every ?? rerun?.plan.every)
      console.log(`Series: ${join(out, `series.${format ?? 'csv'}`)}`);
    console.log(`Report: ${join(out, 'report.html')}`);
    if (lost > 0) console.error('To redo the runs that have no result, add --retry.');
    if (counts.ended + counts['cut-off'] === 0) fail('No run gave a result.');
  });
}

function planFromFlags(model: Model, options: SweepFlags): Plan {
  const vary = options.vary?.map((text) => assignment(text, '--vary'));
  const sample = options.sample?.map((text) => assignment(text, '--sample'));
  return {
    params: paramsFrom(model, options.set),
    ...planFromText(model, { ...options, vary, sample }),
  };
}

function askStandardInput(): Ask {
  const lines = readLines(process.stdin, MAX_BATCH);
  return async () => {
    const next = await lines.next();
    if (next.done) return undefined;
    const line = next.value ?? fail(`A batch has at most ${MAX_BATCH} characters. Split it.`);
    try {
      return JSON.parse(line.trim()) as Plan['design'];
    } catch (error) {
      return fail(`A batch is one line of JSON, such as [{"beta": 0.5}] (${messageOf(error)}).`);
    }
  };
}
