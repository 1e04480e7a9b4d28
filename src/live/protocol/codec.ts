/**
 * An update as bytes: the protocol's version and the length of a JSON text (two little-endian
 * 32-bit numbers), that text, and then its columns, each aligned to 8 bytes.
 */
import { fail } from '../../base/errors.js';
import { PROTOCOL, type Update } from './protocol.js';

const PREFIX = 8;
const ROUGH_FROM = 2000;
const LEVELS = 0xffff;
const aligned = (length: number): number => Math.ceil(length / 8) * 8;

/** What JSON cannot hold. With `low` and `step`, a column's cells are 16-bit counts of steps. */
type Standin =
  | { $column: [start: number, length: number, low?: number, step?: number] }
  | { $number: string }
  | { $entries: [string, unknown][] };

/** Whether a user's object has a stand-in's key. It then goes as a list of its entries. */
const looksLikeStandin = (value: unknown): value is object =>
  typeof value === 'object' &&
  value !== null &&
  ('$column' in value || '$number' in value || '$entries' in value);

/**
 * Turns an update, or any data with `Float64Array` columns, into the protocol's bytes. With `rough`,
 * which is off by default, a long column takes a quarter of the room, to within 1/131,070 of its range.
 */
export function encode(message: unknown, { rough = false } = {}): Uint8Array<ArrayBuffer> {
  const parts: { start: number; cells: Float64Array | Uint16Array }[] = [];
  let end = 0;
  const json = JSON.stringify(message, (_, value: unknown) => {
    if (typeof value === 'number' && !Number.isFinite(value)) return { $number: String(value) };
    if (typeof value === 'bigint') return String(value);
    if (looksLikeStandin(value)) return { $entries: Object.entries(value) };
    if (!(value instanceof Float64Array)) return value;
    const scale = rough && value.length >= ROUGH_FROM ? scaleOf(value) : undefined;
    const [start, cells] = [end, scale ? quantise(value, ...scale) : value];
    parts.push({ start, cells });
    end += aligned(cells.byteLength);
    return { $column: [start, value.length, ...(scale ?? [])] };
  });
  const text = new TextEncoder().encode(json);
  const base = aligned(PREFIX + text.length);
  const bytes = new Uint8Array(base + end);
  new Uint32Array(bytes.buffer, 0, 2).set([PROTOCOL, text.length]);
  bytes.set(text, PREFIX);
  for (const { start, cells } of parts)
    bytes.set(new Uint8Array(cells.buffer, cells.byteOffset, cells.byteLength), base + start);
  return bytes;
}

/** An update for a viewer. Even one that takes `rough` frames gets a paused one exactly. */
export const encodeFor = (update: Update, rough = false): Uint8Array<ArrayBuffer> =>
  encode(update, { rough: rough && update.status.playing });

/** Reads the bytes that `encode` made. The exact columns of the result are views of `buffer`. */
export function decode<T>(buffer: ArrayBuffer): T {
  const [version, size] = new Uint32Array(buffer, 0, 2);
  if (version !== PROTOCOL)
    fail(
      `The server speaks version ${version} of the live protocol, and this client speaks ` +
        `${PROTOCOL}. Use one version of Pincer for both.`,
    );
  const base = aligned(PREFIX + size);
  const json = new TextDecoder().decode(new Uint8Array(buffer, PREFIX, size));
  return JSON.parse(json, (_, value: Standin | null) => {
    if (typeof value !== 'object' || value === null) return value;
    if ('$number' in value) return Number(value.$number);
    if ('$entries' in value) return Object.fromEntries(value.$entries);
    if (!('$column' in value)) return value;
    const [start, length, low = 0, step] = value.$column;
    if (step === undefined) return new Float64Array(buffer, base + start, length);
    const cells = new Float64Array(new Uint16Array(buffer, base + start, length));
    for (let i = 0; i < length; i++) cells[i] = low + step * cells[i];
    return cells;
  }) as T;
}

/** How to quantise a column to 16 bits. Whole numbers, such as ids, must stay exact, or it gives nothing. */
function scaleOf(cells: Float64Array): [low: number, step: number] | undefined {
  let [low, high, whole] = [Infinity, -Infinity, true];
  for (let i = 0; i < cells.length; i++) {
    const cell = cells[i];
    if (cell < low) low = cell;
    if (cell > high) high = cell;
    if (Math.floor(cell) === cell) continue;
    if (cell !== cell) return undefined;
    whole = false;
  }
  if (!(high - low <= (whole ? LEVELS : Number.MAX_VALUE))) return undefined;
  return [low, whole ? 1 : (high - low) / LEVELS];
}

function quantise(cells: Float64Array, low: number, step: number): Uint16Array {
  const counts = new Uint16Array(cells.length);
  for (let i = 0; i < cells.length; i++) counts[i] = (cells[i] - low) / step + 0.5;
  return counts;
}
