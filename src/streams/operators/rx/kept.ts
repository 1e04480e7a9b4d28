import { equal } from '../../../base/equal.js';
import { immutable, isObject } from '../../../base/plain.js';

const copies = new WeakMap<object, unknown>();

/**
 * A frozen copy of a value, for an operator to keep in the snapshot. An object that has not changed
 * always gives the same copy, so a constant is still itself to a later `distinctUntilChanged`.
 */
export const kept = <T>(value: T): T => (isObject(value) ? copyOf(value) : immutable(value)) as T;

function copyOf(value: object): unknown {
  const known = copies.get(value);
  if (known !== undefined && equal(known, value)) return known;
  const copy = immutable(value);
  if (copy !== value) copies.set(value, copy);
  return copy;
}
