import { fail, show } from '../../../../base/errors.js';
import type { TrackRow } from '../../sighting.js';

/** The rows that a user gave to `caller`, as a list. A place in another form would go unread, and is refused. */
export function givenRows<Row extends TrackRow>(rows: Iterable<Row>, caller: string): Row[] {
  if (typeof rows !== 'object' || rows === null || !(Symbol.iterator in rows))
    fail(
      `${caller} takes a list of rows, such as { match, tick, agent, position }, not ${show(rows)}.`,
    );
  const given = [...rows];
  for (const [i, row] of given.entries()) {
    if (typeof row !== 'object' || row === null || Array.isArray(row) || 'sightings' in row)
      fail(`${caller}: row ${i} must be one sighting with its tick, not ${show(row)}.`);
    const { position } = row;
    if (position && (typeof position.x !== 'number' || typeof (position.y ?? 0) !== 'number'))
      fail(`${caller}: the position of row ${i} must be { x, y }, with a number for each.`);
  }
  if (!given.some(({ position }) => position) && given.some((row) => 'x' in row && 'y' in row))
    fail(`${caller}: the rows have "x" and "y". Give them as position: { x, y }.`);
  return given;
}
