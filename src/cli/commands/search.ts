import { join } from 'node:path';
import type { Command } from 'commander';
import { toJson } from '../../base/files/to-json.js';
import type { SearchOptions } from '../../experiments/studies/search/options.js';
import { FILES, mixTable, verdict } from '../../experiments/studies/search/report.js';
import { runSearch } from '../../experiments/studies/search/search.js';
import {
  addModelOptions,
  commaList,
  MODEL_HELP,
  paramsFrom,
  positiveNumber,
  wholeNumber,
} from '../options.js';
import { addStudyOptions, printTable, runStudy, type StudyFlags } from '../study.js';

type Own =
  | 'team'
  | 'score'
  | 'minimise'
  | 'rival'
  | 'weights'
  | 'rounds'
  | 'candidates'
  | 'runs'
  | 'tolerance';
type SearchFlags = StudyFlags & Pick<SearchOptions, Own>;

export function define(command: Command): void {
  addModelOptions(command.argument('<model>', MODEL_HELP))
    .optionsGroup('Search:')
    .requiredOption('--team <name>', 'the team to find strategies for (required)')
    .requiredOption('--score <metric>', 'the metric that says how well it did (required)')
    .option('--minimise', 'seek a low score')
    .option('--rival <name>', "the team that searches against it (default: the model's other team)")
    .option('--no-rival', 'find a best reply to the rest of the model, as it is written')
    .option(
      '--weights <states>',
      'the states whose weights may change, or none (default: those weighed now)',
      (text) => (text === 'none' ? [] : commaList(text)),
    )
    .option('--rounds <n>', 'the most rounds of best replies (default: 10)', wholeNumber(0))
    .option(
      '--candidates <n>',
      'the strategies to try for each reply (default: 80)',
      wholeNumber(4),
    )
    .option(
      '--runs <n>',
      'the runs for each cell of the payoff table (default: 32)',
      wholeNumber(1),
    )
    .option(
      '--tolerance <gain>',
      "the gain that is not worth another round (default: 2% of the payoffs' range)",
      positiveNumber,
    );
  addStudyOptions(command).action((model: string, options: SearchFlags) => {
    const { team, score, minimise, rival, weights, rounds, candidates, runs, tolerance } = options;
    const own = { team, score, minimise, rival, weights, rounds, candidates, runs, tolerance };
    const { json, out, set } = options;
    return runStudy(
      options,
      (settings, signal) =>
        runSearch(model, { ...settings, ...own, signal }, (found) => ({
          params: paramsFrom(found, set),
        })),
      (found) => {
        const { rounds: history, ...result } = found;
        if (json)
          for (const line of [...history, result]) process.stdout.write(`${toJson(line)}\n`);
        else printTable(mixTable(found.playbook));
        console.log(`\n${verdict(found, score).join('\n')}`);
        console.log(`Play it with: --set team.${team}=${join(out, FILES.playbook)}`);
        console.log(`Report: ${join(out, FILES.page)}`);
      },
    );
  });
}
