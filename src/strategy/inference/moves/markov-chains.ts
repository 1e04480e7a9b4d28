import { fail } from '../../../base/errors.js';
import { sum } from '../../../base/lists.js';
import type { MoveTable } from '../library/library.js';
import { MAX_STATES } from './move.js';

const CACHED_NUMBERS = 4e6;

/** A table's row: the states that it leads to, and their probabilities. */
type Row = { readonly to: number[]; readonly chance: number[] } | undefined;

/**
 * A library's tables as Markov chains over one numbering of the states. It caches their powers, for
 * moves across gaps.
 */
export class MarkovChains {
  readonly states: string[];
  readonly index: Map<string, number>;
  readonly #rows: Row[][];
  /** By starting state, and then by gap. */
  #cache: (Float64Array | undefined)[][] = [];
  #cached = 0;

  /** A policy that is not a table has `undefined` in its place. */
  constructor(tables: readonly (MoveTable | undefined)[], more: readonly string[] = []) {
    const names = tables.flatMap((table = {}) =>
      Object.entries(table).flatMap(([from, row]) => [from, ...Object.keys(row)]),
    );
    this.states = [...new Set([...names, ...more])];
    if (this.states.length > MAX_STATES)
      fail(`The library has ${this.states.length} states; the limit is ${MAX_STATES}. Merge some.`);
    this.index = new Map(this.states.map((name, i) => [name, i]));
    this.#rows = tables.map((table = {}) =>
      this.states.map((from) =>
        Object.hasOwn(table, from) ? this.#compile(table[from]) : undefined,
      ),
    );
  }

  /** The chance of each state `gap` ticks after `from`, at `state × policies + policy`. */
  after(from: number, gap: number): Float64Array {
    return this.#cache[from]?.[gap] ?? this.#compute(from, gap);
  }

  /** One row of one policy's table. */
  row(policy: number, from: number): Map<number, number> {
    const row = this.#rows[policy][from];
    return new Map(row?.to.map((to, k) => [to, row.chance[k]]));
  }

  #compile(row: MoveTable[string]): Row {
    const total = sum(Object.values(row));
    return {
      to: Object.keys(row).map((name) => this.index.get(name) as number),
      chance: Object.values(row).map((chance) => chance / total),
    };
  }

  #compute(from: number, gap: number): Float64Array {
    const policies = this.#rows.length;
    const size = this.states.length * policies;
    if (this.#cached > CACHED_NUMBERS) [this.#cache, this.#cached] = [[], 0];
    const known = (this.#cache[from] ??= []);
    known[0] ??= new Float64Array(size).fill(1, from * policies, (from + 1) * policies);
    let steps = gap;
    while (!known[steps]) steps--;
    let spread = known[steps] as Float64Array;
    for (; steps < gap; steps++) spread = this.#advance(spread);
    this.#cached += 2 * size;
    return (known[gap] = spread);
  }

  #advance(now: Float64Array): Float64Array {
    const next = new Float64Array(now.length);
    const [states, policies] = [this.states.length, this.#rows.length];
    for (let p = 0; p < policies; p++) {
      // From a state that a policy has no row for, it may go anywhere.
      let adrift = 0;
      for (let from = 0; from < states; from++) {
        const mass = now[from * policies + p];
        if (mass === 0) continue;
        const row = this.#rows[p][from];
        if (!row) adrift += mass;
        else
          for (let k = 0; k < row.to.length; k++)
            next[row.to[k] * policies + p] += mass * row.chance[k];
      }
      if (adrift > 0)
        for (let to = 0; to < states; to++) next[to * policies + p] += adrift / states;
    }
    return next;
  }
}
