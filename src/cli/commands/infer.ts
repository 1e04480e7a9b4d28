import { existsSync, mkdirSync } from 'node:fs';
import { basename, dirname } from 'node:path';
import { Readable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { InvalidArgumentError, Option, type Command } from 'commander';
import { fail } from '../../base/errors.js';
import { inFile } from '../../base/files/file-error.js';
import { writeAtomically } from '../../node/files.js';
import { readLibrary } from '../../node/tracks/read-library.js';
import { summary } from '../../node/tracks/summary.js';
import { discover } from '../../strategy/inference/estimation/discover.js';
import { crossValidate } from '../../strategy/inference/learned/cross-validate.js';
import type { AnyMatcher, Matcher, MatcherState } from '../../strategy/inference/matcher.js';
import { bayesFilter } from '../../strategy/inference/matchers/bayes-filter.js';
import { saveMatcher } from '../../strategy/inference/saved/saved-matcher.js';
import { TRACK_FILE } from '../../strategy/tracks/formats/index.js';
import { groupsOf, groupText, learnFrom, type LearningOptions } from '../infer/learning.js';
import { addReadingOptions, replayOf, tracksIn } from '../infer/reading.js';
import { validationPage, validationText } from '../infer/validation.js';
import { jsonOption, numbersIn, positiveNumber, repeated, wholeNumber } from '../options.js';

interface InferFlags extends LearningOptions {
  json?: boolean;
  learn?: boolean;
  evaluate?: boolean;
  group?: boolean;
  discover?: string;
  matcher?: 'filter' | 'graph';
  at?: number[];
  evidence?: boolean;
  folds?: number;
  fold?: string;
  out?: string;
}

const JOBS = ['learn', 'evaluate', 'group', 'discover'] as const;
/** The options that only some jobs take. */
const TAKEN_BY = {
  beliefs: ['matcher', 'at', 'evidence'],
  learn: ['out', 'tables', 'places', 'cell', 'sectors', 'groups', 'name'],
  evaluate: ['out', 'at', 'folds', 'fold'],
  group: ['groups', 'name'],
  discover: ['out', 'matcher'],
};

export function define(command: Command): void {
  const usages = [
    'LIBRARY TRACKS',
    '--learn TRACKS --out LIBRARY',
    '--evaluate TRACKS',
    '--group TRACKS',
  ];
  command
    .usage(usages.map((usage) => `${usage} [options]`).join('\n       pincer infer '))
    .argument(
      '[library]',
      'what --learn wrote, or your own policies and strategies: a .json, .ts or .js file',
    )
    .argument(
      '[tracks]',
      'sightings: a table or JSON with tick and agent, and x and y, state or event',
    )
    .addOption(jsonOption())
    .option('--out <file>', 'a new file for the library, or for the page of --evaluate')
    .optionsGroup('Beliefs:')
    .option('--at <ticks>', 'the ticks to give beliefs at, such as 10,50 (default: all)', tickList)
    .option('--evidence', 'say what moved each belief most')
    .addOption(
      new Option(
        '--matcher <name>',
        'the method for tables: filter or graph (default: filter)',
      ).choices(['filter', 'graph']),
    )
    .option('--discover <name>', "a name under which to add the team's last strategy to the tables")
    .optionsGroup('Learning:')
    .option('--learn', 'make a library from labelled tracks, or from their groups')
    .option(
      '--tables',
      'learn tables of moves between states, even if another method would do better',
    )
    .option('--places <file>', 'the places that are the states of tables: {"NAME": [x, y], …}')
    .option(
      '--cell <side>',
      'the side of the squares that are the states of tables',
      positiveNumber,
    )
    .option(
      '--sectors <n>',
      'the number of headings that are the states of tables',
      wholeNumber(2, 360),
    )
    .optionsGroup('Evaluating:')
    .option('--evaluate', 'cross-validate what --learn would make')
    .option(
      '--folds <n>',
      'the number of folds (default: the "fold" column, or 5)',
      wholeNumber(2, 100),
    )
    .option('--fold <name>', 'the only fold to test on')
    .optionsGroup('Grouping:')
    .option('--group', 'group unlabelled matches into candidate strategies')
    .option('--groups <n>', 'the number of groups (default: what fits best)', wholeNumber(2, 200))
    .option('--name <group=name>', 'a name for a group; may repeat', repeated);
  addReadingOptions(command).action(
    async (first: string | undefined, second: string | undefined, options: InferFlags) => {
      const job = jobOf(options);
      const { out, json } = options;
      if (out && existsSync(out)) fail(`${out} exists. Give --out a new name, or remove the file.`);
      const needsLibrary = job === 'beliefs' || job === 'discover';
      if (first === undefined || needsLibrary === (second === undefined))
        fail(`Use one of: ${usages.map((usage) => `pincer infer ${usage}`).join('; ')}`);
      if (second !== undefined) await infer(first, second, options);
      else if (job === 'learn') write(learnFrom(first, options), options);
      else if (job === 'evaluate') evaluate(first, options);
      else
        for (const group of groupsOf(
          first,
          tracksIn(first, options, { reads: 'evidence' }),
          options,
        ))
          console.log(json ? JSON.stringify(group) : groupText(group));
    },
  );
}

function jobOf(options: InferFlags): keyof typeof TAKEN_BY {
  const [job = 'beliefs' as const, other] = JOBS.filter((name) => options[name]);
  if (other) fail(`--${job} and --${other} are two jobs. Do one at a time.`);
  for (const option of Object.values(TAKEN_BY).flat())
    if (option in options && !TAKEN_BY[job].includes(option)) {
      const takers = Object.entries(TAKEN_BY).filter(([, taken]) => taken.includes(option));
      const names = takers.map(([name]) => (name === 'beliefs' ? 'LIBRARY TRACKS' : `--${name}`));
      fail(
        `--${option} goes with ${names.join(' or ')}. Leave it out.${option === 'out' ? ' To keep the output, use > FILE.' : ''}`,
      );
    }
  return job;
}

function tickList(text: string, earlier: number[] = []): number[] {
  const ticks = numbersIn(text);
  if (ticks.every(Number.isFinite))
    return [...new Set([...earlier, ...ticks])].sort((a, b) => a - b);
  throw new InvalidArgumentError('Give ticks with commas between, such as 10,50.');
}

async function infer(libraryPath: string, path: string, options: InferFlags): Promise<void> {
  if (TRACK_FILE.test(libraryPath))
    fail(`${libraryPath} holds tracks. Name the library first: pincer infer LIBRARY TRACKS`);
  const { replay, tracks } = replayOf(await readLibrary(libraryPath), libraryPath, path, options);

  function* lines(): Generator<string> {
    let text = '';
    for (const track of tracks)
      for (const moment of replay.states(track, options.at)) {
        text += `${JSON.stringify(replay.belief(track, moment, options.evidence))}\n`;
        if (text.length < 65536) continue;
        yield text;
        text = '';
      }
    yield text;
  }

  if (options.discover) {
    if (tracks.length > 1)
      fail(`${path} holds ${tracks.length} teams or matches. Choose one with --team and --match.`);
    let last = replay.matcher.initial;
    for (const { state } of replay.states(tracks[0])) last = state;
    write(
      bayesFilter(discover(replay.matcher as Matcher, last as MatcherState, options.discover)),
      options,
    );
  } else if (options.json) await pipeline(Readable.from(lines()), process.stdout, { end: false });
  else
    for (const track of tracks)
      console.log(await summary(replay, track, options.at, options.evidence));
}

function evaluate(path: string, options: InferFlags): void {
  const { at: ticks, folds, fold, out, json } = options;
  if (out && !/\.html?$/i.test(out))
    fail(`--evaluate writes a page. End the name ${out} with .html.`);
  const rows = tracksIn(path, options, { reads: 'evidence' }).flat();
  const onFold = (done: number, total: number): void => {
    if (process.stderr.isTTY) console.error(`Learning fold ${done + 1} of ${total}…`);
  };
  const validation = inFile(path, () => crossValidate(rows, { at: ticks, folds, fold, onFold }));
  console.log(json ? JSON.stringify(validation) : validationText(validation));
  if (out) writeNew(out, validationPage(validation, basename(path)).text);
  else if (!json) console.error('For a page with plots, add --out FILE.html.');
}

function write(matcher: AnyMatcher, { out, json }: InferFlags): void {
  const text = saveMatcher(matcher);
  if (out) writeNew(out, text);
  else console.log(json ? JSON.stringify(JSON.parse(text)) : text);
}

function writeNew(file: string, text: string): void {
  mkdirSync(dirname(file), { recursive: true });
  writeAtomically(file, [text, '\n']);
}
