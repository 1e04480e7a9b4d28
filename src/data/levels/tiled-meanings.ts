/** What the layers, tiles and objects of a Tiled map stand for. */
import { fail, show, suggest } from '../../base/errors.js';
import type { Legend } from '../../world/terrain/levels/sources.js';
import { costOf, type Tile } from '../../world/terrain/levels/tiles.js';
import type { Described, TiledTile } from './tiled-file.js';

const WALL_NAMES = /^(walls?|collisions?|obstacles?)$/i;
/** The names that make something a door, with no entry in the legend. */
export const DOOR_NAMES = /^doors?$/i;
const WALL_PROPERTIES = ['wall', 'solid', 'collides', 'collision'];

/** A layer, a tile or an object, with the names by which a legend can call it. */
export interface TiledPart extends Pick<TiledTile, 'properties' | 'objectgroup'> {
  readonly names: readonly string[];
}

/** A layer's `type` is its sort, so only `class` is its class. */
export const partOf = (given: Described, ...names: (string | undefined)[]): TiledPart => ({
  ...given,
  names: [...names, given.name, given.class].filter((name): name is string => !!name),
});

/** Says what each part of a map is, by the legend and then by the map's own names and properties. */
export class Meanings {
  readonly #legend: Map<string, Tile>;
  /** The names of all that it has been asked about. */
  readonly names = new Set<string>();
  #any = false;

  constructor(legend: Legend) {
    this.#legend = new Map(Object.entries(legend));
    for (const [name, tile] of this.#legend) costOf(tile, `${show(name)} in the legend`);
  }

  /**
   * What something is, if anything says. `parts` are it and what holds it, the most particular
   * first. The legend comes before anything that the file says.
   */
  of(parts: readonly TiledPart[]): Tile | undefined {
    const names = parts.flatMap((part) => part.names);
    for (const name of names) this.names.add(name);
    const tile = [...names.map((name) => this.#legend.get(name)), ...parts.map(statedBy)].find(
      (tile) => tile !== undefined,
    );
    this.#any ||= tile !== undefined;
    if (tile !== 'door' && typeof tile !== 'object') return tile;
    const open = parts.map((part) => propertyOf(part, 'open')).find((open) => open !== undefined);
    return { open: open as boolean | undefined, ...(tile === 'door' ? { door: true } : tile) };
  }

  /** Refuses a legend that names what the map lacks, and a map of which nothing was understood. */
  check(): void {
    for (const name of this.#legend.keys())
      if (!this.names.has(name))
        fail(`It has no layer, class, tile or object ${show(name)}. ${suggest(name, this.names)}`);
    if (!this.#any)
      fail(
        'Nothing in it is known to be a wall, a door or a cost. Name those in a legend, as in ' +
          `{ legend: { Fences: "wall" } }. It has: ${[...this.names].slice(0, 30).join(', ')}.`,
      );
  }
}

/** Tiled's default type is text, so many maps say "true" or "3" in words. */
function propertyOf({ properties }: TiledPart, wanted: string): unknown {
  const value = properties?.find(({ name }) => name.toLowerCase() === wanted)?.value;
  if (typeof value !== 'string') return value;
  if (/^(true|false)$/i.test(value)) return value.toLowerCase() === 'true';
  return wanted === 'cost' && Number(value) > 0 ? Number(value) : value;
}

function statedBy(part: TiledPart): Tile | undefined {
  const what = show(part.names[0] ?? 'an object');
  const [door, cost] = [propertyOf(part, 'door'), propertyOf(part, 'cost')];
  const walls = WALL_PROPERTIES.map((name) => propertyOf(part, name));
  if (walls.some((wall) => wall !== undefined && typeof wall !== 'boolean'))
    fail(`The property that makes ${what} a wall must have the type bool.`);
  if (cost !== undefined && typeof cost !== 'number')
    fail(`The property "cost" of ${what} must have the type int or float.`);
  if (door || part.names.some((name) => DOOR_NAMES.test(name)))
    return { door: door && typeof door === 'string' ? door : true, cost };
  if (walls.includes(true)) return 'wall';
  if (cost !== undefined) return cost;
  if (walls.includes(false)) return undefined;
  const collides = (part.objectgroup?.objects?.length ?? 0) > 0;
  return collides || part.names.some((name) => WALL_NAMES.test(name)) ? 'wall' : undefined;
}
