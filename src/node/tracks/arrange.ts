/** From a file's rows to each team's track. */
import { fail } from '../../base/errors.js';
import { groupBy, groups } from '../../base/groups.js';
import { byTeam, teamKey } from '../../strategy/inference/sighting.js';
import type { FileRow } from './read-tracks.js';

export interface Arrangement {
  /** Whether each agent is a team of its own, given the tracks that there would otherwise be. */
  each?: (tracks: readonly FileRow[][]) => boolean;
}

/** Past this share of rows, two at one tick are not chance: two tracks have been run together. */
const MAX_CLASHES = 0.25;

export function arrange(rows: readonly FileRow[], { each }: Arrangement): FileRow[][] {
  const things = rows.filter(({ neutral }) => neutral);
  if (things.length === rows.length)
    fail(
      `No row is of a team's member: line ${rows[0].line} has no agent, or a neutral one. Name them.`,
    );
  let tracks = byTeam(things.length > 0 ? rows.filter(({ neutral }) => !neutral) : rows);
  if (each?.(tracks))
    tracks = tracks.flatMap((track) => groups(track, ({ agent }) => agent).map(alone));
  for (const track of tracks) checkClashes(track);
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

/** An agent's rows as a match of their own, or in a match as a team of their own. */
function alone(rows: FileRow[]): FileRow[] {
  const [{ match, team, agent }] = rows;
  const name = team === undefined ? agent : `${team}/${agent}`;
  return rows.map((row) =>
    match === undefined ? { ...row, match: name, team: undefined } : { ...row, team: name },
  );
}

export const isRepeat = (a: FileRow, b: FileRow): boolean =>
  a.state === b.state &&
  a.event === b.event &&
  a.heading === b.heading &&
  JSON.stringify(a.position) === JSON.stringify(b.position);

export const refuseClash = (first: FileRow, second: FileRow): never =>
  fail(
    `lines ${first.line} and ${second.line} disagree about agent ${second.agent} at tick ${second.tick}. ` +
      'Keep one, or tell them apart with an "agent", "team" or "match" column.',
  );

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
