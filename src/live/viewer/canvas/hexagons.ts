/** Where the cells of a hexagonal grid are drawn. */
import type { Vector } from '../../../base/vec.js';
import { inset, ROW_PITCH } from '../../../world/space/hexagons.js';
import type { ViewBox } from './camera.js';

/** From a hexagon's centre to its top. */
const TIP = 1 / Math.sqrt(3);
/** About how many pixels span a picture of the cells. */
const PIXELS = 700;

export const centreOf = ({ x, y }: Vector): Vector => ({
  x: x + inset(Math.round(y)),
  y: y * ROW_PITCH,
});

export const hexagonBox = (
  [x, y]: readonly number[],
  [columns, rows]: readonly number[],
): ViewBox => ({
  min: [x - 0.5, y * ROW_PITCH - TIP, 0],
  max: [x + columns, (y + rows - 1) * ROW_PITCH + TIP, 0],
});

/** A picture that fills the grid's box: for each pixel, the number of its cell, or −1. */
export interface CellRaster {
  readonly width: number;
  readonly height: number;
  readonly cells: Int32Array;
}

export function cellRasterOf(origin: readonly number[], size: readonly number[]): CellRaster {
  const { min, max } = hexagonBox(origin, size);
  const density = Math.max(2, PIXELS / Math.max(...size));
  const [width, height] = [0, 1].map((axis) => Math.round((max[axis] - min[axis]) * density));
  const cells = new Int32Array(width * height).map((_, pixel) => {
    const x = min[0] + (((pixel % width) + 0.5) / width) * (max[0] - min[0]);
    const y = min[1] + ((Math.floor(pixel / width) + 0.5) / height) * (max[1] - min[1]);
    const columnIn = (row: number): number => Math.round(x - inset(row));
    const miss = (row: number): number =>
      (columnIn(row) + inset(row) - x) ** 2 + (row * ROW_PITCH - y) ** 2;
    const below = Math.floor(y / ROW_PITCH);
    const nearest = miss(below) <= miss(below + 1) ? below : below + 1;
    const column = columnIn(nearest) - origin[0];
    const row = nearest - origin[1];
    return column >= 0 && column < size[0] && row >= 0 && row < size[1]
      ? row * size[0] + column
      : -1;
  });
  return { width, height, cells };
}

/** The outline of each cell. */
export const hexagonsOf = (origin: readonly number[], size: readonly number[]): Vector[][] =>
  Array.from({ length: size[0] * size[1] }, (_, cell) => {
    const { x, y } = centreOf({
      x: origin[0] + (cell % size[0]),
      y: origin[1] + Math.floor(cell / size[0]),
    });
    return [0, 1, 2, 3, 4, 5].map((corner) => ({
      x: x + TIP * Math.sin((corner * Math.PI) / 3),
      y: y + TIP * Math.cos((corner * Math.PI) / 3),
    }));
  });
