import { isRecord } from '../../base/plain.js';

/** A variable, such as `'?foe'`, or a parameter, such as `'$reach'`. */
export type Placeholder = `?${string}` | `$${string}`;

export type Relationship = 'above' | 'below' | 'atLeast' | 'atMost' | 'not';

/** A test in a pattern, against a constant, a variable or a parameter. */
export class Comparison<Operand = unknown, R extends Relationship = Relationship> {
  constructor(
    readonly relationship: R,
    readonly operand: Operand,
  ) {}
}

const ordering =
  <R extends Relationship>(relationship: R) =>
  <const Operand extends number | Placeholder>(operand: Operand): Comparison<Operand, R> =>
    new Comparison(relationship, operand);

/**
 * Matches a number that is greater than its operand.
 *
 * @example when('self', { energy: above('$plenty') })
 */
export const above = ordering('above');

/**
 * Matches a number that is less than its operand.
 *
 * @example unless('food', { distance: below('?distance') })
 */
export const below = ordering('below');

/**
 * Matches a number that is no less than its operand.
 *
 * @example when('ammunition', atLeast(1))
 */
export const atLeast = ordering('atLeast');

/**
 * Matches a number that is no greater than its operand.
 *
 * @example when('food', { distance: atMost('$reach') })
 */
export const atMost = ordering('atMost');

/**
 * Matches any value but its operand.
 *
 * @example when('guest', { table: not('?table') })
 */
export const not = <const Operand>(operand: Operand): Comparison<Operand, 'not'> =>
  new Comparison('not', operand);

export const isPlaceholder = (term: unknown): term is Placeholder =>
  typeof term === 'string' && (term[0] === '?' || term[0] === '$');

/** Whether `term` is plain data throughout, with nothing to fill in or to test. */
export const isConstant = (term: unknown): boolean =>
  Array.isArray(term) || isRecord(term)
    ? Object.values(term).every(isConstant)
    : typeof term !== 'function' && !isPlaceholder(term) && !(term instanceof Comparison);
