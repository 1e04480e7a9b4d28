/** How `pincer infer` and `pincer view` read a track file, for learning or for a library. */
import type { Command } from 'commander';
import { checkKeys, fail } from '../../base/errors.js';
import { inFile, formatProblem } from '../../base/files/file-error.js';
import { groups } from '../../base/groups.js';
import { MEANINGS } from '../../strategy/tracks/cells/columns.js';
import type { FileRow } from '../../strategy/tracks/file-row.js';
import { readTracks } from '../../node/tracks/read-tracks.js';
import { TrackPlayer } from '../../node/tracks/replay.js';
import { stepOf } from '../../node/tracks/steps.js';
import { knownTo, type TrackOptions } from '../../strategy/tracks/track-options.js';
import type { LearnedLibrary } from '../../strategy/inference/learned/learned-library.js';
import { learnedMatcher } from '../../strategy/inference/learned/learned-matcher.js';
import { fieldsRead } from '../../strategy/inference/learned/observation/schema.js';
import type { Library } from '../../strategy/inference/library/library.js';
import { bayesFilter } from '../../strategy/inference/matchers/bayes-filter.js';
import { graphMatcher } from '../../strategy/inference/matchers/graph-matcher.js';
import { MoveTracker } from '../../strategy/inference/moves/tracker.js';
import { assignment, repeated } from '../options.js';

/** The flags that say how a track file is read. */
export interface ReadingOptions {
  state?: string;
  column?: string[];
  ignore?: string[];
  neutral?: string[];
  each?: boolean;
  kind?: string;
  team?: string;
  match?: string;
}

export const READING_KEYS = [
  'state',
  'column',
  'ignore',
  'neutral',
  'each',
  'kind',
  'team',
  'match',
] as const;
const POSE = ['position', 'x', 'y', 'z', 'heading'];

/** Adds the options of `ReadingOptions`. */
export function addReadingOptions(command: Command): Command {
  return command
    .optionsGroup('Tracks:')
    .option('--state <column>', 'the column of the tracks that holds the state')
    .option(
      '--column <meaning=name>',
      `the tracks' name for ${MEANINGS.join(', ')}; may repeat`,
      repeated,
    )
    .option('--ignore <column>', 'a column that is no evidence; may repeat', repeated)
    .option(
      '--neutral <name>',
      'an agent, kind or team that is on no side, as a ball is; may repeat',
      repeated,
    )
    .option('--each', 'take each agent as a team of its own')
    .option('--kind <name>', 'the only kind of agent to read')
    .option('--team <name>', 'the only team to read')
    .option('--match <name>', 'the only match to read');
}

/** Which columns of a track file a library needs. */
export function readsOf({
  policies = {},
  stateOf,
  places,
  cell,
  sectors,
}: Partial<Library>): TrackOptions['reads'] {
  if (stateOf ?? Object.values(policies).some((policy) => typeof policy === 'function'))
    return 'all';
  return (places ?? cell ?? sectors) ? 'pose' : 'state';
}

/** Whether agents that would be one team have labels of their own. */
const areLabelledApart = (tracks: readonly FileRow[][]): boolean => {
  const labels = (rows: readonly FileRow[]): number =>
    new Set(rows.flatMap(({ strategy }) => strategy ?? [])).size;
  const lives = tracks.length === 1 ? groups(tracks[0], ({ agent }) => agent) : [];
  return lives.length > 1 && labels(tracks[0]) > 1 && lives.every((life) => labels(life) <= 1);
};

/** The file's names for columns that the flags give, by meaning. */
export function columnsOf({ state, column = [] }: ReadingOptions): Record<string, string> {
  const named = column.map((text) => assignment(text, '--column'));
  if (state) named.push(['state', state]);
  const columns = Object.fromEntries(named);
  checkKeys(columns, MEANINGS, '--column');
  for (const [meaning, name] of named)
    if (columns[meaning] !== name)
      fail(`Both "${name}" and "${columns[meaning]}" are given as the ${meaning}. Keep one.`);
  return columns;
}

/** The tracks in a file, one for each team and match, read as the flags say. */
export function tracksIn(
  path: string,
  options: ReadingOptions,
  { each = areLabelledApart, ...reading }: TrackOptions,
): FileRow[][] {
  const { ignore, neutral, kind, team, match } = options;
  const columns = columnsOf(options);
  const unread =
    reading.reads === 'evidence' ? [] : ['event', ...(reading.reads === 'state' ? POSE : [])];
  for (const meaning of unread)
    if (meaning in columns)
      fail(
        `Nothing reads --column ${meaning}. Map it to states with places, cell or sectors, or leave it out.`,
      );
  if (neutral && reading.reads !== 'evidence')
    fail(
      'Tables read nothing neutral. Leave out --neutral, and choose the team with --kind or --team.',
    );
  const only = { ...(kind && { kind }), ...(team && { team }), ...(match && { match }) };
  const apart = (tracks: readonly FileRow[][]): boolean => {
    const found = !options.each && each(tracks);
    if (found) console.error(`${path}: each agent is taken as a team of its own.`);
    return found || options.each === true;
  };
  return readTracks(path, { ...reading, columns, only, ignore, neutral, each: apart });
}

