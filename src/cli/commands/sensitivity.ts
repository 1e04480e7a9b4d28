import { join } from 'node:path';
import { Option, type Command } from 'commander';
import { toJson } from '../../base/files/to-json.js';
import { ranking } from '../../experiments/studies/sensitivity/report.js';
import {
  runSensitivity,
  type SensitivityOptions,
} from '../../experiments/studies/sensitivity/sensitivity.js';
import { addModelOptions, MODEL_HELP, repeated, wholeNumber } from '../options.js';
import {
  addStudyOptions,
  printTable,
  rangeOption,
  rangesFrom,
  runStudy,
  type StudyFlags,
} from '../study.js';

interface SensitivityFlags
  extends StudyFlags, Pick<SensitivityOptions, 'metric' | 'samples' | 'method' | 'runs'> {
  range: string[];
}

export function define(command: Command): void {
  addModelOptions(command.argument('<model>', MODEL_HELP))
    .optionsGroup('Analysis:')
    .addOption(rangeOption('FROM..TO, log(FROM..TO), normal(MEAN,SD) or A,B,C'))
    .requiredOption(
      '--metric <name>',
      'a metric to study, or one such as max(M) (required); may repeat',
      repeated,
    )
    .option(
      '--samples <n>',
      'the number of base samples (default: 1024, or 32 for morris)',
      wholeNumber(4),
    )
    .addOption(
      new Option(
        '--method <name>',
        'sobol for indices, or morris for a quick screening (default: sobol)',
      )
        .choices(['sobol', 'morris'])
        .default('sobol'),
    )
    .option(
      '--runs <n>',
      'the seeds for each point, at least 2 if they matter (default: 2)',
      wholeNumber(1),
    );
  addStudyOptions(command).action((model: string, options: SensitivityFlags) => {
    const { metric, samples, method, runs, json, out } = options;
    return runStudy(
      options,
      (settings, signal) =>
        runSensitivity(
          model,
          { ...settings, signal, ranges: {}, metric, samples, method, runs },
          rangesFrom(options),
        ),
      (found) => {
        if (json) for (const row of found) process.stdout.write(`${toJson(row)}\n`);
        else printTable(ranking(found));
        console.log(`Report: ${join(out, 'report.html')}`);
      },
    );
  });
}
