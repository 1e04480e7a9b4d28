import { sizeOf } from './marks.js';
import { isRecord } from './plain.js';

/** Data of this size fits in memory only by sharing its parts, so each part is digested once. */
const VAST = 0x4000000;

/** A 64-bit digest of plain data and typed columns, as 16 hexadecimal digits. Not cryptographic. */
export const digest = (value: unknown): string => digestOf(value, undefined);

/** Whether `value` is a Float64Array of any realm. */
const isColumn = (value: unknown): value is Float64Array =>
  ArrayBuffer.isView(value) && value.constructor.name === 'Float64Array';

/** With `digests`, each container within `value` stands for its own digest: a Merkle tree. */
function digestOf(value: unknown, digests: Map<object, string> | undefined): string {
  const number = new Float64Array(1);
  const halves = new Int32Array(number.buffer);
  let a = 0x243f6a88;
  let b = 0x13198a2e;

  const mix = (word: number): void => {
    a = Math.imul(a ^ word, 0x9e3779b1);
    a ^= a >>> 15;
    b = Math.imul(b + a, 0x85ebca6b);
    b ^= b >>> 13;
  };
  const text = (characters: string): void => {
    mix(characters.length);
    for (let i = 0; i < characters.length; i++) mix(characters.charCodeAt(i));
  };
  const walk = (part: unknown): void => {
    if (typeof part === 'number' && part === part) {
      number[0] = part;
      mix(-1);
      mix(halves[0]);
      mix(halves[1]);
    } else if (isColumn(part)) {
      mix(-2);
      mix(part.length);
      new Int32Array(part.buffer, part.byteOffset, 2 * part.length).forEach(mix);
    } else if (typeof part !== 'object' || part === null) {
      text(`${typeof part} ${String(part)}`);
    } else if (!isRecord(part) && !(Symbol.iterator in part) && Object.keys(part).length === 0) {
      // A date, pattern or error, which a marble test may carry.
      text(JSON.stringify(part) + (part as { toString(): string }).toString());
    } else if (digests ? part !== value : sizeOf(part) > VAST) {
      const known = digests ?? new Map<object, string>();
      if (!known.has(part)) known.set(part, digestOf(part, known));
      text(known.get(part) as string);
    } else {
      const listed = Symbol.iterator in part;
      const parts = listed
        ? [...(part as Iterable<unknown>)]
        : Object.entries(part).sort(([x], [y]) => (x < y ? -1 : 1));
      mix(Array.isArray(part) ? -3 : listed ? -4 : -5);
      mix(parts.length);
      parts.forEach(walk);
    }
  };

  walk(value);
  mix(0);
  return [a, b].map((half) => (half >>> 0).toString(16).padStart(8, '0')).join('');
}