/** The ticks in a step of a table, of which the user is told if it is not 1. */
export function announcedStep(
  path: string,
  tracks: readonly FileRow[][],
  hasTables = true,
): number {
  const step = stepOf(tracks, hasTables);
  if (step !== 1)
    console.error(
      `${path}: sightings are usually ${step} ticks apart, which is taken as one step.`,
    );
  return step;
}

/** A file's tracks, read as a library needs them, and the means to play them to its matcher. */
export function replayOf(
  library: Library | LearnedLibrary,
  libraryPath: string,
  path: string,
  options: ReadingOptions & { matcher?: string; drawn?: boolean },
): { replay: TrackPlayer; tracks: FileRow[][] } {
  if (library.version === 2) {
    if (options.matcher)
      fail(`${libraryPath} has a matcher of its own. Leave out --matcher, or learn with --tables.`);
    const tracks = evidenceIn(path, options, library);
    return { replay: new TrackPlayer(learnedMatcher(library), path), tracks };
  }
  const matcher = inFile(libraryPath, () =>
    (options.matcher === 'graph' ? graphMatcher : bayesFilter)(library),
  );
  const { chains, open, size } = new MoveTracker(library, 0);
  const needs = readsOf(library);
  const reads = options.drawn && needs === 'state' ? 'pose' : needs;
  const each = (found: readonly FileRow[][]): boolean => size === 1 && haveTeams(found, false);
  const tracks = tracksIn(path, options, {
    reads,
    known: { state: chains.states, closed: !open },
    each,
  });
  for (const track of tracks)
    if (new Set(track.map(({ agent }) => agent)).size > size)
      console.error(
        formatProblem({
          file: path,
          line: track[0].line,
          message:
            `This team has more agents than its ${size} roles. ` +
            'The roles repeat for as many as are seen at once, and past those a newcomer replaces ' +
            'the agent that went unseen longest.',
        }),
      );
  return {
    replay: new TrackPlayer(matcher, path, announcedStep(path, tracks, reads !== 'all')),
    tracks,
  };
}

/** Whether two agents of a track are seen at once or, if `inTurn`, in a file that names no matches. */
const haveTeams = (tracks: readonly FileRow[][], inTurn: boolean): boolean =>
  tracks.some((track) =>
    track.some(
      ({ agent, tick, match }, i) =>
        i > 0 &&
        agent !== track[i - 1].agent &&
        (tick === track[i - 1].tick || (inTurn && match === undefined)),
    ),
  );

function evidenceIn(path: string, options: ReadingOptions, library: LearnedLibrary): FileRow[][] {
  const [{ reading }, known] = [library.encoding, knownTo(library)];
  const each = (found: readonly FileRow[][]): boolean =>
    reading.capacity === 2 && haveTeams(found, true);
  const columns = new Set<string>();
  const tracks = tracksIn(path, options, { reads: 'evidence', known, each, met: columns });
  // Events and further numbers may be rare, so a match can well have none.
  const rare = ['event', ...reading.fields].filter((field) => columns.has(field));
  const has = (test: (row: FileRow) => boolean): boolean =>
    tracks.some((track) => track.some(test));
  const missing = [
    ...fieldsRead(reading).filter(
      (field) => !rare.includes(field) && !has((row) => row[field as keyof FileRow] !== undefined),
    ),
    ...(reading.axes.some(({ name }) => name === 'z') &&
    !has(({ position }) => position?.z !== undefined)
      ? ['z']
      : []),
  ];
  if (missing.length > 0)
    fail(
      `${path} has no ${missing.map((name) => `"${name}"`).join(', ')}, from which the library was learned. ` +
        'Name a column with --column MEANING=NAME, or learn again with --ignore.',
    );
  for (const thing of reading.things)
    if (!has(({ agent, neutral }) => neutral === true && agent === thing))
      fail(
        `${path} has no "${thing}", from which the library was learned. Add its rows, or learn again without them.`,
      );
  // A track starts with what the library reads, and not with an event of which it knows nothing.
  const isRead = (row: FileRow): boolean =>
    row.neutral ?? fieldsRead(reading).some((field) => row[field as keyof FileRow] !== undefined);
  return tracks.map((track) => {
    const start = track.findIndex((row) => !row.neutral && isRead(row));
    return track.filter((row, i) => i >= start || isRead(row));
  });
}
