import { at, fail, show } from '../../base/errors.js';
import { inFile } from '../../base/files/file-error.js';
import { groups } from '../../base/groups.js';
import { sum } from '../../base/lists.js';
import { checkOptions } from '../../base/options.js';
import type { Vec2 } from '../../base/vec.js';
import { Geometry } from '../../world/terrain/geometry.js';
import {
  LEVEL_OPTIONS,
  levelOf,
  type Level,
  type LevelOptions,
} from '../../world/terrain/levels/level.js';
import {
  checkExtent,
  costOf,
  lay,
  middlesOf,
  type Tile,
  type TileDoor,
  type Tiles,
} from '../../world/terrain/levels/tiles.js';
import { shapeOf, type Shape } from '../../world/terrain/shapes.js';
import type { DataFile } from '../file.js';
import {
  idsIn,
  leavesOf,
  readMap,
  unflipped,
  type Nested,
  type TiledData,
  type TiledMap,
  type TiledObject,
} from './tiled-file.js';
import { DOOR_NAMES, Meanings, partOf, type TiledPart } from './tiled-meanings.js';
import { figureOf, type Figure } from './tiled-objects.js';
import { Tilesets } from './tiled-tilesets.js';

/** The options of a level, and the files that a Tiled map refers to. */
export interface TiledOptions extends LevelOptions {
  /** The tilesets that the map keeps in files of their own, as JSON. With `false`, it does without them. */
  tilesets?: readonly DataFile[] | false;
}

/**
 * Reads a map that the Tiled editor saved as JSON. The `legend` says what its layers, classes, tile
 * ids and objects stand for. Those called `walls`, `collision` or `doors` need no entry.
 *
 * @example
 * const keep = tiled(await dataFile(new URL('keep.tmj', import.meta.url)), { legend: { Mud: 3 } });
 */
export function tiled(data: TiledData, options: TiledOptions = {}): Level {
  const { legend = {}, tilesets = [] } = checkOptions(options, 'tiled()', {
    ...LEVEL_OPTIONS,
    tilesets: (files: DataFile[] | false, what) =>
      files === false ||
      (Array.isArray(files) && files.every((file) => typeof file?.name === 'string')) ||
      fail(`${what} must be a list of files from dataFile(), or false, not ${show(files)}.`),
  });
  const { name, map } = readMap(data);
  return inFile(name, () => {
    if (map.orientation !== 'orthogonal' && map.orientation !== 'isometric')
      fail(`It is ${map.orientation}, and only orthogonal and isometric maps can be read.`);
    const painter = new LayerPainter(map, new Tilesets(map, tilesets), new Meanings(legend));
    return levelOf(painter.paint(), options);
  });
}

/** Lays a map's layers on one another, from the lowest up. */
class LayerPainter {
  readonly #layers: Nested[];
  /** The map's column and row at the level's top left. */
  readonly #left: number;
  readonly #top: number;
  readonly #columns: number;
  readonly #rows: number;
  /** Row by row from the top. */
  readonly #cells: Tile[];
  readonly #shapes: Shape[] = [];
  readonly #doors: TileDoor[] = [];
  /** Each gives the places in one layer that have a mark. */
  readonly #marks: ((mark: string) => Vec2[])[] = [];

