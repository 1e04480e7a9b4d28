import { fail } from '../../base/errors.js';
import type { Random } from '../../base/random.js';
import { CellIndex } from './cell-index.js';
import type { SpaceOptions } from './options.js';
import { Space, type Place, type Terrain } from './space.js';
import type { Index, Positions } from './spatial-index.js';

/** A space of numbered cells: a grid, or a graph whose nodes are its cells. */
export abstract class Discrete extends Space {
  readonly cells: number;
  /** @internal The `CellVerbs` of the query room, which this one cannot import. */
  verbs: object | undefined = undefined;
  /** Is taken from the number that coordinates give, so that the cell at the origin is 0. */
  private readonly first: number;

  protected constructor(size: readonly number[], options: SpaceOptions & { terrain?: Terrain }) {
    super(size, true, options);
    this.cells = size.reduce((cells, extent) => cells * extent);
    this.first = (this.floor * this.height + this.bottom) * this.width + this.left;
  }

  /** @internal What to add to the cell at `point` to reach each other cell within `radius`. */
  abstract around(point: Float64Array, radius: number): Int32Array;

  /** @internal One of the steps that `around` gives, or 0 if there are none. */
  randomStep(point: Float64Array, radius: number, random: Random): number {
    const steps = this.around(point, radius);
    return steps.length > 0 ? steps[random.int(steps.length)] : 0;
  }

  /** @internal Cells are numbered from the origin: along x, then y, then z. */
  cellAt(point: Float64Array): number {
    return ((point[2] * this.height + point[1]) * this.width + point[0] - this.first) | 0;
  }

  /** @internal The cell of one row, in a column of positions with `width` numbers each. */
  cellIn(positions: Float64Array, width: number, row: number): number {
    const at = Math.imul(row, width);
    if (width === 1) return positions[at] | 0;
    const line =
      width > 2 ? positions[at + 2] * this.height + positions[at + 1] : positions[at + 1];
    return (line * this.width + positions[at] - this.first) | 0;
  }

  /** @internal */
  placeOf(cell: number): Place {
    const line = (cell / this.width) | 0;
    const x = this.left + cell - line * this.width;
    if (this.dimensions < 3) return this.placeAt(x, this.bottom + line, 0);
    const level = (line / this.height) | 0;
    return { x, y: this.bottom + line - level * this.height, z: this.floor + level };
  }

  randomPlace(random: Random): Place {
    return this.placeOf(random.int(this.cells));
  }

  createIndex(positions: Positions): Index {
    return new CellIndex(positions, this);
  }
}

/** `space`, if it has cells. `what` names the caller in the error. */
export function cellsOf(space: Space, what: string): Discrete {
  if (space.discrete) return space as Discrete;
  return fail(`${what} needs cells. Give the model a grid() or a graph() as its space.`);
}
