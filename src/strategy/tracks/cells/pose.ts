import { show } from '../../../base/errors.js';
import { failOnLine } from '../../../base/files/file-error.js';
import { MISSING } from '../../../base/table/cells.js';
import type { Sighting } from '../../inference/sighting.js';
import type { Meaning } from './columns.js';

/** A row's position and heading, if it has either. */
export function poseOf(
  cells: readonly unknown[],
  column: Record<Meaning, number>,
  valueOf: (cell: unknown, line: number) => unknown,
  line: number,
): Pick<Sighting, 'position' | 'heading'> | undefined {
  const numberOf = (what: Meaning): number | undefined => {
    const value = valueOf(cells[column[what]], line);
    if (value === undefined || typeof value === 'number') return value;
    if (MISSING.has(value as string)) return undefined;
    return failOnLine(line, `${what} must be a number, such as 12.5, not ${show(value)}.`);
  };
  // A file with no y is of places along a line.
  const [x, y, z, heading] = [
    numberOf('x'),
    column.y < 0 ? 0 : numberOf('y'),
    numberOf('z'),
    numberOf('heading'),
  ];
  if (x === undefined && (y === undefined || column.y < 0))
    return heading === undefined ? undefined : { heading };
  if (x === undefined || y === undefined)
    failOnLine(line, 'This line has only one of x and y. Give both.');
  return { position: { x, y, z }, heading };
}
