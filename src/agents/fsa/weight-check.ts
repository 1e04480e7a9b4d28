import { suggest } from '../../base/errors.js';
import { traitsOf } from '../../streams/operators/decider.js';
import { declaredNames } from '../../world/declarations.js';
import { tableOf } from '../../world/internal.js';

/**
 * Finds a weight that names no state of some deciders. Their traits list the states of the machines
 * in them. A plain function may call any other machine of the program, however seldom, so where there
 * is one, a name is refused only if no machine at all has it.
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

  /** The first of `names` that is wrong. Unless every decider has been noted, any machine's state may be right. */
  wrong(names: readonly string[], allNoted = true): string | undefined {
    const others = this.#opaque || !allNoted ? declaredNames('machine state') : [];
    return names.find((name) => !this.#known.has(name) && !others.includes(name));
  }

  /** What to do about a wrong name. */
  remedy(name: string): string {
    const all = declaredNames('machine state');
    return all.includes(name)
      ? `${suggest(name, this.#known)} If a function calls the machine that has it, say so: decider(fn, { parts: [machine] }).`
      : suggest(name, this.#opaque || this.#known.size === 0 ? all : this.#known);
  }
}
