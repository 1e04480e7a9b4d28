import { fail, positive, show, suggest } from '../../../base/errors.js';
import { checkOptions, keyed } from '../../../base/options.js';
import type { Vec2, Vector } from '../../../base/vec.js';
import { placeOf, type Located } from '../../query/places.js';
import { checkPoint } from '../../space/points.js';
import type { Space } from '../../space/space.js';
import { running } from '../../turn/turn.js';
import type { Arrangement, Door } from '../arrangement.js';
import type { TerrainChanges } from '../changes.js';
import { Obstacles } from '../obstacles.js';
import { ROUTE_OPTIONS, type RouteOptions } from '../options.js';
import { middleOf } from '../shapes.js';
import { LevelFrame } from './frame.js';
import { LevelArrangement, type LevelBlueprint } from './level-arrangement.js';
import { rowsIn, tilesOfPicture, tilesOfRows, type Legend, type Picture } from './sources.js';
import { costOf, middlesOf, type Tile, type TileDoor, type Tiles } from './tiles.js';
import { traceCells } from './trace.js';

/** The options of `level()`. */
export interface LevelOptions<L = Legend> extends RouteOptions {
  /** What each character stands for, besides `#` for a wall, `.` or a space for floor, and `+` for a door. */
  legend?: L;
  /** In a continuous space, the side of a cell. The default is 1. */
  cellSize?: number;
  /** Its least x and y, which the space's `origin` must equal. The default is `[0, 0]`. */
  origin?: readonly [x: number, y: number];
}

export const LEVEL_OPTIONS = {
  ...ROUTE_OPTIONS,
  cellSize: positive,
  legend: keyed,
  origin: (origin: readonly number[], what: string): unknown =>
    (Array.isArray(origin) && origin.length === 2 && origin.every(Number.isFinite)) ||
    fail(`${what} must be two numbers, such as [-16, -16], not ${show(origin)}.`),
};

const LEGEND: Legend = { '#': 'wall', '.': 'floor', ' ': 'floor', '+': 'door' };

/**
 * A terrain of square cells: walls, floors with costs, and doors. The first row is the top, where y
 * is greatest. In a bitmap, by default, values below a half are walls.
 *
 * @example
 * const keep = level(['#####', '#.+~#', '#####'], { legend: { '~': 3 } });
 * grid({ size: keep.size, terrain: keep });
 */
export function level(rows: string | readonly string[], options?: LevelOptions): Level;
export function level(
  bitmap: Picture,
  options?: LevelOptions<Legend | ((value: number) => Tile)>,
): Level;
export function level(
  source: string | readonly string[] | Picture,
  options: LevelOptions<Legend | ((value: number) => Tile)> = {},
): Level {
  const { legend } = options ?? {};
  const pictured = typeof (source as Picture | undefined)?.over === 'function';
  const checks = { ...LEVEL_OPTIONS, ...(pictured && typeof legend === 'function' && ANY_LEGEND) };
  checkOptions(options, 'level()', checks);
  if (pictured) return levelOf(tilesOfPicture(source as Picture, legend ?? darkIsWall), options);
  if (typeof source !== 'string' && !Array.isArray(source))
    fail(`level() takes rows of text, such as ['###', '#.#'], or a bitmap, not ${show(source)}.`);
  return levelOf(
    tilesOfRows(rowsIn(source as string | string[]), { ...LEGEND, ...(legend as Legend) }),
    options,
  );
}

const ANY_LEGEND = { legend: undefined };
const darkIsWall = (value: number): Tile => (value < 0.5 ? 'wall' : 'floor');

/** @internal */
export function levelOf(tiles: Tiles, options: LevelOptions<unknown>): Level {
  const { clearance, diagonal = 1, cellSize = 1, origin: [left, bottom] = [0, 0] } = options;
  const spareRoom = clearance === undefined ? 0.45 * cellSize : 0;
  const doorAt = new Map(tiles.doors.flatMap(({ cells }, i) => cells.map((cell) => [cell, i])));
  // Routes are kept, since where cells have costs, a route planned again halfway may differ from the rest of the first.
  const given = {
    tiles,
    doorAt,
    keepsRoutes: true,
    diagonal,
    clearance: clearance ?? 0,
    spareRoom,
  };
  return new Level(
    framed(
      { ...given, identity: { changed: false } },
      new LevelFrame(tiles, cellSize, Object.freeze([left, bottom]), undefined),
    ),
  );
}

/**
 * What `level()` makes: obstacles that are mostly cells.
 *
 * @example if (snapshot.space.terrain instanceof Level) console.log(snapshot.space.terrain.size);
 */
export class Level extends Obstacles {
  /** @internal */
  declare readonly blueprint: LevelBlueprint;

  /** Its width and height, as `grid()` and `continuous()` take them. */
  get size(): readonly [width: number, height: number] {
    const { columns, rows, cellSize } = this.blueprint.frame;
    return [columns * cellSize, rows * cellSize];
  }

  /** Its least x and y. */
  get origin(): readonly [x: number, y: number] {
    return this.blueprint.frame.origin;
  }

