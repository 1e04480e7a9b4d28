/** The formats of track files. To add one, write a `TrackFormat` in this folder, and list it here. */
import { delimited } from './delimited.js';
import { json } from './json.js';
import type { TrackFormat } from './track-format.js';

/** A file is read by the first that matches it. The last matches anything. */
const FORMATS: readonly TrackFormat[] = [json, delimited];

/** The format of a file's text. */
export const formatOf = (text: string): TrackFormat =>
  FORMATS.find((format) => format.matches(text)) as TrackFormat;
