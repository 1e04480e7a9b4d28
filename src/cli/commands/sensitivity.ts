import { join } from 'node:path';
import { Option, type Command } from 'commander';
import { toJson } from '../../base/files/to-json.js';
import { ranking } from '../../experiments/studies/sensitivity/report.js';
import {
  runSensitivity,
  type SensitivityOptions,
} from '../../experiments/studies/sensitivity/sensitivity.js';
import { repeated, wholeNumber } from '../options.js';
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
  command
    .argument('<model>', "an example's name, or a .ts or .js file")
    .addOption(rangeOption('A..B, log(A..B), normal(MEAN,SD) or A,B,C'))
    .requiredOption(
      '--metric <name>',
      "one of the model's, or such as max(M); may repeat",
      repeated,
    )
    .option('--samples <n>', 'base samples (default: 1024, or 32 for morris)', wholeNumber(4))
    .addOption(
      new Option('--method <name>', 'indices, or a quick screening')
        .choices(['sobol', 'morris'])
        .default('sobol'),
    )
    .option(
      '--runs <n>',
      'seeds for each point of a model with noise (default and least: 2)',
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
