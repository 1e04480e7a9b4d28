import type { Matcher, MatcherState } from '../../strategy/inference/belief.js';
import type { Frame } from '../../strategy/inference/sighting.js';
import { at, fail } from '../../base/errors.js';
import { MAX_GAP } from '../../strategy/inference/chains.js';
import type { FileRow } from './read-tracks.js';

/** The matcher's state after each tick of one team's rows, which are in order of tick. */
export function* replay(
  matcher: Matcher,
  track: readonly FileRow[],
  path: string,
): Generator<MatcherState> {
  let state = matcher.initial;
  for (let start = 0, end = 0; start < track.length; start = end) {
    const { tick, line } = track[start];
    while (end < track.length && track[end].tick === tick) end++;
    const frame: Frame = { tick, sightings: track.slice(start, end) };
    yield (state = at(`${path}: line ${line}`, () => matcher.step(state, frame)));
  }
}

/**
 * Refuses rows that put one agent in two places at once, as when two matches are run together, and
 * rows so far apart that none is evidence.
 */
export function checkTrack(track: readonly FileRow[], path: string, inSteps: boolean): void {
  const latest = new Map<unknown, FileRow>();
  const said = ({ state, position, heading }: FileRow): string =>
    JSON.stringify([state, position, heading]);
  let shortest = Infinity;
  for (const row of track) {
    const before = latest.get(row.agent);
    if (before && before.tick < row.tick) shortest = Math.min(shortest, row.tick - before.tick);
    if (before?.tick === row.tick && said(before) !== said(row))
      fail(
        `${path}: lines ${before.line} and ${row.line} disagree about agent ${row.agent} at tick ` +
          `${row.tick}. Keep one, or tell them apart with a "team" or "match" column.`,
      );
    latest.set(row.agent, row);
  }
  if (inSteps && shortest > MAX_GAP && shortest < Infinity)
    fail(
      `${path}: sightings of an agent are ${shortest} ticks apart or more, and a move spans ${MAX_GAP} at most. ` +
        'Count ticks in steps of the library, not in milliseconds.',
    );
}
