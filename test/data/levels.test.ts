import { deflateSync, gzipSync } from 'node:zlib';
import { encode } from 'fast-png';
import { grid, level } from 'pincer';
import { movingAi, png, tiled } from 'pincer/data';
import { describe, expect, test } from 'vitest';

const at = (x, y) => ({ x, y });

/** A level's cells as rows of text: # for what is solid, and otherwise the cost. */
function drawn(terrain) {
  const [width, height] = terrain.size;
  const placed = grid({ size: terrain.size, terrain }).terrain;
  const cell = (place) => (placed.contains(place) ? '#' : placed.costAt(place));
  return Array.from({ length: height }, (_, row) =>
    Array.from({ length: width }, (_, x) => cell(at(x, height - 1 - row))).join(''),
  );
}

test('in a picture, what is dark is wall, unless a legend says otherwise', () => {
  const data = Uint8Array.of(0, 255, 100, 255, 200, 0);
  const picture = png(encode({ width: 3, height: 2, channels: 1, data }), { range: [0, 255] });
  expect(drawn(level(png(encode({ width: 3, height: 2, channels: 1, data }))))).toEqual([
    '#1#',
    '11#',
  ]);
  const legend = (value) => (value === 0 ? 'wall' : Math.round(value / 100));
  expect(drawn(level(picture, { legend }))).toEqual(['#31', '32#']);
});

describe('a Moving AI map', () => {
  const text = 'type octile\nheight 3\nwidth 4\nmap\n.T..\n.@S.\n...W\n';

  test('has true diagonals, which cut no corners', () => {
    const terrain = movingAi(text);
    expect(drawn(terrain)).toEqual(['1#11', '1#11', '111#']);
    const route = grid({ size: terrain.size, terrain }).route(at(0, 1), at(3, 2));
    expect(route).toEqual([at(0, 0), at(1, 0), at(2, 0), at(2, 1), at(3, 2)]);
  });

  test('may come from Windows, and must be whole', () => {
    expect(drawn(movingAi(`\ufeff${text.replaceAll('\n', ' \r\n')}\r\n`))).toEqual(
      drawn(movingAi(text)),
    );
    expect(() => movingAi(text.slice(0, -5))).toThrow(/is 4 × 3, but has 2 rows/);
  });
});

