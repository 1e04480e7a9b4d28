/**
 * A checkpoint as text: the line `pincer save VERSION DIGEST`, and then JSON. What JSON cannot hold is
 * written as `{ "$": type, "of": contents }`. So is a large stored value, which is `shared` where
 * it first stands, and afterwards the `same` as the one with that number. The digest is of the JSON.
 */
import { fail } from '../../../base/errors.js';
import { readVersioned, type FileFormat } from '../../../base/files/versions.js';
import { digest } from '../../../base/hash.js';
import { sizeOf } from '../../../base/marks.js';
import { immutable, isObject, isRecord } from '../../../base/plain.js';

/** A save, as text or as that text in UTF-8. */
export type SaveText = string | Uint8Array | ArrayBuffer;

const FORMAT: FileFormat = { name: 'save', version: 1 };

export function toText(saved: object): string {
  const json = JSON.stringify(pack(saved, new Map()));
  return `pincer save ${FORMAT.version} ${digest(json)}\n${json}`;
}

export function fromText(stored: SaveText): unknown {
  const text = typeof stored === 'string' ? stored : new TextDecoder().decode(stored);
  const [header, version, expected] =
    /^\s*pincer save (\d+) (\w+)\s+/.exec(text) ??
    fail('This is not a saved game. One is made by saveGame().');
  return readVersioned(FORMAT, Number(version), () => {
    const json = text.slice(header.length).trimEnd();
    if (digest(json) !== expected)
      fail('This save was cut short or altered. Use an earlier one or a copy.');
    return unpack(JSON.parse(json), []);
  });
}

const numeral = (number: number): string => (Object.is(number, -0) ? '-0' : String(number));

/** How many values a container must hold to be written only once. */
const SHARED_FROM = 16;

function pack(value: unknown, shared: Map<object, number>): unknown {
  if (!isObject(value) || sizeOf(value) < SHARED_FROM) return packOnce(value, shared);
  if (shared.has(value)) return { $: 'same', of: shared.get(value) };
  const of = packOnce(value, shared);
  shared.set(value, shared.size);
  return { $: 'shared', of };
}

function packOnce(value: unknown, shared: Map<object, number>): unknown {
  if (value === undefined) return { $: 'undefined' };
  if (typeof value === 'bigint') return { $: 'bigint', of: String(value) };
  if (typeof value === 'number' && (!Number.isFinite(value) || Object.is(value, -0)))
    return { $: 'number', of: numeral(value) };
  if (!isObject(value)) return value;
  if (Array.isArray(value)) return Array.from(value, (part) => pack(part, shared));
  if (value instanceof Float64Array) return { $: 'column', of: Array.from(value, numeral).join() };
  if (!isRecord(value))
    return {
      $: value instanceof Map ? 'Map' : 'Set',
      of: pack([...(value as Set<unknown>)], shared),
    };
  const entries = Object.entries(value).map(([key, part]) => [key, pack(part, shared)]);
  return '$' in value ? { $: 'record', of: entries } : Object.fromEntries(entries);
}

const TYPES: Record<string, (of: never, shared: unknown[]) => unknown> = {
  shared: (of, shared) => shared[shared.push(immutable(of)) - 1],
  same: (of, shared) => shared[of],
  undefined: () => undefined,
  bigint: (of) => BigInt(of),
  number: (of) => Number(of),
  column: (of: string) => Float64Array.from(of === '' ? [] : of.split(','), Number),
  Map: (of) => new Map(of),
  Set: (of) => new Set(of),
  record: (of) => Object.fromEntries(of),
};

function unpack(value: unknown, shared: unknown[]): unknown {
  if (Array.isArray(value)) return value.map((part) => unpack(part, shared));
  if (!isRecord(value)) return value;
  if ('$' in value) return TYPES[value.$ as string](unpack(value.of, shared) as never, shared);
  return Object.fromEntries(
    Object.entries(value).map(([key, part]) => [key, unpack(part, shared)]),
  );
}
