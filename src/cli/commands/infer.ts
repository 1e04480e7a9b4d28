import { existsSync, mkdirSync } from 'node:fs';
import { dirname } from 'node:path';
import { Readable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { Option, type Command } from 'commander';
import { readText } from '../../node/read-text.js';
import { writeAtomically } from '../../node/files.js';
import type { Belief, Matcher } from '../../strategy/inference/belief.js';
import { discover } from '../../strategy/inference/discover.js';
import { bayesFilter } from '../../strategy/inference/filter.js';
import { graphMatcher } from '../../strategy/inference/graph-matcher.js';
import { learnLibrary } from '../../strategy/inference/learn.js';
import { checkMapping, type Library } from '../../strategy/inference/library.js';
import { parseJson, saveLibrary } from '../../strategy/inference/saved.js';
import { byTeam, whose } from '../../strategy/inference/sighting.js';
import { Tracker } from '../../strategy/inference/tracker.js';
import { readLibrary } from '../../node/tracks/read-library.js';
import {
  MEANINGS,
  readTracks,
  type FileRow,
  type TrackOptions,
} from '../../node/tracks/read-tracks.js';
import { checkTrack, replay } from '../../node/tracks/replay.js';
import { summary } from '../../node/tracks/summary.js';
import { at, checkKeys, fail } from '../../base/errors.js';
import { assignment, jsonOption, positiveNumber, repeated, wholeNumber } from '../options.js';

interface Options {
  json?: boolean;
  matcher: 'filter' | 'graph';
  state?: string;
  column?: string[];
  kind?: string;
  team?: string;
  match?: string;
  learn?: boolean;
  places?: string;
  cell?: number;
  sectors?: number;
  discover?: string;
  out?: string;
}

const POSE = ['position', 'x', 'y', 'z', 'heading'];

export function define(command: Command): void {
  const forLearning = (flags: string, help: string): Option =>
    new Option(flags, `with --learn: ${help}`);
  command
    .usage('[options] LIBRARY TRACKS\n       pincer infer --learn [options] TRACKS')
    .argument('[library]', 'policies and strategies: a .json, .ts or .js file')
    .argument('[tracks]', 'sightings: CSV or JSON Lines with tick, agent and state')
    .addOption(jsonOption())
    .addOption(
      new Option('--matcher <name>', 'the method').choices(['filter', 'graph']).default('filter'),
    )
    .option('--state <column>', 'the column that holds the state')
    .option(
      '--column <meaning=name>',
      `the file's name for ${MEANINGS.join(', ')}; may repeat`,
      repeated,
    )
    .option('--kind <name>', 'read only this kind of agent')
    .option('--team <name>', 'read only this team')
    .option('--match <name>', 'read only this match')
    .addOption(
      new Option(
        '--learn',
        'print a library, learned from tracks with policy or strategy labels',
      ).conflicts(['discover', 'matcher']),
    )
    .addOption(
      forLearning('--places <file>', 'map positions to the nearest of {"NAME": [x, y], …}'),
    )
    .addOption(forLearning('--cell <side>', 'map positions to squares').argParser(positiveNumber))
    .addOption(
      forLearning('--sectors <n>', 'map headings to sectors').argParser(wholeNumber(2, 360)),
    )
    .option('--discover <name>', "print the library, with the team's last strategy added as <name>")
    .option('--out <file>', 'write the library that --learn or --discover makes to a new file')
    .action(async (first: string | undefined, second: string | undefined, options: Options) => {
      const { learn, out } = options;
      if (out && !learn && !options.discover)
        fail(
          '--out takes the library that --learn or --discover makes. For beliefs, use --json > FILE.',
        );
      if (out && existsSync(out)) fail(`${out} exists. Give --out a new name, or remove the file.`);
      if (learn && first && !second) write(learnFrom(first, options), options);
      else if (!learn && first && second) await infer(first, second, options);
      else fail('Use: pincer infer LIBRARY TRACKS, or: pincer infer --learn TRACKS');
    });
}

async function infer(libraryPath: string, path: string, options: Options): Promise<void> {
  if (options.places ?? options.cell ?? options.sectors)
    fail(
      `--places, --cell and --sectors go with --learn. To infer, put the mapping in ${libraryPath}.`,
    );
  if (/\.(csv|tsv|jsonl)$/i.test(libraryPath))
    fail(`${libraryPath} holds tracks. Name the library first: pincer infer LIBRARY TRACKS`);
  const library = await readLibrary(libraryPath);
  const make = options.matcher === 'graph' ? graphMatcher : bayesFilter;
  const matcher: Matcher = at(libraryPath, () => make(library));
  const { chains, open, size } = new Tracker(library, 0);
  const states = { known: chains.states, open };
  const tracks = tracksIn(path, options, { reads: readsOf(library), states });

  function* beliefs(track: FileRow[]): Generator<Belief> {
    for (const state of replay(matcher, track, path)) yield matcher.belief(state);
  }
  function* lines(): Generator<string> {
    let text = '';
    for (const track of tracks)
      for (const belief of beliefs(track)) {
        text += `${JSON.stringify(Object.assign(belief, whose(track[0])))}\n`;
        if (text.length < 65536) continue;
        yield text;
        text = '';
      }
    yield text;
  }

  if (options.discover) {
    if (tracks.length > 1)
      fail(`${path} holds ${tracks.length} teams or matches. Choose one with --team and --match.`);
    let last = matcher.initial;
    for (const state of replay(matcher, tracks[0], path)) last = state;
    write(discover(matcher, last, options.discover), options);
  } else if (options.json) await pipeline(Readable.from(lines()), process.stdout, { end: false });
  else for (const track of tracks) console.log(await summary(track, beliefs(track)));
  for (const track of tracks)
    if (new Set(track.map(({ agent }) => agent)).size > size)
      console.error(
        `${path}: the team on line ${track[0].line} has more agents than its ${size} roles. ` +
          'Each newcomer replaces the agent that went unseen longest.',
      );
}

function learnFrom(path: string, options: Options): Library {
  const { places: file, cell, sectors } = options;
  const text = file === undefined ? undefined : readText(file);
  const places = text === undefined ? undefined : at(String(file), () => parseJson(text));
  const mapping = { places: places as Library['places'], cell, sectors };
  at(file ?? path, () => checkMapping(mapping));
  const rows = tracksIn(path, options, { reads: readsOf(mapping) }).flat();
  return at(path, () => learnLibrary(rows, mapping));
}

function readsOf({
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

function tracksIn(path: string, options: Options, reading: TrackOptions): FileRow[][] {
  const { state, column = [], kind, team, match } = options;
  const named = column.map((text) => assignment(text, '--column'));
  if (state) named.push(['state', state]);
  const columns = Object.fromEntries(named);
  checkKeys(columns, MEANINGS, '--column');
  for (const [meaning, name] of named) {
    if (columns[meaning] !== name)
      fail(`Both "${name}" and "${columns[meaning]}" are given as the ${meaning}. Keep one.`);
    if (reading.reads === 'state' && POSE.includes(meaning))
      fail(
        `Nothing reads --column ${meaning}. Map it to states with places, cell or sectors, or leave it out.`,
      );
  }
  const only = { ...(kind && { kind }), ...(team && { team }), ...(match && { match }) };
  const tracks = byTeam(readTracks(path, { ...reading, columns, only }));
  for (const track of tracks) checkTrack(track, path, reading.reads !== 'all');
  return tracks;
}

function write(library: Library, { out, json }: Options): void {
  const text = saveLibrary(library);
  if (!out) return console.log(json ? JSON.stringify(JSON.parse(text)) : text);
  mkdirSync(dirname(out), { recursive: true });
  writeAtomically(out, [text, '\n']);
}
