/** `pincer infer --learn` and `--group`. */
import { checkKeys, fail } from '../../base/errors.js';
import { inFile } from '../../base/files/file-error.js';
import { readText } from '../../node/read-text.js';
import { MEANINGS } from '../../strategy/tracks/cells/columns.js';
import type { FileRow } from '../../strategy/tracks/file-row.js';
import type { LearnedLibrary } from '../../strategy/inference/learned/learned-library.js';
import { learnedMatcher } from '../../strategy/inference/learned/learned-matcher.js';
import { fieldsRead } from '../../strategy/inference/learned/observation/schema.js';
import type { AnyMatcher } from '../../strategy/inference/matcher.js';
import { inSteps } from '../../node/tracks/steps.js';
import { bayesFilter } from '../../strategy/inference/matchers/bayes-filter.js';
import { learnLibrary } from '../../strategy/inference/estimation/learn-library.js';
import { groupMatches, type MatchGroup } from '../../strategy/inference/learned/group-matches.js';
import { learnMatcher } from '../../strategy/inference/learned/learn-matcher.js';
import { checkMapping, type Library } from '../../strategy/inference/library/library.js';
import { parseJson } from '../../base/files/json.js';
import { teamKey, titleOf } from '../../strategy/inference/sighting.js';
import { assignment } from '../options.js';
import { announcedStep, columnsOf, readsOf, tracksIn, type ReadingOptions } from './reading.js';

/** The flags that say how a library is learned. */
export interface LearningOptions extends ReadingOptions {
  tables?: boolean;
  places?: string;
  cell?: number;
  sectors?: number;
  groups?: number;
  name?: string[];
}

const SHOWN = 8;

/** Whether any row names its strategy or its policy. */
export const isLabelled = (tracks: readonly FileRow[][]): boolean =>
  tracks.some((track) => track.some(({ strategy, policy }) => strategy ?? policy));

/** Learns a matcher from a track file. Tracks with no labels are grouped first. */
export function learnFrom(path: string, options: LearningOptions): AnyMatcher {
  if (options.tables ?? options.places ?? options.cell ?? options.sectors)
    return bayesFilter(learnTables(path, options));
  const columns = new Set<string>();
  let tracks = tracksIn(path, options, { reads: 'evidence', met: columns });
  if (!isLabelled(tracks)) {
    const others = unusedOf(columns);
    const hint = `If one of its other columns holds the labels, add --column strategy=NAME. They are: ${others.join(', ')}.`;
    if (tracks.length === 1 && others.length > 0)
      fail(
        `${path} has no "strategy" labels, and only one match. ${hint} Name the match, agent, x and y in the same way.`,
      );
    const groups = groupsOf(path, tracks, options);
    console.error(
      `${path} has no "strategy" labels, so its matches were grouped.\n${groups.map(groupText).join('\n')}`,
    );
    if (others.length > 0) console.error(hint);
    if (!options.name) console.error(`To name a group, add --name ${groups[0].name}=NAME.`);
    const names = new Map(
      groups.flatMap(({ name, members }) => members.map((one) => [teamKey(one), name])),
    );
    tracks = tracks.map((track) =>
      track.map((row) => ({ ...row, strategy: names.get(teamKey(row)) })),
    );
  } else if (options.groups ?? options.name)
    fail(`${path} has labels. To group its matches anew, add --ignore with the labels' column.`);
  const matcher = inFile(path, () => learnMatcher(tracks.flat()));
  console.error(
    `${outcomeOf(matcher, tracks, columns)} To see how far to trust it, use --evaluate.`,
  );
  const own = columnsOf(options);
  return matcher.name === 'learned' && Object.keys(own).length > 0
    ? learnedMatcher({ ...(matcher.library as LearnedLibrary), columns: own })
    : matcher;
}

/** Those of a file's columns that have no meaning, and are not among `fields`. */
const unusedOf = (columns: Set<string>, fields: readonly string[] = []): string[] =>
  [...columns].filter((column) => ![...MEANINGS, ...fields].includes(column));

/** Says what was learned, from what, and which columns were left out. */
function outcomeOf(
  { name, library }: AnyMatcher,
  tracks: readonly FileRow[][],
  columns: Set<string>,
): string {
  const { strategies, encoding } = library as LearnedLibrary;
  const { length } = Object.keys(strategies);
  const learned = `Learned ${length} ${length === 1 ? 'strategy' : 'strategies'} from ${tracks.length} ${tracks.length === 1 ? 'track' : 'tracks'}`;
  if (name !== 'learned') return `${learned}, by state, as tables of moves.`;
  const { reading } = encoding;
  const unused = unusedOf(columns, reading.fields);
  const left =
    unused.length > 0
      ? ` Left out, as text, a constant or a count: ${unused.join(', ')}. For text to count, add --column event=NAME or --state NAME.`
      : '';
  return `${learned}, by ${[...fieldsRead(reading), ...reading.things].join(', ')}.${left}`;
}

/** The groups of a file's tracks, with the names that the user gave them. */
export function groupsOf(
  path: string,
  tracks: readonly FileRow[][],
  { groups, name = [] }: LearningOptions,
): MatchGroup[] {
  if (tracks.length === 1)
    fail(
      `${path} holds one match, and grouping needs several. Add a "match" column or "strategy" labels, or group its agents with --each.`,
    );
  const found = inFile(path, () => groupMatches(tracks.flat(), { groups }));
  const names = Object.fromEntries(name.map((text) => assignment(text, '--name')));
  checkKeys(
    names,
    found.map((group) => group.name),
    '--name',
  );
  return found.map((group) => ({ ...group, name: names[group.name] || group.name }));
}

/** A group of matches, as lines for the terminal. */
export function groupText({ name, members, traits, separation }: MatchGroup): string {
  const more = members.length > SHOWN ? '; …' : '';
  return [
    `${name}: ${members.length} tracks, separation ${separation.toFixed(2)}`,
    `  most typical: ${members.slice(0, SHOWN).map(titleOf).join('; ')}${more}`,
    ...traits.map((trait) => `  ${trait}`),
  ].join('\n');
}

function learnTables(path: string, options: LearningOptions): Library {
  if (options.groups ?? options.name)
    fail('Tables are learned from labels. Leave out --groups and --name.');
  const { places: file, cell, sectors } = options;
  const text = file === undefined ? undefined : readText(file);
  const places = text === undefined ? undefined : inFile(String(file), () => parseJson(text));
  const mapping = { places: places as Library['places'], cell, sectors };
  inFile(file ?? path, () => checkMapping(mapping));
  const tracks = tracksIn(path, options, { reads: readsOf(mapping) });
  const step = announcedStep(path, tracks);
  return inFile(path, () =>
    learnLibrary(
      tracks.flatMap((track) => inSteps(track, step)),
      mapping,
    ),
  );
}
