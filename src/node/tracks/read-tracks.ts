import type { FileRow } from '../../strategy/tracks/file-row.js';
import { tracksInText } from '../../strategy/tracks/parse-tracks.js';
import type { TrackOptions } from '../../strategy/tracks/track-options.js';
import { readText } from '../read-text.js';

/** The tracks in the file at `path`. */
export const readTracks = (path: string, options: TrackOptions): FileRow[][] =>
  tracksInText(readText(path), path, options);
