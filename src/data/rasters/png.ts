import { decode, hasPngSignature, type DecodedPng } from 'fast-png';
import { fail, messageOf, show, suggest } from '../../base/errors.js';
import { inFile } from '../../base/files/file-error.js';
import { finite } from '../../base/finite.js';
import { checkOptions, keyed } from '../../base/options.js';
import { fileOf, type DataFile } from '../file.js';
import { Bitmap, checkCells } from './bitmap.js';

const CHANNELS = ['red', 'green', 'blue', 'alpha', 'brightness'] as const;

/** How `png()` turns a pixel into a number. */
export interface PngOptions {
  /** What to read of each pixel. The default is its brightness. */
  channel?: (typeof CHANNELS)[number];
  /** The values of none and of the most. The default is `[0, 1]`. */
  range?: readonly [none: number, most: number];
  /** In place of a channel, the value of each colour, as in `{ '#0000ff': 1 }`. */
  colours?: Readonly<Record<string, number>>;
  /** The value of clear pixels, and of any colour that `colours` lacks. Without it they are errors. */
  noData?: number;
}

/**
 * Reads a PNG picture, for a layer's `fill`.
 *
 * @example
 * const heights = png(await dataFile(new URL('heights.png', import.meta.url)), { range: [0, 800] });
 * elevation.fill(heights);
 */
export function png(data: DataFile | Uint8Array, options: PngOptions = {}): Bitmap {
  const { channel, range, colours, noData } = checkOptions(options, 'png()', {
    channel: (name: never) =>
      CHANNELS.includes(name) ||
      fail(`There is no channel ${show(name)}. ${suggest(String(name), CHANNELS)}`),
    range: (ends: number[], what) => [0, 1].map((end) => finite(ends[end], `Each end of ${what}`)),
    colours: keyed,
    noData: finite,
  });
  if (colours && (channel ?? range)) fail('png() takes either colours, or a channel and a range.');
  const read = colours ? byColour(colours) : byChannel(channel ?? 'brightness', range ?? [0, 1]);
  const { name, bytes } = fileOf(data, 'The picture');
  return inFile(name, () => {
    const image = decoded(bytes);
    const { width, height } = image;
    const [pixelAt, most] = pixelsOf(image);
    const values = new Float64Array(width * height).map((_, i) => {
      const pixel = pixelAt(i % width, Math.floor(i / width));
      const clear = pixel[3] === 0 && channel !== 'alpha';
      return (
        (clear ? undefined : read(pixel, most)) ??
        noData ??
        fail(
          `The pixel in column ${(i % width) + 1} of row ${Math.floor(i / width) + 1} is ` +
            (clear
              ? 'clear.'
              : `#${rgbOf(pixel, most).toString(16).padStart(6, '0')}, which is not among the colours.`) +
            ' Give such pixels a value, as in { noData: 0 }.',
        )
      );
    });
    return new Bitmap(name, values, width);
  });
}

/** Red, green, blue and alpha. */
type Pixel = readonly number[];
type Reader = (pixel: Pixel, most: number) => number | undefined;

function byChannel(channel: (typeof CHANNELS)[number], [none, full]: readonly number[]): Reader {
  const index = CHANNELS.indexOf(channel);
  // The weights of Rec. 601, in thousandths so that a grey keeps its level exactly.
  const level = (pixel: Pixel): number =>
    index < 4 ? pixel[index] : (299 * pixel[0] + 587 * pixel[1] + 114 * pixel[2]) / 1000;
  return (pixel, most) => none + ((full - none) * level(pixel)) / most;
}

function byColour(colours: Readonly<Record<string, number>>): Reader {
  const values = new Map(
    Object.entries(colours).map(([colour, value]) => {
      if (!/^#([\da-f]{3}){1,2}$/i.test(colour))
        fail(`Write a colour as "#00ff00", not ${show(colour)}.`);
      const digits = colour.length > 4 ? colour.slice(1) : colour.slice(1).replace(/./g, '$&$&');
      return [parseInt(digits, 16), finite(value, `The value of ${colour}`)];
    }),
  );
  return (pixel, most) => values.get(rgbOf(pixel, most));
}

const rgbOf = ([red, green, blue]: Pixel, most: number): number =>
  [red, green, blue].reduce((rgb, level) => 256 * rgb + Math.round((255 * level) / most), 0);

function decoded(bytes: Uint8Array): DecodedPng {
  if (!hasPngSignature(bytes) || bytes.length < 33)
    fail('It is not a PNG picture. Save it as one.');
  const header = new DataView(bytes.buffer, bytes.byteOffset + 16, 13);
  checkCells(header.getUint32(0), header.getUint32(4));
  // fast-png misreads these, and does not say so.
  if (header.getUint8(8) < 8 && header.getUint8(12) > 0)
    fail('It is interlaced, with under 8 bits to a pixel. Save it without interlacing.');
  try {
    return decode(bytes, { checkCrc: true });
  } catch (error) {
    return fail(`It is damaged (${messageOf(error)}). Save or copy it again.`);
  }
}

/** The pixel at a column and a row, and the greatest level of a channel. */
function pixelsOf(image: DecodedPng): [(column: number, row: number) => Pixel, most: number] {
  const { data, width, channels, depth, palette, transparency } = image;
  const most = (1 << depth) - 1;
  const stride = Math.ceil((width * depth) / 8);
  const sample = (column: number, row: number, channel: number): number => {
    if (depth >= 8) return data[(row * width + column) * channels + channel];
    const bit = column * depth;
    return (data[row * stride + (bit >> 3)] >> (8 - depth - (bit & 7))) & most;
  };
  // A picture in true colour may carry a palette too, as a suggestion.
  if (palette && channels === 1)
    return [
      (column, row) => {
        const [red, green, blue, alpha = 255] =
          palette[sample(column, row, 0)] ?? fail('A pixel is not in its palette. Save it again.');
        return [red, green, blue, alpha];
      },
      255,
    ];
  const pixelAt = (column: number, row: number): Pixel => {
    const pixel = [0, 1, 2].map((channel) => sample(column, row, channels > 2 ? channel : 0));
    const keyed = transparency?.every((level, channel) => level === pixel[channel]);
    pixel.push(channels % 2 === 0 ? sample(column, row, channels - 1) : keyed ? 0 : most);
    return pixel;
  };
  return [pixelAt, most];
}
