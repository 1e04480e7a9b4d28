/** The border between what is live and plain data. */
import { current, enableMapSet, freeze, Immer, isDraft } from 'immer';
import { fail } from './errors.js';
import { heightOf, mark, PLAIN, sizeOf, WORKING } from './marks.js';
import { outOfLine } from './out-of-line.js';

/** The method by which something live gives a frozen copy of itself. */
export const COPY = Symbol('copy');

/** `T` with each live agent in it replaced by its plain copy. */
export type Plain<T> = T extends { [COPY](): infer Copy }
  ? Copy
  : T extends Record<string, unknown> | readonly unknown[]
    ? { [K in keyof T]: Plain<T[K]> }
    : T;

const MAX_DEPTH = 200;
/** After this many containers, a conversion remembers each, since parts may be shared. */
const REMEMBER_AFTER = 64;

/** Says whether a vector was read from the actor's field and writes back to it, so that `plain` must copy it. The run that is stepping sets it. */
export const lent: { has: (vector: object) => boolean } = { has: () => false };

type Container = Record<string | number, unknown>;

/** `value` with its live agents and drafts replaced by frozen copies. The rest is left alone. */
export function plain<T>(value: T): Plain<T> {
  return (isObject(value) ? plainObject(value) : value) as Plain<T>;
}

const plainObject = outOfLine((value: object): unknown =>
  isFlat(value) ? value : new Conversion().of(value, false, undefined, 0),
);

/** Whether `value` is an ordinary record of numbers and the like, as most readings and decisions are. */
function isFlat(value: object): boolean {
  if (value.constructor !== Object) return false;
  for (const key in value) if (typeof (value as Container)[key] === 'object') return false;
  return !(COPY in value) && !isDraft(value) && !lent.has(value);
}

/** A deeply frozen copy of `value`, which shares what it can with the frozen `previous`. */
export function immutable<T>(value: T, previous?: unknown): Plain<T> {
  if (typeof value !== 'object' && typeof value !== 'function') return value as Plain<T>;
  return (flatCopy(value) ?? new Conversion().of(value, true, previous, 0)) as Plain<T>;
}

/** A frozen copy of a flat record, which needs no walk. Of anything else, nothing. */
function flatCopy(value: unknown): object | undefined {
  if (!isObject(value) || !isFlat(value) || Object.isFrozen(value)) return undefined;
  const copy: Container = {};
  let size = 0;
  for (const key in value) {
    const part = (value as Container)[key];
    if (key === '__proto__' || typeof part === 'function') return undefined;
    copy[key] = part;
    size++;
  }
  return Object.freeze(mark(copy, 1, size));
}

/** Freezes a new list of plain data, so that `plain` need never look through it. */
export const plainList = <T>(list: T[]): readonly T[] => Object.freeze(mark(list, PLAIN));

export const isObject = (value: unknown): value is object =>
  typeof value === 'object' && value !== null;

/** Whether `value` is an object literal, and so not an array or an instance of a class. */
export function isRecord(value: unknown): value is Record<string, unknown> {
  if (!isObject(value)) return false;
  const prototype: unknown = Object.getPrototypeOf(value);
  // The last test finds an object of another realm, such as Node's own under Jest.
  return prototype === Object.prototype || prototype === null || !Object.getPrototypeOf(prototype);
}

/** Throws if `value` is a promise, which would settle on the wall clock. */
export function refusePromise(value: unknown): void {
  if (value instanceof Promise) {
    value.catch(() => undefined);
    fail(
      'A tick cannot wait for a promise. In a chain, use ask(async …). Elsewhere, await it outside the run, and send a command.',
    );
  }
}

/** Whether a test's result counts as true. A promise always would, so it is refused. */
export function truth(result: unknown): boolean {
  if (typeof result === 'object') refusePromise(result);
  return Boolean(result);
}

let instance: Immer | undefined;

/** Pincer's own immer. It does not freeze, as a draft may hold objects of the user's. */
export function immer(): Immer {
  if (!instance) enableMapSet();
  return (instance ??= new Immer({ autoFreeze: false }));
}

