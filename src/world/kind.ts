import { fail, show } from '../base/errors.js';
import type { FieldSpec } from './fields.js';

/** A sort of agent, with the fields `F`. Make one with `kind()`. */
export class Kind<F = object> {
  /** Carries `F` for the type checker. It has no value. */
  declare readonly values: F;

  constructor(
    /** Its name in a snapshot, and the `kind` of each of its agents. */
    readonly name: string,
    /** How its fields are declared. */
    readonly fields: Readonly<Record<string, FieldSpec>>,
  ) {}
}

export function refuseKind(given: unknown): never {
  return fail(`Expected a kind, made with kind(), not ${show(given)}.`);
}

/** Throws unless `name` can be a key in a snapshot. */
export function checkName(name: string, what: string): void {
  if (typeof name !== 'string' || name === '' || name in Object.prototype)
    fail(`${what} needs a name as its first argument, and cannot be named ${show(name)}.`);
}

/** An id to look up. Where a field that holds one is empty, it is NaN, which no agent has. */
export function checkId(id: unknown): number {
  if (typeof id === 'number' || id === undefined || id === null) return id ?? NaN;
  if (typeof (id as { id?: unknown }).id === 'number') return (id as { id: number }).id;
  return fail(`An id is a number, not ${show(id)}.`);
}
