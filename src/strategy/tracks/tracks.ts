/** Track files in code, read as `pincer infer` reads them. */
import { checkKeys, fail, PincerError, show, trueOrFalse } from '../../base/errors.js';
import { checkOptions, nameList, oneName } from '../../base/options.js';
import { isRecord } from '../../base/plain.js';
import { textIn, type Data } from '../../data/file.js';
import type { LearnedLibrary } from '../inference/learned/learned-library.js';
import type { AnyMatcher } from '../inference/matcher.js';
import type { LabelledRow } from '../inference/sighting.js';
import { MEANINGS, type OwnNames } from './cells/columns.js';
import { tracksInText } from './parse-tracks.js';
import { knownTo } from './track-options.js';

/** How `parseTracks()` reads a file. */
export interface ParseTracksOptions {
  /** The file's own names for columns, such as `{ tick: 'Zeit', strategy: 'play' }`. */
  columns?: OwnNames;
  /** Columns that are no evidence. */
  ignore?: readonly string[];
  /** Agents, kinds or teams that are on no side, as a ball is. */
  neutral?: readonly string[];
  /** Takes each agent as a team of its own. Default false. */
  each?: boolean;
  /** A learned matcher that the rows are for. Its names for columns, states, events and neutral things are used. */
  matcher?: AnyMatcher;
}

/**
 * The sightings in a track file, for `learnMatcher`, `crossValidate` or `framesOf`. It takes the
 * file's text or bytes, in any format that `pincer infer` reads.
 *
 * @example learnMatcher(parseTracks(readFileSync('season.csv'), { columns: { strategy: 'play' } }))
 */
export function parseTracks(data: Data, options: ParseTracksOptions = {}): LabelledRow[] {
  checkOptions(options, 'parseTracks()', {
    columns: (columns: unknown, what) => {
      if (!isRecord(columns)) fail(`${what} must be like { tick: 'Zeit' }, not ${show(columns)}.`);
      checkKeys(columns, MEANINGS, what);
      for (const [meaning, name] of Object.entries(columns)) oneName(name, `${what}: ${meaning}`);
    },
    ignore: nameList,
    neutral: nameList,
    each: trueOrFalse,
    matcher: (matcher: AnyMatcher, what) =>
      matcher?.library ?? fail(`${what} must be what loadMatcher() returns, not ${show(matcher)}.`),
  });
  const { matcher, each = false, ...naming } = options;
  const known = matcher?.name === 'learned' ? knownTo(matcher.library as LearnedLibrary) : {};
  const { name, text } = textIn(data, 'The track file');
  try {
    return tracksInText(text, name, {
      ...naming,
      known,
      reads: 'evidence',
      each: () => each,
    }).flat();
  } catch (error) {
    if (error instanceof PincerError) error.message = inTermsOfOptions(error.message);
    throw error;
  }
}

/** The reader's remedies name the command's flags. */
const inTermsOfOptions = (message: string): string =>
  message
    .replace(/--column (\w+)=NAME/g, 'columns: { $1: NAME }')
    .replace('--neutral', '"neutral"');
