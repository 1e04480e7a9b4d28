/** The shape of plain data without its values, by which stored data is fitted to a changed default. */
import { equal } from './equal.js';
import { fail, show } from './errors.js';
import { mapValues } from './map-values.js';
import { isRecord } from './plain.js';

/** The name of a type, or for a record the outline of each part. */
export type Outline = string | { readonly [key: string]: Outline };

export const outlineOf = (value: unknown): Outline =>
  isRecord(value) ? mapValues(value, outlineOf) : typeOf(value);

export function typeOf(value: unknown): string {
  if (value === null || value === undefined) return 'anything';
  if (typeof value !== 'object') return typeof value === 'string' ? 'text' : `a ${typeof value}`;
  return Array.isArray(value)
    ? 'a list'
    : isRecord(value)
      ? 'a record'
      : `a ${value.constructor.name}`;
}

/**
 * A `value` that was stored while its default had the outline `before`, with the keys that
 * `initial` has gained since. It throws if the default has another type now, and the value has not.
 */
export function refit(value: unknown, before: Outline, initial: unknown, what: string): unknown {
  const [type, wanted] = [typeOf(value), typeOf(initial)];
  if (type === 'anything' || wanted === 'anything') return value;
  const was = typeof before === 'string' ? before : 'a record';
  if (type !== wanted && was !== wanted) fail(`${what} is now ${wanted}, and not ${show(value)}.`);
  if (!isRecord(value) || !isRecord(initial) || typeof before === 'string') return value;
  const changed = Object.entries(initial).flatMap(([key, part]) => {
    const [known, held] = [before, value].map((record) => Object.hasOwn(record, key));
    if (!known) return held ? [] : [[key, part]];
    if (!held || equal(before[key], outlineOf(part))) return [];
    return [[key, refit(value[key], before[key], part, `${what}, at "${key}",`)]];
  });
  return changed.length > 0 ? { ...value, ...Object.fromEntries(changed) } : value;
}
