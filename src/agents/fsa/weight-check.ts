import { distance } from 'fastest-levenshtein';
import { suggest } from '../../base/errors.js';
import { traitsOf } from '../../streams/operators/decider.js';
import { stateNames } from '../../world/declarations.js';
import { tableOf } from '../../world/internal.js';

/**
 * Finds a weight that names no state of some deciders. Their traits list the states of the machines
 * in them. A plain function may call any other machine of the program, however seldom, so there a
 * state of another machine is refused only if it is one letter away from a state that is known.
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
    const resembles = (name: string): boolean =>
      known.some((state) => distance(state.toLowerCase(), name.toLowerCase()) <= 1);
    return names.find(
      (name) =>
        !this.#known.has(name) && (!this.#opaque || !stateNames.has(name) || resembles(name)),
    );
  }

  /** What to do about a wrong name. */
  remedy(name: string): string {
    const choices = suggest(name, this.#known.size > 0 ? this.#known : stateNames);
    return stateNames.has(name)
      ? `${choices} If a function calls the machine that has it, say so: decider(fn, { parts: [machine] }).`
      : choices;
  }
}
