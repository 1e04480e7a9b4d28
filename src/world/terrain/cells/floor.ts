import type { CellGraph } from './cell-graph.js';
import { NO_WAY } from './cell-search.js';

/** The steps of a flat grid, as its graph numbers them: four diagonal, and then these. */
export const [SOUTH, WEST, EAST, NORTH] = [4, 5, 6, 7];
export const ACROSS = [-1, 1, -1, 1, 0, -1, 1, 0];
export const UP = [-1, -1, 1, 1, -1, 0, 0, 1];

/** Flat squares that are walls, or all cost the same. A border of walls saves testing for the edges. */
export class Floor {
  readonly width: number;
  readonly height: number;
  /** The length of a row, with its border. */
  readonly pitch: number;
  /** 1 for each cell that is no wall. */
  readonly open: Uint8Array;
  readonly straight: number;
  readonly diagonal: number;

  constructor({ grid: { width, height }, lengths, cheapest }: CellGraph, costs: Float64Array) {
    const pitch = (this.pitch = width + 2);
    const open = (this.open = new Uint8Array(pitch * (height + 2)));
    this.width = width;
    this.height = height;
    this.straight = Math.round(lengths[SOUTH] * cheapest);
    this.diagonal = Math.round(lengths[0] * cheapest);
    for (let y = 0; y < height; y++)
      for (let x = 0; x < width; x++)
        open[(y + 1) * pitch + x + 1] = costs[y * width + x] < Infinity ? 1 : 0;
  }

  /** Whether a graph is of this kind. */
  static suits({ grid, uniform, geometry, lengths, cheapest }: CellGraph): boolean {
    const flat = grid.neighbourhood === 'moore' && grid.dimensions === 2 && !grid.wrap;
    const [diagonal, straight] = [0, SOUTH].map((i) => Math.round(lengths[i] * cheapest));
    return flat && uniform && !geometry && diagonal > straight && diagonal < 2 * straight;
  }

  /** The place of a grid's cell among those with the border. */
  indexOf(cell: number): number {
    return cell + this.pitch + 1 + 2 * ((cell / this.width) | 0);
  }

  /**
   * The cost from one index to every other, and the first step back. With only two lengths of step,
   * Dijkstra's search needs no heap: the cells reached by each length come in order already.
   */
  spread(source: number): { costs: Float64Array; steps: Uint8Array } {
    const { open, pitch, straight, diagonal } = this;
    const size = open.length;
    const costs = new Float64Array(size).fill(Infinity);
    const steps = new Uint8Array(size).fill(NO_WAY);
    const [near, far] = [new Int32Array(size), new Int32Array(size)];
    const shifts = Int32Array.from(ACROSS, (across, i) => across + UP[i] * pitch);
    costs[(near[0] = source)] = 0;
    for (let nearHead = 0, nearEnd = 1, farHead = 0, farEnd = 0; ;) {
      let at: number;
      if (farHead < farEnd && (nearHead === nearEnd || costs[far[farHead]] < costs[near[nearHead]]))
        at = far[farHead++];
      else if (nearHead < nearEnd) at = near[nearHead++];
      else return { costs, steps };
      for (let step = 0; step <= NORTH; step++) {
        const before = at - shifts[step];
        const cost = costs[at] + (step < SOUTH ? diagonal : straight);
        if (cost > costs[before] || open[before] === 0) continue;
        if (step < SOUTH && (open[at - ACROSS[step]] & open[before + ACROSS[step]]) === 0) continue;
        if (cost < costs[before]) {
          costs[before] = cost;
          if (step < SOUTH) far[farEnd++] = before;
          else near[nearEnd++] = before;
        } else if (step > steps[before]) continue;
        steps[before] = step;
      }
    }
  }

  flowField(goal: number): Uint8Array {
    const { width, height } = this;
    const { steps } = this.spread(this.indexOf(goal));
    const field = new Uint8Array(width * height);
    for (let cell = 0; cell < field.length; cell += width)
      field.set(steps.subarray(this.indexOf(cell), this.indexOf(cell) + width), cell);
    return field;
  }
}
