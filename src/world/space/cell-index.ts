import { grown } from '../../base/grown.js';
import type { NeighbourBuffer } from './neighbour-buffer.js';
import type { Index, Positions } from './spatial-index.js';

interface NumberedCells {
  readonly cells: number;
  cellAt(point: Float64Array): number;
  cellIn(positions: Float64Array, width: number, row: number): number;
  around(point: Float64Array, radius: number): Int32Array;
}

/** A doubly linked list of rows for each cell. Links hold `row + 1`, so that 0 ends a list. */
export class CellIndex implements Index {
  private readonly heads: Int32Array;
  private next = new Int32Array(0);
  private previous = new Int32Array(0);
  private cellOf = new Int32Array(0);
  private highest = 0;

  constructor(
    private readonly positions: Positions,
    private readonly space: NumberedCells,
  ) {
    this.heads = new Int32Array(space.cells);
  }

  rebuild(): void {
    const { positions, heads, cellOf } = this;
    const { rows } = positions;
    if (this.highest > heads.length / 8) heads.fill(0);
    else for (let link = 1; link <= this.highest; link++) heads[cellOf[link]] = 0;
    if (rows.visible >= this.next.length) this.grow();
    this.highest = rows.visible;
    const { seen, width } = positions.column;
    for (let row = 0; row < rows.visible; row++)
      if (rows.isVisible(row)) this.link(row + 1, this.space.cellIn(seen, width, row));
  }

  insert(row: number, point: Float64Array): void {
    if (row + 1 >= this.next.length) this.grow();
    this.highest = row + 1;
    this.link(row + 1, this.space.cellAt(point));
  }

  remove(row: number): void {
    const next = this.next[row + 1];
    const previous = this.previous[row + 1];
    this.previous[next] = previous;
    if (previous) this.next[previous] = next;
    else this.heads[this.cellOf[row + 1]] = next;
  }

  move(row: number, point: Float64Array): void {
    this.remove(row);
    this.link(row + 1, this.space.cellAt(point));
  }

  gather(ball: Float64Array, except: number, results: NeighbourBuffer): void {
    const { space, heads, next } = this;
    const centre = space.cellAt(ball);
    results.reserve(this.highest + 1);
    const { rows } = results;
    // An agent that has moved in a simultaneous stage is still listed in its old cell.
    const own = (except + 1) | 0;
    let size = 0;
    for (let link = heads[centre]; link !== 0; link = next[link])
      if (link !== own) rows[size++] = link - 1;
    if (ball[3] >= 1) {
      const steps = space.around(ball, ball[3]);
      const { length } = steps;
      if (this.positions.exclusive)
        for (let i = 0; i < length; i++) {
          const link = heads[(centre + steps[i]) | 0];
          rows[size] = (link - 1) | 0;
          size = (size + (+(link !== 0) & +(link !== own))) | 0;
        }
      else
        for (let i = 0; i < length; i++)
          for (let link = heads[centre + steps[i]]; link !== 0; link = next[link])
            if (link !== own) rows[size++] = link - 1;
    }
    results.size = size;
    results.measured = false;
  }

  private link(link: number, cell: number): void {
    const head = this.heads[cell];
    this.next[link] = head;
    this.previous[link] = 0;
    this.previous[head] = link;
    this.heads[cell] = link;
    this.cellOf[link] = cell;
  }

  private grow(): void {
    const length = this.positions.rows.capacity + 1;
    this.next = grown(this.next, new Int32Array(length));
    this.previous = grown(this.previous, new Int32Array(length));
    this.cellOf = grown(this.cellOf, new Int32Array(length));
  }
}
