/** A level as plain numbers. Rows count from the bottom, and places are in cells from its corner. */
import { fail, inRange, show, suggest, trueOrFalse } from '../../../base/errors.js';
import { checkOptions } from '../../../base/options.js';
import { isRecord } from '../../../base/plain.js';
import type { Vec2 } from '../../../base/vec.js';
import type { Shape } from '../shapes.js';

/** A door. Without a name, each group of such cells that share sides is a door of its own. */
export interface DoorTile {
  readonly door: string | true;
  /** Whether it begins open. */
  readonly open?: boolean;
  readonly cost?: number;
}

/** What a cell is. A number is floor with that cost, where plain floor costs 1. */
export type Tile = 'wall' | 'floor' | 'door' | number | DoorTile;

export interface Tiles {
  readonly columns: number;
  readonly rows: number;
  /** What each cell costs to enter. A wall's is infinite, and a door's is that of its floor. */
  readonly costs: Float64Array;
  readonly doors: readonly TileDoor[];
  /** The shapes that are no cells. */
  readonly shapes: readonly Shape[];
  /** Where things with a mark are, in the order of reading, or nothing if it knows no such mark. */
  marked(mark: string): readonly Vec2[] | undefined;
  readonly marks: readonly string[];
}

export interface TileDoor {
  readonly name: string;
  readonly open: boolean;
  readonly cells: readonly number[];
  /** Any part of it that is no cell. */
  readonly shapes: readonly Shape[];
}

const MAX_SIDE = 0x4000;
const MAX_TILES = 0x1000000;
const WORDS = ['wall', 'floor', 'door'];

export function checkExtent(columns: number, rows: number): void {
  if (columns * rows === 0) fail('The level has no cells.');
  if (columns > MAX_SIDE || rows > MAX_SIDE || columns * rows > MAX_TILES)
    fail(
      `The level is ${columns} × ${rows}, and the limits are ${MAX_SIDE} cells a side and ${MAX_TILES} in all. Crop it, or scale it down.`,
    );
}

/** The cost of a tile, which is checked. `what` names it in errors. */
export function costOf(tile: Tile, what: string): number {
  if (tile === 'wall' || tile === Infinity) return Infinity;
  if (tile === 'floor' || tile === 'door') return 1;
  if (typeof tile === 'number') return inRange(tile, `The cost of ${what}`, 0.001, 1000);
  if (!isRecord(tile))
    fail(
      `There is no tile ${show(tile)}, which is given for ${what}. ${suggest(typeof tile === 'string' ? tile : '', WORDS)} A number is a cost.`,
    );
  const { door, cost = 1 } = checkOptions(tile, what, {
    door: undefined,
    open: trueOrFalse,
    cost: (cost: number, what) => inRange(cost, what, 0.001, 1000),
  });
  if (door !== true && (typeof door !== 'string' || door === ''))
    fail(`"door" of ${what} must be a name or true, not ${show(door)}. For a cost, give a number.`);
  return cost;
}

/** The costs and doors of a level, from the tile of each cell. It asks row by row, from the top. */
export function lay(
  columns: number,
  rows: number,
  tileAt: (column: number, rowFromTop: number) => Tile,
): Pick<Tiles, 'columns' | 'rows' | 'costs' | 'doors'> {
  checkExtent(columns, rows);
  const costs = new Float64Array(columns * rows);
  const doorTiles = new Map<number, DoorTile>();
  for (let row = 0; row < rows; row++)
    for (let column = 0; column < columns; column++) {
      const tile = tileAt(column, row);
      const cell = (rows - 1 - row) * columns + column;
      if (tile === 'wall' || tile === 'floor') costs[cell] = tile === 'wall' ? Infinity : 1;
      else costs[cell] = costOf(tile, `column ${column + 1} of row ${row + 1}`);
      if (tile === 'door') doorTiles.set(cell, { door: true });
      else if (typeof tile === 'object') doorTiles.set(cell, tile);
    }
  return { columns, rows, costs, doors: doorsOf(doorTiles, columns) };
}

function doorsOf(tiles: Map<number, DoorTile>, columns: number): TileDoor[] {
  const doors = new Map<string, TileDoor & { cells: number[] }>();
  for (const [first, { door, open = false }] of tiles) {
    const cells = [first];
    tiles.delete(first);
    // The list grows as it is read, which floods an unnamed door.
    for (const cell of door === true ? cells : []) {
      const column = cell % columns;
      const sides = [column > 0 ? cell - 1 : -1, column < columns - 1 ? cell + 1 : -1];
      for (const next of [...sides, cell - columns, cell + columns]) {
        const other = tiles.get(next);
        if (other?.door === true && !other.open === !open && tiles.delete(next)) cells.push(next);
      }
    }
    const name = door === true ? `door ${first % columns},${Math.floor(first / columns)}` : door;
    const known = doors.get(name);
    if (!known) doors.set(name, { name, open, cells, shapes: [] });
    else if (known.open === open) known.cells.push(first);
    else fail(`Door "${name}" begins open in one cell and closed in another.`);
  }
  return [...doors.values()];
}

/** The middles of the cells that pass a test, in the order of reading. */
export function middlesOf(
  { columns, rows }: Pick<Tiles, 'columns' | 'rows'>,
  passes: (column: number, rowFromTop: number) => boolean,
): Vec2[] {
  const middles: Vec2[] = [];
  for (let row = 0; row < rows; row++)
    for (let column = 0; column < columns; column++)
      if (passes(column, row)) middles.push({ x: column + 0.5, y: rows - row - 0.5 });
  return middles;
}
