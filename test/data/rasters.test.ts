import { crc32, deflateSync } from 'node:zlib';
import { continuous, grid, layer } from 'pincer';
import { asciiGrid, geography, png } from 'pincer/data';
import { describe, expect, test } from 'vitest';
import { start } from '../helpers.js';

function filled(bitmap, space = grid({ size: bitmap.size }), cellSize = 1) {
  const ground = layer('ground', { cellSize });
  return start({ space, setup: () => ground.fill(bitmap), stages: [] }).snapshot.get(ground);
}

const HEADER = 'ncols 3\nnrows 2\nxllcorner 1000\nyllcorner -60\ncellsize 30\nNODATA_value -9999\n';
const ASC = `${HEADER}1 2.5 3\n4 5 6\n`;

describe('an ASCII grid', () => {
  test.each([
    ASC,
    ` ${ASC.toUpperCase().replaceAll('\n', ' \r\n\r\n').replaceAll(' ', '\t')}`,
    ASC.replace('2.5', '2,5'),
    ASC.replaceAll(' ', ';').replace('2.5', '2,5'),
    `${HEADER}1 2.5\n3 4\n5 6`,
    '1,2.5,3\n4,5,6',
    '1, 2.5, 3\n4, 5, 6',
  ])('fills a grid with its first row at the top (%#)', (text) => {
    expect(filled(asciiGrid(text)).values).toEqual([4, 5, 6, 1, 2.5, 3]);
  });

  test('lies at its coordinates in continuous space, by its corner or its first centre', () => {
    const centred = ASC.replace('xllcorner 1000', 'xllcenter 1015').replace(
      'yllcorner -60',
      'yllcenter -45',
    );
    for (const map of [asciiGrid(ASC), asciiGrid(centred)]) {
      expect(filled(map, continuous(map.extent), map.cellSize).at({ x: 1031, y: -1 })).toBe(2.5);
      const part = continuous({ origin: [1050, -40], size: [20, 20] });
      expect(filled(map, part, 10).values).toEqual([5, 6, 2.5, 3]);
    }
  });

  test('with decimal commas may have three digits after one', () => {
    expect(filled(asciiGrid('123,456 12,5')).values).toEqual([123.456, 12.5]);
  });

  test('on a map may count longitudes from anywhere, but must meet it', () => {
    const map = geography({ type: 'Point', coordinates: [179.5, -16.5] });
    const from = (west) =>
      asciiGrid(`ncols 2\nnrows 1\nxllcorner ${west}\nyllcorner -17\ncellsize 2\n1 2`, {
        noData: 0,
      });
    for (const west of [178, -182])
      expect(filled(from(west), map.space()).at({ x: 0, y: 0 })).toBe(1);
    expect(() => filled(from(40), map.space())).toThrow(/nowhere in the space/);
  });

  test('in degrees, lies on a map', () => {
    const map = geography({
      type: 'MultiPoint',
      coordinates: [
        [4, 52],
        [6, 54],
      ],
    });
    const text = 'ncols 2\nnrows 2\nxllcorner 4\nyllcorner 52\ncellsize 1\n1 2\n3 4';
    const ground = filled(asciiGrid(text, { noData: 0 }), map.space(), 2000);
    const at = (longitude, latitude) => ground.at(map.project({ longitude, latitude }));
    expect([at(4.9, 53.1), at(5.1, 53.1), at(5.1, 52.9), at(6.05, 53.5)]).toEqual([1, 2, 4, 0]);
    expect(() => filled(asciiGrid(ASC, { noData: 0 }), map.space(), 2000)).toThrow(/in degrees/);
  });

  test('gives cells with no data the value that is asked for', () => {
    expect(filled(asciiGrid(`${HEADER}-9999.0 nan 3\n4 5 6`, { noData: -1 })).values).toEqual([
      4, 5, 6, -1, -1, 3,
    ]);
  });

  test.each([
    [`${HEADER}1 2 3\n4 -9999 6`, /:8: -9999 marks a cell with no data/],
    [`${HEADER}1 2 3\n4 5`, /:8: it has 2 values/],
    [`${HEADER}1 2 3`, /has 3 values, and its header promises 3 × 2/],
    [`${HEADER}1 2 3\n4 x 6`, /:8: "x" is not a number/],
    [`${HEADER}1 2 3\n4 1,250 6`, /may be in thousands/],
    [ASC.replace('nrows', 'nrow'), /:2: .*Did you mean "nrows"/],
    ['ncols 100000\nnrows 100000\n1', /limit/],
  ])('is refused, with the cause (%#)', (text, message) => {
    expect(() => asciiGrid(text)).toThrow(message);
  });

  test('is not laid over a space that it does not fit', () => {
    const map = asciiGrid(ASC);
    expect(filled(map, grid({ size: [6, 4], origin: [-3, -2] })).at({ x: -1, y: 0 })).toBe(2.5);
    expect(() => filled(map, grid({ size: [2, 3] }))).toThrow(/is 3 × 2, and the space is 2 × 3/);
    expect(() => filled(map, continuous({ size: [90, 60] }))).toThrow(/nowhere in the space/);
    const wider = continuous({ origin: [1000, -60], size: [120, 60] });
    expect(() => filled(map, wider)).toThrow(/leaves out/);
  });
});

