/** A table describes one step, so times of other sorts are counted in steps for it. */
import { groups } from '../../base/groups.js';
import { quantile } from '../../base/statistics/quantile.js';
import { MAX_GAP } from '../../strategy/inference/moves/move.js';
import { isRepeat, refuseClash, type FileRow } from '../../strategy/tracks/file-row.js';

/** The ticks in a step: 1, unless they are not whole, or too far apart to be steps. Then, the usual gap. */
export function stepOf(tracks: readonly FileRow[][], hasTables: boolean): number {
  const gaps: number[] = [];
  for (const track of tracks) {
    const latest = new Map<unknown, number>();
    for (const { agent, tick } of track) {
      const gap = tick - (latest.get(agent) ?? tick);
      if (gap > 0) gaps.push(gap);
      latest.set(agent, tick);
    }
  }
  const isWhole = tracks.every((track) => track.every(({ tick }) => Number.isSafeInteger(tick)));
  const far = hasTables && gaps.filter((gap) => gap >= MAX_GAP).length > gaps.length / 2;
  return isWhole && !far ? 1 : +quantile(gaps, 0.5).toPrecision(6) || 1;
}

/**
 * A track's rows, in the same order, with each tick as a whole step. Each of an agent's rows is at
 * least a step after its last, so two in one tick are two moves, in the order of the file.
 */
export function inSteps(track: readonly FileRow[], step: number): FileRow[] {
  const latest = new Map<unknown, { row: FileRow; tick: number }>();
  let followers: Map<FileRow, FileRow> | undefined;
  return track.map((row) => {
    const before = latest.get(row.agent);
    let tick = Math.round(row.tick / step);
    if (before?.row.tick === row.tick && isRepeat(before.row, row)) tick = before.tick;
    else if (before) {
      // The file gives the order of two rows only if none of that agent's stands between them.
      if (
        before.row.tick === row.tick &&
        (followers ??= followersOf(track)).get(before.row) !== row
      )
        refuseClash(before.row, row);
      tick = before.tick + Math.max(1, Math.round((row.tick - before.row.tick) / step));
    }
    latest.set(row.agent, { row, tick });
    return tick === row.tick ? row : { ...row, tick };
  });
}

/** For each row, the same agent's next in the file. */
function followersOf(track: readonly FileRow[]): Map<FileRow, FileRow> {
  const lives = groups(
    track.toSorted((a, b) => a.line - b.line),
    ({ agent }) => agent,
  );
  return new Map(lives.flatMap((life) => life.map((row, i) => [row, life[i + 1]] as const)));
}
