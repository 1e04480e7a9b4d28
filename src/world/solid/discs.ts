import type { NeighbourBuffer } from '../space/neighbour-buffer.js';
import type { NumberColumn } from '../storage/column.js';
import type { Table } from '../storage/table.js';
import type { Piece } from '../terrain/piece.js';
import type { PendingMoves } from './pending-moves.js';

/** The bodies of one solid kind, by row. */
export interface Discs {
  readonly table: Table;
  /** Their positions. */
  readonly column: NumberColumn;
  readonly velocities: NumberColumn | undefined;
  readonly radii: Float64Array;
  /** The column that they come from, if each agent has its own. */
  readonly sizes: NumberColumn | undefined;
  readonly largest: number;
  readonly moves: PendingMoves;
  /**
   * Those whose centres are in `ball`. The answer lasts until the next question. `usual` is at least
   * the ball's radius, and picks the index, so it should be the same from question to question.
   */
  around(ball: Float64Array, usual: number, except: number): NeighbourBuffer;
  /** The last answer of `around`. */
  readonly found: NeighbourBuffer;
  /** Every wall within `REACH` of a point, and some others. */
  wallsNear(point: Float64Array): readonly Piece[];
}

/** How far from its centre a body may touch something in one stride, in its kind's largest radius. */
export const REACH = 3;

/** The overlap that counts as touching, so that rounding never makes a settled body move. */
export const slack = (radius: number): number => 1e-4 * Math.min(radius, 1);
