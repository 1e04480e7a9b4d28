/**
 * The formats of track files. To add one, write a `TrackFormat` beside delimited.ts, which is the
 * shortest, and list it and its extension here. A format is chosen by the text. Extensions only help
 * a command to tell tracks from the other files that it takes.
 */
import { delimited } from './delimited.js';
import { json } from './json.js';
import type { TrackFormat } from './track-format.js';

/** A file is read by the first that matches it. The last matches anything. */
const FORMATS: readonly TrackFormat[] = [json, delimited];

/** The format of a file's text. */
export const formatOf = (text: string): TrackFormat =>
  FORMATS.find((format) => format.matches(text)) as TrackFormat;

/** The name of a file that can only hold tracks. */
export const TRACK_FILE = /\.(csv|tsv|jsonl|ndjson)$/i;

/** The name of a file that may hold tracks, or else a library or a saved run. */
export const POSSIBLE_TRACK_FILE = /\.(txt|json|dat)$/i;
