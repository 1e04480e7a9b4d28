import { distance } from 'fastest-levenshtein';
import { suggest } from '../../base/errors.js';
import { traitsOf } from '../../streams/operators/decider.js';
import { tableOf } from '../../world/internal.js';

/**
 * Finds a weight that names no state of some deciders. Their traits list the states of the machines
 * in them. A plain function may call any other machine, however seldom, so where there is one, an
 * unknown name is refused only if it looks like a misspelling of a known state.
 */
export class WeightCheck {
  readonly #known = new Set<string>();
  #opaque = false;

  /** Notes a decider's states. */
  declare(decide: unknown): void {
    const { states, opaque } = traitsOf(decide);
    for (const state of states) this.#known.add(state);
    this.#opaque ||= opaque;
  }

  /** Notes the states of the machines that agents of this one's kind have run, which their memories list. */
  observe(self: object): void {
    for (const { spec } of tableOf(self).memories.columns)
      if (spec.choices?.[0] === '')
        for (const state of spec.choices.slice(1)) this.#known.add(state as string);
  }

  /** The first of `names` that is wrong, once every decider has been noted. */
  wrong(names: readonly string[]): string | undefined {
    const known = [...this.#known];
    return names.find(
      (name) =>
        !this.#known.has(name) && (!this.#opaque || known.some((state) => resembles(name, state))),
    );
  }

  /** What to do about a wrong name. */
  remedy(name: string): string {
    const choices = suggest(name, this.#known);
    return this.#opaque
      ? `${choices} If a function calls a machine that has it, say so: decider(fn, { parts: [machine] }).`
      : choices;
  }
}

/** Whether two names differ only in case, in one letter, or in the order of two letters. */
function resembles(name: string, state: string): boolean {
  const [a, b] = [name.toLowerCase(), state.toLowerCase()];
  const edits = distance(a, b);
  return edits <= 1 || (edits === 2 && [...a].sort().join() === [...b].sort().join());
}
