import { fail } from '../../base/errors.js';
import { isTiled } from '../space/square-grid.js';
import type { Place, Space } from '../space/space.js';

const MAX_CELLS = 0x4000000;
const checked = new Float64Array(3);

/** How many cells cover an extent. The slack keeps a rounding error from adding one. */
export const cellsAlong = (extent: number, cellSize: number, slack = 1e-12): number =>
  Math.ceil((extent / cellSize) * (1 - slack));

/** How a layer's cells cover a space. */
export class LayerGeometry {
  readonly columns: number;
  readonly rows: number;
  /** More than 1 only on a 3D grid. Over a continuous 3D space a layer is a flat map. */
  readonly levels: number;
  readonly size: number;

  constructor(
    readonly space: Space,
    readonly cellSize: number,
    /** How many cells a stored layer has. One of version 1 may have a last, empty line that rounding made. */
    stored?: number,
  ) {
    const { width, height } = space;
    const unrounded = Math.ceil(width / cellSize) * Math.ceil(height / cellSize);
    const slack = stored === unrounded ? 0 : undefined;
    this.columns = cellsAlong(width, cellSize, slack);
    this.rows = cellsAlong(height, cellSize, slack);
    this.levels = (space.discrete && space.depth) || 1;
    this.size = this.columns * this.rows * this.levels;
    if (cellSize !== 1 && !isTiled(space))
      fail('On a hexagonal or 3D grid, a layer has the cells of the grid. Leave out cellSize.');
    if (!(this.size <= MAX_CELLS))
      fail(`A layer has at most ${MAX_CELLS} cells. Give the space a size, or raise cellSize.`);
  }

  /** The cell that holds a place, which is checked. */
  cellOf(place: Place): number {
    const cell = this.cellSize === 1 ? this.space.plainCell(place) : -1;
    return cell >= 0 ? cell : this.cellAt(this.space.read(place, checked));
  }

  cellAt(point: Float64Array): number {
    const { cellSize, columns, rows, space } = this;
    const x = point[0] - space.left;
    const y = point[1] - space.bottom;
    const column = (cellSize === 1 ? x : x / cellSize) | 0;
    const row = (cellSize === 1 ? y : y / cellSize) | 0;
    const below = this.levels > 1 ? ((point[2] - space.floor) | 0) * rows : 0;
    return (below + Math.min(row, rows - 1)) * columns + Math.min(column, columns - 1);
  }

  /** A grid's cell, a graph's node, or in continuous space the cell's centre. */
  placeOf(cell: number): Place {
    const { space, columns, rows } = this;
    const line = (cell / columns) | 0;
    const level = (line / rows) | 0;
    return space.placeAt(
      space.left + this.along(cell - line * columns, space.width),
      space.bottom + this.along(line - level * rows, space.height),
      space.floor + level,
    );
  }

  /** The edge may cut a last cell so short that its centre would lie outside. */
  private along(line: number, extent: number): number {
    if (this.space.discrete) return line * this.cellSize;
    const centre = (line + 0.5) * this.cellSize;
    return centre < extent ? centre : (line * this.cellSize + extent) / 2;
  }
}
