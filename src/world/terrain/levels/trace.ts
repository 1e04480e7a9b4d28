/** The outlines of groups of cells. */
import { immutable } from '../../../base/plain.js';
import type { Vec2 } from '../../../base/vec.js';
import type { Polygon } from '../shapes.js';

const ACROSS = [1, 0, -1, 0];
const UP = [0, 1, 0, -1];
/** For each heading, the corner of a cell from which its side with that heading starts. */
const START_X = [0, 1, 1, 0];
const START_Y = [0, 0, 1, 1];

/**
 * A polygon for each group of filled cells that share sides. `filled` has 1 for each of them, and
 * is overwritten. `place` gives the place of a cell's lower left corner.
 */
export function trace(
  filled: Uint8Array,
  columns: number,
  place: (x: number, y: number) => Vec2,
): Polygon[] {
  const rows = filled.length / columns;
  const isFilled = (x: number, y: number): boolean =>
    x >= 0 && x < columns && y >= 0 && y < rows && filled[y * columns + x] > 0;
  const [GROUPED, TRACED] = [2, 4];

  /** Follows sides with the cells on its left, until it is back at the first. */
  function ring(x: number, y: number, heading: number): Vec2[] {
    const corners: Vec2[] = [];
    while ((filled[y * columns + x] & (TRACED << heading)) === 0) {
      filled[y * columns + x] |= TRACED << heading;
      const [before, right] = [heading, (heading + 3) & 3];
      if (!isFilled(x + ACROSS[heading], y + UP[heading])) heading = (heading + 1) & 3;
      else {
        x += ACROSS[heading];
        y += UP[heading];
        if (isFilled(x + ACROSS[right], y + UP[right])) {
          x += ACROSS[right];
          y += UP[right];
          heading = right;
        }
      }
      if (heading !== before) corners.push(place(x + START_X[heading], y + START_Y[heading]));
    }
    return corners;
  }

  const polygons: Polygon[] = [];
  for (let first = 0; first < filled.length; first++) {
    if (filled[first] !== 1) continue;
    // The bottom of a group's first cell is on its outline, so that ring comes before its holes.
    const rings: Vec2[][] = [];
    const pending = [first];
    filled[first] |= GROUPED;
    while (pending.length > 0) {
      const cell = pending.pop() as number;
      const y = (cell / columns) | 0;
      const x = cell - y * columns;
      for (let heading = 0; heading < 4; heading++) {
        const right = (heading + 3) & 3;
        const beside = cell + UP[right] * columns + ACROSS[right];
        if (!isFilled(x + ACROSS[right], y + UP[right])) {
          if ((filled[cell] & (TRACED << heading)) === 0) rings.push(ring(x, y, heading));
        } else if ((filled[beside] & GROUPED) === 0) {
          filled[beside] |= GROUPED;
          pending.push(beside);
        }
      }
    }
    const [points, ...holes] = rings;
    polygons.push(immutable({ type: 'polygon', points, ...(holes.length > 0 && { holes }) }));
  }
  return polygons;
}

/** The same for a few cells of a level, by their numbers. */
export function traceCells(
  cells: readonly number[],
  columns: number,
  place: (x: number, y: number) => Vec2,
): Polygon[] {
  if (cells.length === 0) return [];
  const xs = cells.map((cell) => cell % columns);
  const ys = cells.map((cell) => Math.floor(cell / columns));
  const [left, bottom] = [xs, ys].map((all) => all.reduce((a, b) => Math.min(a, b)));
  const [right, top] = [xs, ys].map((all) => all.reduce((a, b) => Math.max(a, b)));
  const width = right - left + 1;
  const filled = new Uint8Array(width * (top - bottom + 1));
  xs.forEach((x, i) => (filled[(ys[i] - bottom) * width + x - left] = 1));
  return trace(filled, width, (x, y) => place(x + left, y + bottom));
}
