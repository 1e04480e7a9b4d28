import { closest, distance } from 'fastest-levenshtein';

/** A mistake in how Pincer was called. Its message names the cause and the remedy. */
export class PincerError extends Error {
  override name = 'PincerError';
}

/** Throws a {@link PincerError}. It is an expression, so it fits after `??`. */
export function fail(message: string): never {
  throw new PincerError(message);
}

/** The remedy for a wrong name: the likeliest known name, or else a list of them. */
export function suggest(name: string, known: Iterable<string>): string {
  const names = [...known];
  if (names.length === 0) return 'There are none.';
  const likely = meant(name, names);
  if (likely !== undefined) return `Did you mean "${likely}"?`;
  return `Choose from: ${names.slice(0, 30).join(', ')}${names.length > 30 ? ', …' : '.'}`;
}

/** The one of `names` that `name` looks like a misspelling of, if any. */
export function meant(name: string, names: readonly string[]): string | undefined {
  if (names.length === 0) return undefined;
  const typed = name.slice(0, 100);
  const best = names.find((n) => n.toLowerCase() === typed.toLowerCase());
  const likely = closest(typed, names);
  const near = distance(typed, likely) <= Math.max(typed.length > 3 ? 2 : 1, typed.length / 3);
  return best ?? (near ? likely : undefined);
}

/** A short rendering of any value, for an error message. */
export function show(value: unknown): string {
  if (typeof value === 'string') return JSON.stringify(value.slice(0, 60));
  if (typeof value === 'function') return 'a function';
  if (typeof value !== 'object' || value === null) return String(value);
  return Array.isArray(value) ? 'an array' : 'an object';
}

/** The message of anything that was thrown. */
export function messageOf(thrown: unknown): string {
  return thrown instanceof Error ? thrown.message : String(thrown);
}

/** Returns `value` if it is a finite number above 0, and throws otherwise. */
export function positive(value: number, what: string): number {
  return Number.isFinite(value) && value > 0
    ? value
    : fail(`${what} must be a number above 0, not ${show(value)}.`);
}

/** Returns `value` if it is a number from `min` to `max`, and throws otherwise. */
export function inRange(value: number, what: string, min: number, max = Infinity): number {
  if (typeof value === 'number' && value >= min && value <= max) return value;
  const range =
    max < Infinity ? ` from ${min} to ${max}` : min > -Infinity ? ` of ${min} or more` : '';
  return fail(`${what} must be a number${range}, not ${show(value)}.`);
}

/** Returns `value` if it is a whole number from `min` to `max`, and throws otherwise. */
export function whole(value: number, what: string, min = 0, max = Infinity): number {
  return Math.floor(inRange(value, what, min, max)) === value
    ? value
    : fail(`${what} must be a whole number, not ${value}.`);
}

/** Returns `value` if it is true or false, and throws otherwise. */
export function trueOrFalse(value: boolean, what: string): boolean {
  return typeof value === 'boolean'
    ? value
    : fail(`${what} must be true or false, not ${show(value)}.`);
}

/** Refuses a key of `options` that is not `known`, so that a misspelt option is never ignored. */
export function checkKeys(options: object, known: readonly string[], what: string): void {
  if (typeof options !== 'object' || options === null || Array.isArray(options))
    fail(`${what} takes its options as an object, not ${show(options)}.`);
  for (const key of Object.keys(options))
    if (!known.includes(key)) fail(`${what} has no "${key}". ${suggest(key, known)}`);
}

/** Does `work`, and puts `place` before the message of any error about its input. */
export function at<T>(place: string, work: () => T): T {
  try {
    return work();
  } catch (error) {
    if (error instanceof PincerError) fail(`${place}: ${error.message}`);
    throw error;
  }
}
