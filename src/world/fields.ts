/** How the fields of agents and the parameters of models are declared. */
import { checkKeys, fail, inRange, show, suggest, trueOrFalse, whole } from '../base/errors.js';
import { immutable, isObject } from '../base/plain.js';
import type { Vec2, Vec3 } from '../base/vec.js';

/** A field's declaration as plain data. */
export interface FieldSpec {
  readonly type:
    'number' | 'boolean' | 'choice' | 'vec2' | 'vec3' | 'numbers' | 'reference' | 'data';
  readonly default: unknown;
  readonly choices?: readonly (string | number | boolean)[];
  readonly min?: number;
  readonly max?: number;
  readonly integer?: boolean;
  /** The names of the kinds that a reference may refer to. Without them it refers to its own. */
  readonly kinds?: readonly string[];
}

/** A declared field or parameter that holds a `T`. */
export class Field<T> {
  constructor(readonly spec: FieldSpec & { readonly default: T }) {}
}

/** The values that a record of declarations holds. A bare value declares its own type. */
export type Values<S> = { -readonly [K in keyof S]: S[K] extends Field<infer T> ? T : S[K] };

/** The limits of a number, inclusive. */
export interface Range {
  /** The least value. By default there is none. */
  min?: number;
  /** The greatest value. By default there is none. */
  max?: number;
}

/** A 2D vector. */
export const vec2 = (x = 0, y = 0): Field<Vec2> => new Field({ type: 'vec2', default: { x, y } });

/** A 3D vector. */
export const vec3 = (x = 0, y = 0, z = 0): Field<Vec3> =>
  new Field({ type: 'vec3', default: { x, y, z } });

/** One of a fixed set of values. The first is the default. */
export function oneOf<const T extends string | number>(...choices: [T, ...T[]]): Field<T> {
  const odd = choices.findIndex((choice) => isObject(choice) || choice === undefined);
  if (choices.length === 0 || odd >= 0)
    fail(
      `oneOf() takes each choice as an argument, as in oneOf('red', 'blue'), not ${show(choices[odd])}.`,
    );
  return new Field({ type: 'choice', default: choices[0], choices });
}

/** A number within a range. Without a range, write the bare default: `speed: 2`. */
export const number = (initial: number, range: Range = {}): Field<number> =>
  new Field({ type: 'number', default: initial, ...checked(range, 'number()') });

/** A whole number, optionally within a range. */
export const integer = (initial: number, range: Range = {}): Field<number> =>
  new Field({ type: 'number', default: initial, integer: true, ...checked(range, 'integer()') });

function checked(range: Range, what: string): Range {
  checkKeys(range, ['min', 'max'], what);
  return range;
}

/** The spec that a declaration stands for. `what` names it in an error. */
export function specOf(declared: unknown, what: string): FieldSpec {
  const spec = agentFieldSpec(declared, what);
  if (spec.type === 'reference')
    fail(`${what} cannot be a reference(), as only a kind's field can. Keep the agent's id.`);
  return spec;
}

/** As `specOf`, for a field of a kind. */
export function agentFieldSpec(declared: unknown, what: string): FieldSpec {
  const spec: FieldSpec =
    declared instanceof Field
      ? declared.spec
      : typeof declared === 'number'
        ? { type: 'number', default: declared }
        : typeof declared === 'boolean'
          ? { type: 'boolean', default: declared, choices: [false, true] }
          : { type: 'data', default: declared };
  check(spec, spec.default, what);
  return immutable(spec);
}

/** Whether a field takes fewer values than every number, so that each write must be checked. */
export const isRestricted = ({ choices, integer, min, max }: FieldSpec): boolean =>
  (choices ?? integer ?? min ?? max) !== undefined;

export function refuseField(kind: string, fields: object, name: string): never {
  return fail(`Kind "${kind}" has no field "${name}". ${suggest(name, Object.keys(fields))}`);
}

export function refuseDepth(what: string, z: number): never {
  return fail(`${what} is flat, so it has no z = ${z}. Leave z out, or declare it as vec3().`);
}

/** Throws unless `value` fits a number's range, or is among a field's choices. */
export function check(spec: FieldSpec, value: unknown, what: string): void {
  const { type, choices, integer, min = -Infinity, max = Infinity } = spec;
  if (type === 'boolean') trueOrFalse(value as boolean, what);
  if (choices && !choices.includes(value as string))
    fail(
      `${what} cannot be ${show(value)}. ${suggest(String(value), choices.map(String).filter(Boolean))}`,
    );
  if (type === 'vec2' || type === 'vec3') {
    const { x, y, z } = (value ?? {}) as Vec3;
    if (![x, y, type === 'vec3' ? z : 0].every(Number.isFinite))
      fail(`${what} must be a vector of finite numbers.`);
    if (type === 'vec2' && z) refuseDepth(what, z);
  }
  if (type !== 'number') return;
  if (typeof value !== 'number' || Number.isNaN(value))
    fail(`${what} must be a number, not ${show(value)}.`);
  (integer ? whole : inRange)(value, what, min, max);
}