  constructor(
    private readonly map: TiledMap,
    private readonly tilesets: Tilesets,
    private readonly meanings: Meanings,
  ) {
    this.#layers = leavesOf(map.layers);
    // An infinite map's own width and height mean nothing.
    const chunks = this.#layers.flatMap(([{ chunks = [] }]) => chunks);
    const areas = chunks.length > 0 ? chunks : [{ ...map, x: 0, y: 0 }];
    this.#left = areas.reduce((least, { x }) => Math.min(least, x), Infinity);
    this.#top = areas.reduce((least, { y }) => Math.min(least, y), Infinity);
    this.#columns = areas.reduce((most, { x, width }) => Math.max(most, x + width - this.#left), 0);
    this.#rows = areas.reduce((most, { y, height }) => Math.max(most, y + height - this.#top), 0);
    checkExtent(this.#columns, this.#rows);
    this.#cells = new Array<Tile>(this.#columns * this.#rows).fill('floor');
  }

  paint(): Tiles {
    for (const nested of this.#layers)
      at(`layer ${show(nested[0].name ?? '')}`, () => {
        const parts = nested.map((layer) => partOf(layer));
        const flat = this.map.orientation === 'orthogonal' ? nested : [];
        const x = sum(flat.map(({ offsetx = 0 }) => offsetx));
        const y = sum(flat.map(({ offsety = 0 }) => offsety));
        const [layer] = nested;
        this.meanings.of(parts);
        if (layer.data ?? layer.chunks) this.#paintTiles(nested, parts, { x, y });
        for (const object of layer.objects ?? [])
          at(`object ${object.id}`, () => this.#paintObject(object, parts, { x, y }));
      });
    this.meanings.check();
    const columns = this.#columns;
    const laid = lay(columns, this.#rows, (column, row) => this.#cells[row * columns + column]);
    const { names } = this.meanings;
    return {
      ...laid,
      doors: joined([...laid.doors, ...this.#doors]),
      shapes: this.#shapes,
      marks: [...names],
      marked: (mark) => (names.has(mark) ? this.#marks.flatMap((find) => find(mark)) : undefined),
    };
  }

  #paintTiles([layer]: Nested, holders: readonly TiledPart[], offset: Vec2): void {
    const { width, height, tilewidth, tileheight } = this.map;
    const [columns, rows] = [this.#columns, this.#rows];
    const left = Math.round(offset.x / tilewidth) - this.#left;
    const top = Math.round(offset.y / tileheight) - this.#top;
    const gids = new Uint32Array(columns * rows);
    const known = new Map<number, { parts: TiledPart[]; tile: Tile | undefined }>();
    for (const chunk of layer.chunks ?? [{ x: 0, y: 0, width, height, data: layer.data ?? [] }])
      idsIn(chunk.data, chunk.width * chunk.height, layer.compression).forEach((gid, i) => {
        const column = left + chunk.x + (i % chunk.width);
        const row = top + chunk.y + Math.floor(i / chunk.width);
        if (gid === 0 || column < 0 || column >= columns || row < 0 || row >= rows) return;
        if (!known.has(gid)) {
          const parts = [this.tilesets.partOf(gid), ...holders];
          known.set(gid, { parts, tile: this.meanings.of(parts) });
        }
        const cell = row * columns + column;
        gids[cell] = gid;
        this.#cells[cell] = known.get(gid)?.tile ?? this.#cells[cell];
      });
    this.#marks.push((mark) =>
      middlesOf({ columns, rows }, (column, row) =>
        hasMark(known.get(gids[row * columns + column])?.parts ?? [], mark),
      ),
    );
  }

  #paintObject(object: TiledObject, holders: readonly TiledPart[], offset: Vec2): void {
    if (object.template)
      fail(
        `It is made from the template ${show(object.template)}. In Tiled's preferences, turn on "Detach templates", and export the map.`,
      );
    const gid = unflipped(object.gid ?? 0);
    const parts = [
      partOf(object, object.type),
      ...(gid ? [this.tilesets.partOf(gid)] : []),
      ...holders,
    ];
    const { orientation, tilewidth, tileheight } = this.map;
    const flat = orientation === 'orthogonal';
    const alignment = this.tilesets.alignmentOf(gid) ?? (flat ? 'bottomleft' : 'bottom');
    // On an isometric map, both of an object's axes count in the height of a tile.
    const figure = figureOf(object, alignment, ({ x, y }) => ({
      x: (x + offset.x) / (flat ? tilewidth : tileheight) - this.#left,
      y: this.#top + this.#rows - (y + offset.y) / tileheight,
    }));
    this.#marks.push((mark) => (hasMark(parts, mark) ? [figure.centre] : []));
    const tile = this.meanings.of(parts);
    if (tile === undefined) return;
    const named =
      typeof tile === 'object' && tile.door === true ? { ...tile, door: doorNameOf(object) } : tile;
    const shapes = figure.shapes.map((shape) => shapeOf(shape, 'its shape'));
    const solid = typeof named === 'object' || costOf(named, 'it') === Infinity;
    if (figure.block || shapes.length === 0 || !solid) this.#fill(figure, shapes, named);
    else if (typeof named !== 'object') this.#shapes.push(...shapes);
    else this.#doors.push({ name: named.door as string, open: !!named.open, cells: [], shapes });
  }

  /** Gives a tile to each cell whose middle a figure covers, or to the cell of a point. */
  #fill({ centre, block }: Figure, shapes: readonly Shape[], tile: Tile): void {
    const area = block || shapes.length === 0 ? undefined : new Geometry(shapes, undefined);
    const [low, high] = block ?? boundsOf(shapes, centre);
    for (let y = Math.max(0, low.y); y < Math.min(high.y, this.#rows); y++)
      for (let x = Math.max(0, low.x); x < Math.min(high.x, this.#columns); x++)
        if (!area || area.contains({ x: x + 0.5, y: y + 0.5 }))
          this.#cells[(this.#rows - 1 - y) * this.#columns + x] = tile;
  }
}

/** Objects that are just called "door" are separate doors, where those that share a real name are one. */
const doorNameOf = ({ name, id }: TiledObject): string =>
  name && !DOOR_NAMES.test(name) ? name : `door ${id}`;

const hasMark = (parts: readonly TiledPart[], mark: string): boolean =>
  parts.some(({ names }) => names.includes(mark));

/** The corners of the block of cells that holds some polygons and a point. */
function boundsOf(shapes: readonly Shape[], point: Vec2): Vec2[] {
  const points = shapes.flatMap((shape) => (shape.type === 'polygon' ? shape.points : []));
  return [Math.min, Math.max].map((pick, beyond) => {
    const end = (axis: 'x' | 'y'): number =>
      Math.floor(points.reduce((best, at) => pick(best, at[axis]), point[axis])) + beyond;
    return { x: end('x'), y: end('y') };
  });
}

/** One door for each name. */
function joined(doors: readonly TileDoor[]): TileDoor[] {
  return groups(doors, ({ name }) => name).map((parts) => {
    const [{ name, open }] = parts;
    if (parts.some((part) => part.open !== open))
      fail(`Door "${name}" begins open in one part and closed in another.`);
    const cells = parts.flatMap((part) => part.cells);
    return { name, open, cells, shapes: parts.flatMap((part) => part.shapes) };
  });
}