  /** The side of a cell. */
  get cellSize(): number {
    return this.blueprint.frame.cellSize;
  }

  override placedIn(space: Space): this {
    const { blueprint, size, origin, cellSize } = this;
    if (space.discrete && cellSize !== 1)
      fail(`On a grid a level's cells are the grid's. Leave out its cellSize of ${cellSize}.`);
    if (size.some((extent, axis) => !(Math.abs(space.size[axis] / extent - 1) < 1e-9)))
      fail(
        `The level is ${size.join(' × ')}, and the space is ${space.size.join(' × ')}. Give the space { size: theLevel.size }.`,
      );
    if (origin.some((least, axis) => least !== space.origin[axis]))
      fail(
        `The level's origin is [${origin.join(', ')}], and the space's is [${space.origin.join(', ')}]. Give both the same { origin }.`,
      );
    const frame = new LevelFrame(blueprint.tiles, cellSize, origin, space);
    return new Level(framed(blueprint, frame), space) as this;
  }

  /** For a grid: the cells that have a mark, such as a character of the legend, in the order of reading. With no mark, all but its walls. */
  cellsOf(mark?: string | number): Vec2[] {
    const [left, bottom] = this.origin;
    return this.#marked(mark).map(({ x, y }) => ({
      x: left + Math.floor(x),
      y: bottom + Math.floor(y),
    }));
  }

  /** For a continuous space: the middles of the cells or objects that have a mark. With no mark, of all but its walls. */
  centresOf(mark?: string | number): Vec2[] {
    const { frame } = this.placed.blueprint;
    return this.#marked(mark).map(({ x, y }) => frame.place(x, y));
  }

  /** What it costs to enter the cell at a place or an agent. That of a wall or a closed door is infinite. */
  costAt(place: Located): number {
    const arrangement = this.arrangement as LevelArrangement;
    const point = checkPoint(placeOf(place) as Vector, 'A cell');
    return arrangement.costOf(arrangement.blueprint.frame.cellAt(point));
  }

  /** Makes the cell at a place a wall, plain floor, or floor with a cost. */
  set(place: Located, tile: 'wall' | 'floor' | number): void {
    if (typeof tile === 'object' || (tile as Tile) === 'door')
      fail('set() makes a wall or a floor. A door is declared with its level.');
    const cost = costOf(tile, 'the cell to set');
    const { frame, tiles, doorAt } = this.placed.blueprint;
    const point = checkPoint(placeOf(place) as Vector, 'The cell to set');
    this.revise('set()', ({ cells }) => {
      this.placed.space?.read(point, new Float64Array(3));
      const { x, y } = frame.columnAndRow(point);
      const cell = y * tiles.columns + x;
      const door = tiles.doors[doorAt.get(cell) ?? -1];
      if (door) fail(`The cell to set is door "${door.name}". Use open() or close().`);
      const row = { ...cells[y], [x]: cost };
      if (cost === tiles.costs[cell]) delete row[x];
      const revised = { ...cells, [y]: row };
      if (Object.keys(row).length === 0) delete revised[y];
      return { cells: revised };
    });
  }

  /** @internal Where its cells lie depends on the space, so in a run the space's copy answers. */
  protected override get placed(): this {
    const inUse = this.space || this.pinned ? undefined : running.turn?.space.terrain;
    return inUse?.identity === this.identity ? (inUse as this) : this;
  }

  /** @internal */
  protected override get cells(): number {
    return this.blueprint.tiles.costs.length;
  }

  /** @internal */
  protected override declared(): unknown[] {
    return [super.declared(), this.blueprint.tiles.costs, this.size, this.origin];
  }

  /** @internal */
  protected override arrange(changes: TerrainChanges, others: readonly Arrangement[]): Arrangement {
    return new LevelArrangement(this.blueprint, this.space, changes, others);
  }

  #marked(mark: string | number | undefined): readonly Vec2[] {
    const { tiles } = this.blueprint;
    const { columns, rows, costs } = tiles;
    if (mark === undefined)
      return middlesOf(tiles, (x, row) => costs[(rows - 1 - row) * columns + x] < Infinity);
    return (
      tiles.marked(String(mark)) ??
      fail(`The level has no mark ${show(mark)}. ${suggest(String(mark), tiles.marks)}`)
    );
  }
}

/** A blueprint whose shapes and doors lie in a frame. */
function framed(
  given: Omit<LevelBlueprint, 'frame' | 'shapes' | 'doors'>,
  frame: LevelFrame,
): LevelBlueprint {
  const { columns } = frame;
  const doorOf = ({ name, open, cells, shapes: others }: TileDoor): Door => {
    const shapes = Object.freeze([
      ...traceCells(cells, columns, frame.place),
      ...others.map((shape) => frame.placed(shape)),
    ]);
    return { name, open, shapes, position: frame.snapped(middleOf(shapes[0])) };
  };
  const shapes = given.tiles.shapes.map((shape) => frame.placed(shape));
  return { ...given, frame, shapes, doors: given.tiles.doors.map(doorOf) };
}
