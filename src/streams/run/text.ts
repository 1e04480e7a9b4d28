/**
 * A checkpoint as text: the line `pincer save VERSION DIGEST`, and then JSON. What JSON cannot hold is
 * written as `{ "$": type, "of": contents }`. The digest is of the JSON.
 */
import { fail } from '../../base/errors.js';
import { digest } from '../../base/hash.js';
import { isObject, isRecord } from '../../base/plain.js';
import { checkVersion } from '../../base/version.js';

/** A save, as text or as that text in UTF-8. */
export type Stored = string | Uint8Array | ArrayBuffer;

const VERSION = 1;

export function toText(saved: object): string {
  const json = JSON.stringify(pack(saved));
  return `pincer save ${VERSION} ${digest(json)}\n${json}`;
}

export function fromText(stored: Stored): unknown {
  const text = typeof stored === 'string' ? stored : new TextDecoder().decode(stored);
  const [header, version, expected] =
    /^\s*pincer save (\d+) (\w+)\s+/.exec(text) ??
    fail('This is not a saved game. One is made by the save() of a host.');
  checkVersion('This save', Number(version), VERSION);
  const json = text.slice(header.length).trimEnd();
  if (digest(json) !== expected)
    fail('This save was cut short or altered. Use an earlier one or a copy.');
  return unpack(JSON.parse(json));
}

const numeral = (number: number): string => (Object.is(number, -0) ? '-0' : String(number));

function pack(value: unknown): unknown {
  if (value === undefined) return { $: 'undefined' };
  if (typeof value === 'bigint') return { $: 'bigint', of: String(value) };
  if (typeof value === 'number' && (!Number.isFinite(value) || Object.is(value, -0)))
    return { $: 'number', of: numeral(value) };
  if (!isObject(value)) return value;
  if (Array.isArray(value)) return Array.from(value, pack);
  if (value instanceof Float64Array) return { $: 'column', of: Array.from(value, numeral).join() };
  if (!isRecord(value))
    return { $: value instanceof Map ? 'Map' : 'Set', of: pack([...(value as Set<unknown>)]) };
  const entries = Object.entries(value).map(([key, part]) => [key, pack(part)]);
  return '$' in value ? { $: 'record', of: entries } : Object.fromEntries(entries);
}

const TYPES: Record<string, (of: never) => unknown> = {
  undefined: () => undefined,
  bigint: BigInt,
  number: Number,
  column: (of: string) => Float64Array.from(of === '' ? [] : of.split(','), Number),
  Map: (of) => new Map(of),
  Set: (of) => new Set(of),
  record: Object.fromEntries,
};

function unpack(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(unpack);
  if (!isRecord(value)) return value;
  if ('$' in value) return TYPES[value.$ as string](unpack(value.of) as never);
  return Object.fromEntries(Object.entries(value).map(([key, part]) => [key, unpack(part)]));
}