describe('a Tiled map', () => {
  const ids = [1, 1, 0x80000001, 0, 0, 0];
  const tiles = (name, data, more = {}) => ({
    type: 'tilelayer',
    name,
    width: 3,
    height: 2,
    data,
    ...more,
  });
  const things = (name, objects) => ({ type: 'objectgroup', name, objects });
  const mapOf = (layers, more = {}) =>
    JSON.stringify({
      orientation: 'orthogonal',
      width: 3,
      height: 2,
      tilewidth: 16,
      tileheight: 16,
      tilesets: [{ firstgid: 1 }],
      layers,
      ...more,
    });
  const bytes = Buffer.from(Uint32Array.from(ids).buffer);
  const packed = (compression, pack) =>
    tiles('Walls', pack(bytes).toString('base64'), { compression });

  test.each([
    ['numbers', tiles('Walls', ids)],
    ['base64', packed('', (plain) => plain)],
    ['zlib', packed('zlib', deflateSync)],
    ['gzip', packed('gzip', gzipSync)],
    [
      'a hidden group',
      { type: 'group', name: 'collision', visible: false, layers: [tiles('a', ids)] },
    ],
    [
      'chunks',
      tiles('Walls', undefined, {
        chunks: [
          { x: -1, y: -5, width: 1, height: 2, data: [1, 0] },
          { x: 0, y: -5, width: 2, height: 2, data: [1, 1, 0, 0] },
        ],
      }),
    ],
    ['a rectangle', things('Walls', [{ id: 1, x: 0, y: 0, width: 48, height: 16 }])],
    [
      'a turned rectangle',
      things('Walls', [{ id: 1, x: 48, y: 0, width: 16, height: 48, rotation: 90 }]),
    ],
    ['a tile object', things('Walls', [{ id: 1, gid: 1, x: 0, y: 16, width: 48, height: 16 }])],
    ['a polyline', things('Walls', [{ id: 1, x: 8, y: 8, polyline: [at(0, 0), at(32, 0)] }])],
    ['an ellipse', things('Walls', [{ id: 1, x: 0, y: 0, width: 48, height: 16, ellipse: true }])],
  ])('gives its walls as %s', (_, layer) =>
    expect(drawn(tiled(mapOf([layer])))).toEqual(['###', '111']),
  );

  const tileset = {
    tiles: [
      { id: 0, properties: [{ name: 'collides', type: 'bool', value: true }] },
      { id: 1, properties: [{ name: 'cost', type: 'float', value: 4 }] },
      { id: 2, type: 'Bridge' },
      { id: 3, objectgroup: { objects: [{ x: 0, y: 0, width: 16, height: 16 }] } },
    ],
  };

  test("takes its tiles' properties, from a file of their own too, and upper layers win", () => {
    const layers = [tiles('Ground', [5, 6, 6, 8, 9, 9]), tiles('Over', [0, 0, 7, 0, 0, 10])];
    const legend = { Bridge: 'floor', 10: 2 };
    const file = { name: 'town.tsj', bytes: Buffer.from(JSON.stringify(tileset)) };
    const apart = mapOf(layers, { tilesets: [{ firstgid: 5, source: '../sets/town.tsx' }] });
    const embedded = mapOf(layers, { tilesets: [{ firstgid: 5, ...tileset }] });
    expect(drawn(tiled(embedded, { legend }))).toEqual(['#41', '#12']);
    expect(drawn(tiled(apart, { legend, tilesets: [file] }))).toEqual(['#41', '#12']);
    expect(() => tiled(apart)).toThrow(/"..\/sets\/town.tsx" is in a file of its own/);
  });

  test('has doors and marks among its objects', () => {
    const open = [{ name: 'open', type: 'string', value: 'true' }];
    const keep = tiled(
      mapOf([
        things('Things', [
          { id: 1, name: 'vault', type: 'door', x: 16, y: 0, width: 16, height: 16 },
          { id: 2, name: '', class: 'Door', x: 38, y: 16, width: 4, height: 16, properties: open },
          { id: 3, name: 'Ann', type: 'guard', x: 4, y: 20, point: true },
        ]),
      ]),
    );
    expect(keep.doors).toMatchObject([
      { name: 'vault', open: false, position: at(1.5, 1.5) },
      { name: 'door 2', open: true, position: at(2.5, 0.5) },
    ]);
    expect([keep.centresOf('guard'), keep.cellsOf('Ann')]).toEqual([[at(0.25, 0.75)], [at(0, 0)]]);
    expect(drawn(keep)).toEqual(['1#1', '111']);
  });

  test.each([
    ['<?xml version="1.0"?>\n<map/>', {}, /It is XML/],
    [mapOf([tiles('Fences', ids)]), {}, /Nothing in it is known to be a wall.*Fences/],
    [mapOf([tiles('Fences', ids)]), { legend: { Fence: 'wall' } }, /Did you mean "Fences"/],
    [mapOf([tiles('Walls', [1])]), {}, /layer "Walls": It should have 6 tiles, and has 1/],
    [mapOf([packed('zstd', (plain) => plain)]), {}, /compressed with zstd/],
    [mapOf([packed('zlib', () => deflateSync(Buffer.alloc(1e6)))]), {}, /layer "Walls"/],
    [mapOf([], { orientation: 'hexagonal' }), {}, /It is hexagonal/],
    [mapOf([], { width: 1e6, height: 1e6 }), {}, /the limits are/],
    [mapOf([], { tilewidth: undefined }), {}, /"tilewidth" is missing/],
    [
      mapOf([things('Walls', [{ id: 4, x: 0, y: 0, template: 'a.tx' }])]),
      {},
      /object 4.*Detach templates/,
    ],
  ])('is refused with its cause: %#', (text, options, message) =>
    expect(() => tiled(text, options)).toThrow(message),
  );
});

test('Tiled objects that are each called "Door" are separate doors', () => {
  const objects = [1, 3].map((id) => ({
    id,
    name: 'Door',
    x: 16 * id,
    y: 0,
    width: 16,
    height: 16,
  }));
  const extent = { width: 5, height: 1, tilewidth: 16, tileheight: 16 };
  const { doors } = tiled({
    orientation: 'orthogonal',
    ...extent,
    tilesets: [],
    layers: [{ objects }],
  });
  expect(doors.map(({ name }) => name)).toEqual(['door 1', 'door 3']);
});
