import { fail, show } from '../../base/errors.js';
import { specOf, vec2, type FieldSpec } from '../../world/fields.js';
import { Kind } from '../../world/kind.js';
import { isRecord, plain } from '../../base/plain.js';

export type Origin = 'sensed' | 'derived' | 'remembered' | 'self';

/** A declared type of fact. One with neither `slots` nor `value` is a flag. */
export interface FactType {
  readonly name: string;
  readonly origin: Origin;
  readonly slots?: Readonly<Record<string, FieldSpec>>;
  /** What a fact holds, if it is a single value. */
  readonly value?: FieldSpec;
}

/** The type that `declared` is an example of. */
export function factType(name: string, origin: Origin, declared: unknown): FactType {
  const what = `Fact "${name}"`;
  if (declared === false) return { name, origin };
  if (declared === true)
    fail(`${what} is a flag, so declare it as false. To start with it, list it in "initially".`);
  if (Array.isArray(declared) || declared === undefined || declared === null)
    fail(`${what} is declared as ${show(declared)}. Give one example of it, such as { id: 0 }.`);
  if (declared instanceof Kind) {
    const relation = { offset: vec2(), distance: 0, bearing: 0 };
    const seen = slotsOf({ id: 0, kind: declared.name, ...relation }, what);
    return { name, origin, slots: { ...seen, ...declared.fields } };
  }
  return isRecord(declared)
    ? { name, origin, slots: slotsOf(declared, what) }
    : { name, origin, value: specOf(declared, what) };
}

/** The type of the one fact that is the agent itself. */
export function selfType(kind: Kind<unknown> | undefined): FactType {
  return { name: 'self', origin: 'self', slots: { id: specOf(0, 'An id'), ...kind?.fields } };
}

export const slotsOf = (declared: object, what: string): Record<string, FieldSpec> =>
  Object.fromEntries(
    Object.entries(declared).map(([slot, value]) => [slot, specOf(value, `${what}: "${slot}"`)]),
  );

export const defaultsOf = (slots: FactType['slots'] = {}): Record<string, unknown> =>
  Object.fromEntries(Object.entries(slots).map(([slot, spec]) => [slot, spec.default]));

/** Whether two values are equal. Vectors, lists and records are compared part by part. */
export function same(a: unknown, b: unknown): boolean {
  return a === b || (typeof a === 'object' && typeof b === 'object' && sameParts(a, b));
}

function sameParts(a: unknown, b: unknown): boolean {
  const left = partsOf(a);
  const right = partsOf(b);
  if (!left || !right) return false;
  const keys = Object.keys(left);
  return (
    keys.length === Object.keys(right).length && keys.every((key) => same(left[key], right[key]))
  );
}

/** An instance of a class has none, and equals only itself. */
function partsOf(value: unknown): Record<string, unknown> | undefined {
  const data = isRecord(value) ? value : plain(value);
  if (isRecord(data)) return data;
  const listed = Array.isArray(data) || data instanceof Map || data instanceof Set;
  return listed ? { ...[...(data as Iterable<unknown>)] } : undefined;
}
