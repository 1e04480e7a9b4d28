import { fail, show } from '../../base/errors.js';
import type { DataFile } from '../file.js';
import { readTileset, type TiledMap, type TiledTile } from './tiled-file.js';
import { partOf, type TiledPart } from './tiled-meanings.js';

/** A map's tiles, by their global ids. */
export class Tilesets {
  readonly #tiles = new Map<number, TiledTile>();
  readonly #alignments: [first: number, alignment: string | undefined][] = [];

  /** `files` are those that the map keeps apart. With `false`, it does without them. */
  constructor({ tilesets }: TiledMap, files: readonly DataFile[] | false) {
    for (const entry of tilesets) {
      const { firstgid, source } = entry;
      const { tiles = [], objectalignment } =
        source && files ? readTileset(fileFor(source, files)) : entry;
      for (const tile of tiles) this.#tiles.set(firstgid + tile.id, tile);
      this.#alignments.unshift([firstgid, objectalignment]);
    }
  }

  partOf(gid: number): TiledPart {
    const tile = this.#tiles.get(gid);
    return partOf(tile ?? {}, String(gid), tile?.type);
  }

  /** Which point of a tile object its place gives, if its tileset says. */
  alignmentOf(gid: number): string | undefined {
    const [, alignment] = this.#alignments.find(([first]) => first <= gid) ?? [];
    return alignment === 'unspecified' ? undefined : alignment;
  }
}

/** A tileset that was exported as JSON keeps its name but for the ending. */
const stemOf = (path: string): string => path.replace(/^.*[/\\]|\.[^.]*$/g, '');

const fileFor = (source: string, files: readonly DataFile[]): DataFile =>
  files.find(({ name }) => stemOf(name) === stemOf(source)) ??
  fail(
    `Its tileset ${show(source)} is in a file of its own, and may say which tiles are walls. Embed it, ` +
      'or give it as JSON in { tilesets: [file] }, or do without it by { tilesets: false }.',
  );
