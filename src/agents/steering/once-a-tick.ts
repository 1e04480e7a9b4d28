import { grown } from '../../base/grown.js';
import { Adopter } from '../../base/marks.js';
import { rowOf, tableOf, type LiveTable } from '../../world/internal.js';

/** Records who has moved in the present stage. A chain can emit twice in a tick, and must not move a body twice as far. */
export class OnceATick {
  /** For each row, the stage in which it last moved. */
  readonly #stages = new WeakMap<LiveTable, Float64Array>();
  #table: LiveTable | undefined = undefined;
  #last: Float64Array = new Float64Array(0);

  /** Whether this is the agent's first move, which it then counts. */
  admits(agent: object): boolean {
    const table = tableOf(agent);
    const row = rowOf(agent);
    table.turn.store.requireTick('Steering moves a body for one tick');
    return this.admitsRow(table, row);
  }

  admitsRow(table: LiveTable, row: number): boolean {
    if (table !== this.#table || row >= this.#last.length) this.#useTable(table);
    if (this.#last[row] === table.stage) return false;
    this.#last[row] = table.stage;
    return true;
  }

  #useTable(table: LiveTable): void {
    let stages = this.#stages.get(table) ?? new Float64Array(0);
    if (stages.length < table.capacity) stages = grown(stages, new Float64Array(table.capacity));
    this.#stages.set((this.#table = table), (this.#last = stages));
  }
}

const guardOfCopies = new OnceATick();

/** Ties a motion to the `steer` that decided it, in a private field that leaves it plain data. */
export class GuardedMotion extends Adopter {
  #once = guardOfCopies;

  static by<M extends object>(once: OnceATick, motion: M): M {
    new GuardedMotion(motion).#once = once;
    return motion;
  }

  /** All copies of motions, such as those from a `delay`, share one guard. */
  static guardOf(motion: object): OnceATick {
    return #once in motion ? motion.#once : guardOfCopies;
  }
}
