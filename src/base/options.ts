/** Checks on what a public function is given, so that nothing is ignored. */
import { checkKeys, fail, show, suggest } from './errors.js';

/** Throws unless `value` will do. `what` names it. */
export type OptionCheck = (value: never, what: string) => unknown;

/** Refuses unknown options, and checks each one that is given. */
export function checkOptions<O extends object>(
  options: O,
  what: string,
  checks: Record<keyof O, OptionCheck | undefined>,
): O {
  checkKeys(options, Object.keys(checks), what);
  for (const [name, value] of Object.entries(options))
    if (value !== undefined) checks[name as keyof O]?.(value as never, `"${name}" of ${what}`);
  return options;
}

export function callable(value: unknown, what: string): void {
  if (typeof value !== 'function') fail(`${what} must be a function, not ${show(value)}.`);
}

/** An object whose keys are names of the user's. */
export function keyed(value: unknown, what: string): void {
  if (typeof value !== 'object' || value === null || Symbol.iterator in value)
    fail(`${what} must be a plain object, with each value under its name, not ${show(value)}.`);
}

export function oneName(value: unknown, what: string): void {
  if (typeof value !== 'string') fail(`${what} must be a name, not ${show(value)}.`);
}

/** The check of an option that takes one of a few names. */
export const oneOfNames =
  (...names: string[]): OptionCheck =>
  (value: string, what) =>
    names.includes(value) ||
    fail(`${what} cannot be ${show(value)}. ${suggest(String(value), names)}`);

export function nameList(value: unknown, what: string): void {
  if (!Array.isArray(value) || !value.every((name) => typeof name === 'string'))
    fail(`${what} must be a list of names, not ${show(value)}.`);
}

/** Refuses arguments past the first `most`. The index and array that `map` adds are let through. */
export function checkArity(
  given: ArrayLike<unknown>,
  most: number,
  what: string,
  remedy = 'Remove it.',
): void {
  if (typeof given[1] === 'number' && Array.isArray(given[2]) && most === 1) return;
  for (let i = most; i < given.length; i++)
    if (given[i] !== undefined)
      fail(`${what} has no use for its argument ${i + 1}, which is ${show(given[i])}. ${remedy}`);
}
