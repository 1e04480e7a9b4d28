import { immutable } from '../../../base/plain.js';
import type { Vec2, Vector } from '../../../base/vec.js';
import type { Space } from '../../space/space.js';
import type { Shape } from '../shapes.js';
import type { Tiles } from './tiles.js';

/** Where a level's cells lie in a space. On a grid each is centred on its whole coordinates. */
export class LevelFrame {
  readonly left: number;
  readonly bottom: number;
  readonly columns: number;
  readonly rows: number;

  constructor(
    { columns, rows }: Tiles,
    readonly cellSize: number,
    readonly origin: readonly [x: number, y: number],
    private readonly space: Space | undefined,
  ) {
    const half = space?.discrete ? 0.5 : 0;
    this.left = origin[0] - half;
    this.bottom = origin[1] - half;
    this.columns = columns;
    this.rows = rows;
  }

  /** The place that is so many cells from the level's lower left corner. */
  readonly place = (x: number, y: number): Vec2 => ({
    x: this.left + x * this.cellSize,
    y: this.bottom + y * this.cellSize,
  });

  /** The middle of the cell in a column and a row. */
  centreOf({ x, y }: Vector): Vec2 {
    return this.place(x + 0.5, y + 0.5);
  }

  /** The column and row of a place. Past an edge that does not wrap, they are those at the edge. */
  columnAndRow({ x, y }: Vector): Vec2 {
    const fit = (offset: number, count: number, axis: number): number => {
      const at = Math.floor(offset / this.cellSize);
      if (this.space?.wraps[axis]) return ((at % count) + count) % count;
      return Math.min(count - 1, Math.max(0, at));
    };
    return { x: fit(x - this.left, this.columns, 0), y: fit(y - this.bottom, this.rows, 1) };
  }

  /** On a grid, the cell at a point. Elsewhere, the point. */
  snapped(point: Vec2): Vec2 {
    return this.space?.discrete ? Object.freeze(this.centreOf(this.columnAndRow(point))) : point;
  }

  cellAt(point: Vector): number {
    const { x, y } = this.columnAndRow(point);
    return y * this.columns + x;
  }

  /** A shape that is given in cells, as it lies in the space. */
  placed(shape: Shape): Shape {
    const at = ({ x, y }: Vec2): Vec2 => this.place(x, y);
    const { cellSize } = this;
    if (shape.type === 'circle')
      return immutable({ ...shape, centre: at(shape.centre), radius: shape.radius * cellSize });
    if (shape.type === 'polygon') return immutable({ ...shape, points: shape.points.map(at) });
    const thickness = shape.thickness * cellSize;
    return immutable({ ...shape, from: at(shape.from), to: at(shape.to), thickness });
  }
}
