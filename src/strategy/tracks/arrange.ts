/** From a file's rows to each team's track. */
import { failOnLine } from '../../base/files/file-error.js';
import { groupBy, groups } from '../../base/groups.js';
import { lengthOf } from '../inference/learned/numerics/geometry.js';
import { byTeam, teamKey } from '../inference/sighting.js';
import { isRepeat, refuseClash, type FileRow } from './file-row.js';

/** How rows are grouped into tracks. */
export interface RowGrouping {
  /** Whether each agent is a team of its own, given the tracks that there would otherwise be. */
  each?: (tracks: readonly FileRow[][]) => boolean;
}

/** Past this share of rows, two at one tick are not chance: two tracks have been run together. */
const MAX_CLASHES = 0.25;
/** The same holds for a path that sorting by tick makes this much longer, if this few of its rows went back in time. */
const [MAX_DETOUR, MAX_RESTARTS] = [2, 0.2];

/**
 * Sorts rows into each team's track in each match, and refuses tracks that were run together.
 * `labelRows` have a label, but are no sighting of a member.
 */
export function arrange(
  rows: readonly FileRow[],
  labelRows: readonly FileRow[],
  { each }: RowGrouping,
): FileRow[][] {
  const things = rows.filter(({ neutral }) => neutral);
  if (things.length === rows.length)
    failOnLine(
      rows[0].line,
      `No row is of a team's member: this one has no agent, or a neutral one. Name them.`,
    );
  let tracks = byTeam(things.length > 0 ? rows.filter(({ neutral }) => !neutral) : rows);
  const apart = each?.(tracks);
  const labelsByTeam = groupBy(labelRows, teamKey);
  tracks = tracks.flatMap((track) => {
    const own = labelsByTeam.get(teamKey(track[0])) ?? [];
    if (!apart) return [labelled(track, own)];
    const byAgent = groupBy(own, ({ agent }) => agent);
    const lives = groups(track, ({ agent }) => agent);
    return lives.map((life) => alone(labelled(life, byAgent.get(life[0].agent) ?? [])));
  });
  for (const track of tracks) {
    checkClashes(track);
    for (const life of groups(
      track.filter(({ position }) => position),
      ({ agent }) => agent,
    ))
      checkLeaps(life);
  }
  if (things.length === 0) return tracks;
  // What belongs to no team is seen by each in its match, for as long as that team is.
  const teams = new Set(tracks.map(([first]) => teamKey(first)));
  const byMatch = groupBy(things, ({ match }) => match);
  return tracks.map((track) => {
    const [{ match, team, fold, tick: start }] = track;
    const own = (byMatch.get(match) ?? []).filter(
      (thing) => thing.team === team || !teams.has(teamKey(thing)),
    );
    const shared = own.map((thing) => ({
      ...thing,
      team,
      fold,
      strategy: undefined,
      policy: undefined,
    }));
    const during = shared.filter(
      ({ tick }) => team === undefined || (tick >= start && tick <= track[track.length - 1].tick),
    );
    return [...track, ...during].sort((a, b) => a.tick - b.tick);
  });
}

/** Passes the label of each of `labelRows` on to the next sighting, in place, unless that tick has a label already. */
function labelled(track: FileRow[], labelRows: readonly FileRow[]): FileRow[] {
  const ticks = new Set(
    labelRows.length > 0 ? track.flatMap(({ tick, strategy }) => (strategy ? tick : [])) : [],
  );
  let next = 0;
  for (const { tick, strategy } of labelRows.toSorted((a, b) => a.tick - b.tick)) {
    while (track[next]?.tick < tick) next++;
    if (next < track.length && !ticks.has(track[next].tick))
      track[next] = { ...track[next], strategy };
  }
  return track;
}

/** An agent's rows as a match of their own, or in a match as a team of their own. */
function alone(rows: FileRow[]): FileRow[] {
  const [{ match, team, agent }] = rows;
  const name = team === undefined ? agent : `${team}/${agent}`;
  return rows.map((row) =>
    match === undefined ? { ...row, match: name, team: undefined } : { ...row, team: name },
  );
}

function checkClashes(track: readonly FileRow[]): void {
  const latest = new Map<unknown, FileRow>();
  const clashes: [FileRow, FileRow][] = [];
  for (const row of track) {
    const before = latest.get(row.agent);
    if (before?.tick === row.tick && !isRepeat(before, row)) clashes.push([before, row]);
    latest.set(row.agent, row);
  }
  // Events that are logged one after another may well share a tick.
  const odd = clashes.filter(
    ([a, b]) => b.line - a.line > 2 * latest.size || (a.state === b.state && a.event === b.event),
  );
  if (odd.length > Math.max(2, MAX_CLASHES * track.length)) refuseClash(...odd[0]);
}

/** Walkers at odd times who were run together never clash, but their path leaps from one to another. */
function checkLeaps(life: readonly FileRow[]): void {
  if (life.every(({ line }, i) => i === 0 || line >= life[i - 1].line)) return;
  const written = life.toSorted((a, b) => a.line - b.line);
  const restarts = written.filter(({ tick }, i) => tick < written[i - 1]?.tick);
  if (restarts.length > MAX_RESTARTS * life.length) return;
  if (pathLengthOf(life) > MAX_DETOUR * pathLengthOf(written))
    failOnLine(
      restarts[0].line,
      `This line goes back in time, and agent ${life[0].agent} would leap to and fro. ` +
        'Tell its tracks apart with an "agent" or "match" column, as by --column match=NAME, or sort them by tick if they are one.',
    );
}

function pathLengthOf(rows: readonly FileRow[]): number {
  const path = rows.flatMap(({ position }) => position ?? []);
  return path
    .slice(1)
    .reduce((sum, { x, y }, i) => sum + lengthOf([x - path[i].x, y - path[i].y]), 0);
}
