/**
 * An update as bytes: the protocol's version and the length of a JSON text (two little-endian
 * 32-bit numbers), that text, and then its columns of 64-bit floats, aligned to 8 bytes.
 */
import { fail } from '../world/errors.js';
import { PROTOCOL } from './protocol.js';

const PREFIX = 8;
const aligned = (length: number): number => Math.ceil(length / 8) * 8;

/** What JSON cannot hold. */
type Standin = { $column: [start: number, length: number] } | { $number: string };

export function encode(message: unknown): Uint8Array {
  const columns: Float64Array[] = [];
  let cells = 0;
  const json = JSON.stringify(message, (_, value: unknown) => {
    if (typeof value === 'number' && !Number.isFinite(value)) return { $number: String(value) };
    if (typeof value === 'bigint') return String(value);
    if (!(value instanceof Float64Array)) return value;
    columns.push(value);
    cells += value.length;
    return { $column: [cells - value.length, value.length] };
  });
  const text = new TextEncoder().encode(json);
  let at = aligned(PREFIX + text.length);
  const bytes = new Uint8Array(at + 8 * cells);
  new Uint32Array(bytes.buffer, 0, 2).set([PROTOCOL, text.length]);
  bytes.set(text, PREFIX);
  for (const column of columns) {
    new Float64Array(bytes.buffer, at).set(column);
    at += column.byteLength;
  }
  return bytes;
}

/** The columns of the result are views of `buffer`. */
export function decode<T>(buffer: ArrayBuffer): T {
  const [version, length] = new Uint32Array(buffer, 0, 2);
  if (version !== PROTOCOL)
    fail(
      `The server speaks version ${version} of the live protocol, and this client speaks ` +
        `${PROTOCOL}. Use one version of Pincer for both.`,
    );
  const start = aligned(PREFIX + length);
  const json = new TextDecoder().decode(new Uint8Array(buffer, PREFIX, length));
  return JSON.parse(json, (_, value: Standin | null) => {
    if (typeof value !== 'object' || value === null) return value;
    if ('$number' in value) return Number(value.$number);
    if (!('$column' in value)) return value;
    return new Float64Array(buffer, start + 8 * value.$column[0], value.$column[1]);
  }) as T;
}
