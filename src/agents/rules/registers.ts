import { fail, suggest } from '../../base/errors.js';
import { COPY, immutable } from '../../base/plain.js';
import { isPlaceholder } from './comparisons.js';

/** Gives each constant, parameter and variable of one rule a place in a list of values. */
export class Registers {
  /** The place of each parameter and bound variable, by the way it is written. */
  readonly #places = new Map<string, number>();

  constructor(
    /** Names the rule in an error. */
    readonly where: string,
    readonly values: unknown[],
    params: Readonly<Record<string, unknown>>,
  ) {
    for (const [name, value] of Object.entries(params))
      this.#places.set(`$${name}`, values.push(value) - 1);
  }

  /** Whether `term` is a variable that nothing has bound yet. */
  isFree(term: unknown): term is string {
    return isPlaceholder(term) && term[0] === '?' && !this.#places.has(term);
  }

  bind(variable: string): number {
    const name = variable.slice(1);
    if (name === '') fail(`${this.where} has a variable with no name. To match anything, omit it.`);
    if (this.#places.has(`$${name}`))
      fail(
        `${this.where} binds ${variable}, but "${name}" is a parameter. ` +
          `Write $${name} for the parameter, or rename the variable.`,
      );
    this.#places.set(variable, this.values.length);
    return this.values.push(undefined) - 1;
  }

  /** The place of a bound variable, a parameter or a constant. */
  of(term: unknown): number {
    if (!isPlaceholder(term)) return this.values.push(immutable(term)) - 1;
    return this.#places.get(term) ?? this.#refuse(term, [...this.#places.keys()]);
  }

  /** What a helper receives: the parameters, and the variables that are bound so far. */
  scope(): object {
    const { values } = this;
    const known = [...this.#places.keys()];
    // Types keep a helper from reading an unbound variable. This does so in plain JavaScript.
    const guard = new Proxy(Object.prototype, {
      get: (inherited, key): unknown =>
        typeof key === 'symbol' || key in inherited || key === 'toJSON'
          ? Reflect.get(inherited, key)
          : this.#refuse(`?${key}`, known),
    });
    const scope = Object.create(guard) as object;
    for (const [reference, place] of this.#places)
      Object.defineProperty(scope, reference.slice(1), {
        enumerable: true,
        get: () => values[place],
      });
    return Object.defineProperty(scope, COPY, { value: () => immutable({ ...scope }) });
  }

  #refuse(reference: string, known: string[]): never {
    const cause = reference[0] === '?' ? 'no earlier when() or bind() binds' : 'is no parameter';
    const remedy = known.length > 0 ? suggest(reference, known) : 'Declare or bind it first.';
    return fail(`${this.where} uses ${reference}, which ${cause}. ${remedy}`);
  }
}
