/** The JSON that the Tiled map editor saves, from its version 1.2 on. */
import { decompressSync } from 'fflate';
import { at, fail, messageOf } from '../../base/errors.js';
import { inFile } from '../../base/files/file-error.js';
import { parseJson } from '../../base/files/json.js';
import { isRecord } from '../../base/plain.js';
import { textIn, type Data } from '../file.js';
import * as z from 'zod/mini';

const text = z.optional(z.string());
const number = z.optional(z.number());
const flag = z.optional(z.boolean());
const count = z.int().check(z.nonnegative());
const points = z.optional(z.array(z.object({ x: z.number(), y: z.number() })));
const data = z.custom<string | unknown[]>(
  (given) => typeof given === 'string' || Array.isArray(given),
);

/** Tiled 1.9 wrote a class as `class`, and the versions before and since as `type`. */
const described = {
  name: text,
  type: text,
  class: text,
  properties: z.optional(z.array(z.object({ name: z.string(), value: z.unknown() }))),
};

const thing = z.object({
  ...described,
  id: number,
  x: z.number(),
  y: z.number(),
  width: number,
  height: number,
  rotation: number,
  gid: number,
  ellipse: flag,
  polygon: points,
  polyline: points,
  template: text,
});

const layer = z.object({
  ...described,
  offsetx: number,
  offsety: number,
  compression: text,
  data: z.optional(data),
  chunks: z.optional(
    z.array(z.object({ x: z.int(), y: z.int(), width: count, height: count, data })),
  ),
  objects: z.optional(z.array(thing)),
  layers: z.optional(z.array(z.unknown())),
});

const tile = z.object({
  ...described,
  id: count,
  objectgroup: z.optional(z.object({ objects: z.optional(z.array(z.unknown())) })),
});

const tileset = z.object({ objectalignment: text, tiles: z.optional(z.array(tile)) });

const map = z.object({
  orientation: z.string(),
  width: count,
  height: count,
  tilewidth: z.number().check(z.positive()),
  tileheight: z.number().check(z.positive()),
  layers: z.array(z.unknown()),
  tilesets: z.array(z.extend(tileset, { firstgid: count, source: text })),
});

/** A map, as far as it is read. */
export type TiledMap = z.infer<typeof map>;
/** A layer of tiles or of objects, or a group of layers. */
export type TiledLayer = z.infer<typeof layer>;
/** A shape, a point or a placed tile. */
export type TiledObject = z.infer<typeof thing>;
/** What a tileset says of one tile. */
export type TiledTile = z.infer<typeof tile>;
/** A tileset, embedded or from its own file. */
export type Tileset = z.infer<typeof tileset>;
/** The names and properties that any part may have. */
export type Described = Pick<TiledObject, keyof typeof described>;

/** A Tiled file, its text, or the object that the text stands for. */
export type TiledData = Data | { readonly layers: readonly unknown[] };

/** A layer with the groups that hold it, the innermost first. */
export type Nested = readonly [TiledLayer, ...TiledLayer[]];

const MAX_NESTING = 64;

/** A checked map, and its name for errors. */
export function readMap(given: TiledData): { name: string; map: TiledMap } {
  if (isRecord(given) && 'layers' in given)
    return { name: 'The map', map: at('The map', () => checked(map, given)) };
  const { name, text } = textIn(given, 'The map');
  return { name, map: inFile(name, () => checked(map, parse(text))) };
}

/** A checked tileset from a file of its own. */
export function readTileset(given: Data): Tileset {
  const { name, text } = textIn(given, 'A tileset');
  return inFile(name, () => checked(tileset, parse(text)));
}

/** The layers that are no groups, from the lowest up. */
export function leavesOf(layers: readonly unknown[], groups: readonly TiledLayer[] = []): Nested[] {
  if (groups.length > MAX_NESTING) fail(`Its groups nest more than ${MAX_NESTING} deep.`);
  return layers.flatMap((given, i) => {
    const own = at(`layer ${i + 1}`, () => checked(layer, given));
    return own.layers ? leavesOf(own.layers, [own, ...groups]) : [[own, ...groups] as Nested];
  });
}

/** A global tile id without its top four bits, which say how the tile is flipped. */
export const unflipped = (gid: number): number => gid & 0x0fffffff;

/** The global ids of a layer's tiles, or a chunk's, row by row from the top. */
export function idsIn(given: string | unknown[], cells: number, compression = ''): Uint32Array {
  const ids = typeof given === 'string' ? decoded(given, cells, compression) : given;
  if (ids.length !== cells) fail(`It should have ${cells} tiles, and has ${ids.length}.`);
  return Uint32Array.from(ids, (id, i) =>
    Number.isInteger(id) ? unflipped(id as number) : fail(`Its tile ${i + 1} is no whole number.`),
  );
}

function decoded(base64: string, cells: number, compression: string): ArrayLike<number> {
  if (!['', 'zlib', 'gzip'].includes(compression))
    fail(`It is compressed with ${compression}. In Map Properties, choose CSV, zlib or gzip.`);
  try {
    const packed = Uint8Array.from(atob(base64), (letter) => letter.charCodeAt(0));
    // With room for only one tile too many, a file cannot unpack into more than its map.
    const bytes = compression
      ? decompressSync(packed, { out: new Uint8Array(4 * cells + 4) })
      : packed;
    const view = new DataView(bytes.buffer, bytes.byteOffset);
    return new Uint32Array(bytes.length >> 2).map((_, i) => view.getUint32(4 * i, true));
  } catch (error) {
    return fail(`Its tiles cannot be unpacked: ${messageOf(error)}.`);
  }
}

function parse(text: string): unknown {
  if (text.trimStart().startsWith('<'))
    fail('It is XML. In Tiled, save or export it as JSON (.tmj for a map, .tsj for a tileset).');
  return parseJson(text);
}

function checked<T>(schema: z.ZodMiniType<T>, given: unknown): T {
  const { data, error } = schema.safeParse(given);
  if (!error) return data;
  const place = error.issues[0].path.join('.');
  return fail(
    `${place ? `Its "${place}" is missing, or` : 'It is'} not as Tiled writes it. Save it as JSON from Tiled 1.2 or later.`,
  );
}