/** One walk through a value. With `keep` it freezes a copy of everything, for the world to store. */
class Conversion {
  private visits = 0;
  /** What each container became: first when left alone, then when kept. */
  private done: Map<object, unknown>[] | undefined = undefined;

  of(value: unknown, keep: boolean, previous: unknown, depth: number): unknown {
    if (!isObject(value)) return keep && typeof value === 'function' ? refuse('function') : value;
    if (COPY in value) return (value[COPY] as () => unknown)();
    const height = heightOf(value);
    if (depth + height > MAX_DEPTH + 1)
      fail(`Data may nest ${MAX_DEPTH} deep. If this value refers to itself, store ids instead.`);
    if (height > 0 || value === previous || (height === PLAIN && !keep)) return value;
    if (++this.visits < REMEMBER_AFTER) return this.convert(value, keep, previous, depth, height);
    const done = (this.done ??= [new Map(), new Map()])[+keep];
    if (!done.has(value)) done.set(value, this.convert(value, keep, previous, depth, height));
    return done.get(value);
  }

  private convert(
    value: object,
    keep: boolean,
    previous: unknown,
    depth: number,
    height: number,
  ): unknown {
    if (isDraft(value)) return this.of(current(value), true, previous, depth);
    if (Array.isArray(value))
      return this.parts(value as never, keep || height === WORKING, previous, depth + 1);
    if (isRecord(value))
      return this.parts(value, keep || ('x' in value && lent.has(value)), previous, depth + 1);
    if (value instanceof Map || value instanceof Set)
      return this.collection(value, keep, previous, depth + 1);
    refusePromise(value);
    return keep ? this.of(ofThisRealm(value), keep, previous, depth) : value;
  }

  private parts(value: Container, keep: boolean, previous: unknown, depth: number): unknown {
    const before = isObject(previous) ? (previous as Container) : undefined;
    const list = Array.isArray(value) ? (value as unknown[]) : undefined;
    // A list is read through a copy, since V8 reads frozen arrays slowly.
    const parts = list ? [...list] : Object.values(value);
    const keys = list ? undefined : Object.keys(value);
    let changed = keep && !Object.isFrozen(value);
    let height = 0;
    let size = parts.length;
    for (let i = 0; i < parts.length; i++) {
      const part = parts[i];
      if (typeof part !== 'object' && typeof part !== 'function') continue;
      const converted = (parts[i] = this.of(part, keep, before?.[keys ? keys[i] : i], depth));
      changed ||= converted !== part;
      if (!keep || !isObject(converted)) continue;
      height = Math.max(height, heightOf(converted), 1);
      size += sizeOf(converted);
    }
    if (!changed) return value;
    const copy = keys ? recordOf(keys, parts) : parts;
    return Object.freeze(keep ? mark(copy, height + 1, size) : copy);
  }

  private collection(
    value: Map<unknown, unknown> | Set<unknown>,
    keep: boolean,
    previous: unknown,
    depth: number,
  ): unknown {
    const entries = [...value];
    const before = previous instanceof Map || previous instanceof Set ? [...previous] : undefined;
    const converted = this.of(entries, keep, before, depth) as [unknown, unknown][];
    if (converted === entries) return value;
    const copy = value instanceof Map ? new Map(converted) : new Set(converted);
    if (keep) mark(copy, heightOf(converted) + 1, sizeOf(converted));
    return freeze(Object.defineProperty(copy, 'toJSON', { value: () => converted }));
  }
}

/** Built key by key, since V8 takes ten times as long to freeze the result of a spread. */
function recordOf(keys: readonly string[], values: readonly unknown[]): Container {
  if (keys.includes('__proto__')) return Object.fromEntries(keys.map((key, i) => [key, values[i]]));
  const record: Container = {};
  for (let i = 0; i < keys.length; i++) record[keys[i]] = values[i];
  return record;
}

/** A Map or Set of another realm, as one of this. */
function ofThisRealm(value: object): object {
  const { name } = value.constructor;
  if (name === 'Map') return new Map(value as never);
  return name === 'Set' ? new Set(value as never) : refuse(name);
}

function refuse(type: string): never {
  return fail(
    `A ${type} cannot be stored, because a snapshot could not keep it from changing. ` +
      'Use numbers, text, plain objects, arrays, Maps and Sets.',
  );
}
