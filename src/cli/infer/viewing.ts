import { basename } from 'node:path';
import { inFile } from '../../base/files/file-error.js';
import type { ModelWithView } from '../../live/server/index.js';
import { tracksModel } from '../../live/server/tracks.js';
import { readLibrary } from '../../node/tracks/read-library.js';
import { TrackPlayer } from '../../node/tracks/replay.js';
import { learnMatcher } from '../../strategy/inference/learned/learn-matcher.js';
import { isLabelled } from './learning.js';
import { replayOf, tracksIn, type ReadingOptions } from './reading.js';

/** A track file to watch, with the beliefs of a library, or of one that is learned from its labels. */
export async function modelOfTracks(
  path: string,
  libraryPath: string | undefined,
  options: ReadingOptions,
): Promise<ModelWithView> {
  const name = basename(path);
  if (libraryPath !== undefined) {
    const { replay, tracks } = replayOf(await readLibrary(libraryPath), libraryPath, path, {
      ...options,
      drawn: true,
    });
    return tracksModel(tracks, `${name}, as ${basename(libraryPath)} sees it.`, replay);
  }
  const tracks = tracksIn(path, options, { reads: 'evidence' });
  if (!isLabelled(tracks))
    return tracksModel(tracks, `${name}. For beliefs, give a library: pincer view LIBRARY TRACKS`);
  console.error(`Learning from the labels in ${path}…`);
  const replay = new TrackPlayer(
    inFile(path, () => learnMatcher(tracks.flat())),
    path,
  );
  return tracksModel(
    tracks,
    `${name}. The beliefs were learned from these same matches, which flatters them.`,
    replay,
  );
}
