import { equal } from '../../../base/equal.js';
import { Adopter } from '../../../base/marks.js';
import { immutable, isObject } from '../../../base/plain.js';

/**
 * A frozen copy of a value, for an operator to keep in the snapshot. An object that has not changed
 * always gives the same copy, so a constant is still itself to a later `distinctUntilChanged`.
 */
export const kept = <T>(value: T): T => (isObject(value) ? copyOf(value) : immutable(value)) as T;

function copyOf(value: object): unknown {
  const known = LastCopy.last(value);
  if (known !== undefined && equal(known, value)) return known;
  const copy = immutable(value);
  if (copy !== value) LastCopy.note(value, copy);
  return copy;
}

const ofSealed = new WeakMap<object, unknown>();

/** An object's last copy. It is in a private field, which costs far less than a WeakMap, unless the object can take none. */
class LastCopy extends Adopter {
  #copy: unknown;

  static last(value: object): unknown {
    if (#copy in value) return value.#copy;
    return Object.isExtensible(value) ? undefined : ofSealed.get(value);
  }

  static note(value: object, copy: unknown): void {
    if (#copy in value) value.#copy = copy;
    else if (Object.isExtensible(value)) new LastCopy(value).#copy = copy;
    else ofSealed.set(value, copy);
  }
}

const loaded = new WeakSet<object>();

/** Notes that an object, and each within it, was read from a save and is no longer the one that was kept. */
export function noteLoaded(value: unknown): void {
  if (!isObject(value) || loaded.has(value)) return;
  loaded.add(value);
  for (const part of Object.values(value)) noteLoaded(part);
}

export const wasLoaded = (value: unknown): boolean => loaded.has(value as object);
