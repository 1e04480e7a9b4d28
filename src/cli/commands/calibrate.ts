import { join } from 'node:path';
import type { Command } from 'commander';
import { toJson } from '../../base/files/to-json.js';
import { figure } from '../../experiments/report/markup.js';
import { runCalibration } from '../../experiments/studies/calibration/calibrate.js';
import type {
  Calibration,
  CalibrationOptions,
} from '../../experiments/studies/calibration/options.js';
import { parameterTable } from '../../experiments/studies/calibration/report.js';
import { amountsOf, byName } from '../../experiments/sweep/plan/plan-text.js';
import { addModelOptions, assignment, MODEL_HELP, repeated, wholeNumber } from '../options.js';
import {
  addStudyOptions,
  printTable,
  rangeOption,
  rangesFrom,
  runStudy,
  type StudyFlags,
} from '../study.js';

interface CalibrateFlags
  extends StudyFlags, Pick<CalibrationOptions, 'target' | 'runs' | 'particles'> {
  range: string[];
  column?: string[];
  noise?: string[];
}

export function define(command: Command): void {
  addModelOptions(command.argument('<model>', MODEL_HELP))
    .optionsGroup('Calibration:')
    .addOption(rangeOption('FROM..TO, log(FROM..TO) or normal(MEAN,SD)'))
    .requiredOption(
      '--target <file>',
      'the data: a table of tick and metrics, or of totals (required)',
    )
    .option(
      '--column <meaning=name>',
      "the table's own name for tick or for a metric; may repeat",
      repeated,
    )
    .option(
      '--noise <metric=sd>',
      "a metric's error of measurement, such as 5 or 10% (default: estimated); may repeat",
      repeated,
    )
    .option(
      '--runs <n>',
      'the seeds for each point that the best fit tries (default: 4)',
      wholeNumber(1),
    )
    .option(
      '--particles <n>',
      "the size of the posterior's sample, or 0 for none (default: 500)",
      wholeNumber(0),
    );
  addStudyOptions(command).action((model: string, options: CalibrateFlags) => {
    const { target, runs, particles, column = [] } = options;
    const columns = byName(
      column.map((text) => assignment(text, '--column')),
      (_, name) => name,
    );
    const own = {
      ranges: {},
      target,
      runs,
      particles,
      columns,
      noise: amountsOf(options.noise ?? [], '--noise'),
    };
    return runStudy(
      options,
      (settings, signal) =>
        runCalibration(model, { ...settings, ...own, signal }, rangesFrom(options)),
      (found) => show(found, options),
    );
  });
}

function show(found: Calibration, { json, out, range }: CalibrateFlags): void {
  const { params, loss, posterior } = found;
  if (json)
    for (const line of [...(posterior?.marginals ?? []), { params, loss }])
      process.stdout.write(`${toJson(line)}\n`);
  else
    printTable(
      parameterTable(
        range.map((text) => assignment(text, '--range')[0]),
        found,
      ),
    );
  console.log(`Loss: ${figure(loss)}\nReport: ${join(out, 'report.html')}`);
}
