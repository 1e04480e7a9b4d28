import { meant } from '../../base/errors.js';
import { traitsOf } from '../../streams/operators/decider.js';
import { rowOf, tableOf } from '../../world/internal.js';
import { decode } from '../../world/storage/cells.js';

/** The turns in which a function that hides a machine is expected to have called it. */
const PATIENCE = 100;

export const DECLARE_HIDDEN =
  'If a function calls the machine that has it, say so: decider(fn, { parts: [machine] }).';

/**
 * Finds the weights that name no state. The deciders' traits give most states at once. A machine
 * that a plain function hides shows only once it has run, by the memory that holds its state.
 */
export class WeightCheck {
  readonly known = new Set<string>();
  readonly #entered = new Set<unknown>();
  #open: readonly string[];
  #opaque = false;
  #turns = 0;

  constructor(names: readonly string[]) {
    this.#open = names;
  }

  /** Whether every name has been found. */
  get settled(): boolean {
    return this.#open.length === 0;
  }

  declare(decide: unknown): void {
    const { states, opaque } = traitsOf(decide);
    for (const state of states) this.known.add(state);
    this.#opaque ||= opaque;
  }

  /** Notes an agent's machines after its turn. `weighed` says that the weights were in force. */
  observe(self: object, weighed: boolean): void {
    if (weighed) this.#turns++;
    if (!(self as { alive: boolean }).alive) return;
    for (const { spec, data } of tableOf(self).memories.columns) {
      if (spec.choices?.[0] !== '') continue;
      for (const state of spec.choices.slice(1)) this.known.add(state as string);
      this.#entered.add(decode(spec, data, rowOf(self)));
    }
  }

  /** A name that is taken to be wrong. `complete` says that no decider is still to be declared. */
  wrong(complete = true): string | undefined {
    const known = [...this.known];
    this.#open = this.#open.filter((name) => !this.known.has(name));
    const explored = this.#turns >= PATIENCE && known.every((state) => this.#entered.has(state));
    const exhausted = complete && (!this.#opaque || explored);
    return this.#open.find((name) => exhausted || meant(name, known) !== undefined);
  }
}
