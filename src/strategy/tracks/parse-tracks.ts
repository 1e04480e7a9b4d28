/**
 * Reads a file of tracks: a format finds its records, `TrackReader` makes sightings of them, and
 * `arrange` sorts those by team.
 */
import { fail, PincerError } from '../../base/errors.js';
import { inFile } from '../../base/files/file-error.js';
import { arrange } from './arrange.js';
import type { FileRow } from './file-row.js';
import { formatOf } from './formats/index.js';
import type { TrackOptions } from './track-options.js';
import { TrackReader } from './track-reader.js';

/** How a saved library begins. People mix up the two arguments of `pincer infer`. */
const LIBRARY = /^\s*\{\s*"version":\s*\d+,\s*"(strategies|policies)"/;

/** Each team's sightings in each match, in order of tick. A row with nothing in it to read is no sighting. */
export function tracksInText(text: string, path: string, options: TrackOptions): FileRow[][] {
  if (!/\S/.test(text))
    fail(`${path} is empty. Give a header, such as tick,agent,state, and rows.`);
  if (LIBRARY.test(text)) fail(`${path} is a library. Name a file of tracks after it.`);
  const format = formatOf(text);
  const reader = new TrackReader(options);
  const read = (): FileRow[][] => {
    format.read(text, reader);
    return arrange(reader.finish(), reader.labelRows, options);
  };
  return inFile(path, () => (format.countsRecords?.(text) ? inTermsOfRecords(read) : read()));
}

/** Does `work`, and makes its errors speak of records where they would speak of lines. A fault of syntax keeps its line. */
function inTermsOfRecords<T>(work: () => T): T {
  try {
    return work();
  } catch (error) {
    if (!(error instanceof PincerError) || /not valid JSON/.test(error.message)) throw error;
    return fail(error.message.replace(/\bline(s? \d)/g, 'record$1'));
  }
}