/** A PNG of rows of samples, written from the standard. */
function picture(rows, { type = 0, depth = 8, interlace = 0, ...chunks } = {}) {
  const word = (n) => Buffer.from(n.toString(16).padStart(8, '0'), 'hex');
  const chunk = (name, data) => {
    const body = Buffer.concat([Buffer.from(name), Buffer.from(data)]);
    return [word(data.length), body, word(crc32(body))];
  };
  const packed = (row) => {
    const bits = row
      .flat()
      .map((level) => level.toString(2).padStart(depth, '0'))
      .join('');
    return [0, ...bits.match(/.{1,8}/g).map((byte) => parseInt(byte.padEnd(8, '0'), 2))];
  };
  return Buffer.concat([
    Buffer.from('89504e470d0a1a0a', 'hex'),
    ...chunk('IHDR', [...word(rows[0].length), ...word(rows.length), depth, type, 0, 0, interlace]),
    ...Object.entries(chunks).flatMap(([name, data]) => chunk(name, data)),
    ...chunk('IDAT', deflateSync(Buffer.from(rows.flatMap(packed)))),
    ...chunk('IEND', []),
  ]);
}

describe('a PNG', () => {
  test.each([1, 2, 4, 8, 16])('of %d bits of grey gives its levels', (depth) => {
    const most = 2 ** depth - 1;
    const bytes = picture(
      [
        [0, most, 1],
        [most - 1, 0, most],
      ],
      { depth },
    );
    expect(filled(png(bytes, { range: [0, most] })).values).toEqual([
      most - 1,
      0,
      most,
      0,
      most,
      1,
    ]);
  });

  const [RED, BLUE] = [
    [255, 0, 0],
    [0, 0, 255],
  ];
  test.each([
    picture(
      [
        [
          [...RED, 255],
          [...BLUE, 255],
          [9, 9, 9, 0],
        ],
      ],
      { type: 6 },
    ),
    picture([[RED, BLUE, [9, 9, 9]]], { type: 2, tRNS: [0, 9, 0, 9, 0, 9] }),
    picture([[1, 2, 0]], { type: 3, depth: 2, PLTE: [9, 9, 9, ...RED, ...BLUE], tRNS: [0] }),
  ])('in colour gives a channel, or a value for each colour (%#)', (bytes) => {
    const read = (options) => filled(png(bytes, { noData: -1, ...options })).values;
    expect(read({ channel: 'blue' })).toEqual([0, 1, -1]);
    expect(read({ channel: 'alpha' })).toEqual([1, 1, 0]);
    expect(read({})).toEqual([expect.closeTo(0.299, 9), expect.closeTo(0.114, 9), -1]);
    expect(read({ colours: { '#f00': 7, '#0000FF': 8 } })).toEqual([7, 8, -1]);
    expect(() => png(bytes)).toThrow(/column 3 of row 1 is clear/);
    expect(() => png(bytes, { colours: { '#f00': 7 } })).toThrow(/is #0000ff, which is not among/);
  });

  test('that cannot be read is refused', () => {
    const bytes = picture([[1, 2, 3]]);
    expect(() => png(bytes.subarray(0, -20))).toThrow(/damaged/);
    expect(() => png(bytes.map((byte, i) => (i === 45 ? byte + 1 : byte)))).toThrow(/damaged/);
    expect(() => png(Buffer.from('GIF89a'))).toThrow(/not a PNG/);
    expect(() => png(picture([[1, 0]], { depth: 1, interlace: 1 }))).toThrow(/without interlacing/);
  });
});
