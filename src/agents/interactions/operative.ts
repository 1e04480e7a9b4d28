import { memory, type Memory } from '../../world/memory.js';
import type { World } from '../../world/agent.js';
import { cellsOf } from './cell-set.js';
import type { Family, Party } from './family.js';

/**
 * Whether an agent has yet to perform an interaction in this tick, or to be the target of an
 * exclusive one. With `when(operative)`, a chain that is no matrix gives up its turn too.
 */
export const operative = (agent: Pick<Party, 'id' | 'kind' | 'alive' | 'world'>): boolean =>
  spentOf(agent.kind).get(agent) !== agent.world.tick && !agent.world.isNewborn(agent);

/** Keeps track of which members of a family have used their turn in this tick. */
export class TurnLedger {
  readonly #spent: Memory<number> | undefined;
  readonly #cellSize: number;

  constructor({ kind, cellSize }: Family) {
    this.#spent = kind && spentOf(kind.name);
    this.#cellSize = cellSize;
  }

  isSpent(party: Party, world: World): boolean {
    const spent = this.#spent;
    const last = spent ? spent.get(party) : cellsOf(world, this.#cellSize).spent[party.cell];
    return last === world.tick;
  }

  /** Whether it has a turn that an exclusive interaction could use. The newborn have none. */
  isOperative(party: Party, world: World): boolean {
    return !this.isSpent(party, world) && !(this.#spent && world.isNewborn(party));
  }

  spend(party: Party, world: World): void {
    if (this.#spent) this.#spent.set(party, world.tick);
    else cellsOf(world, this.#cellSize).spent[party.cell] = world.tick;
  }
}

/** A cache of `spentOf`. */
const memories = new Map<string, Memory<number>>();

/**
 * The last tick in which each agent of a kind had an interaction, or 0. All matrices share it, so that teams
 * with different ones respect each other's turns. A memory is fastest for one kind, so each has its own.
 */
export function spentOf(kind: string): Memory<number> {
  let spent = memories.get(kind);
  if (!spent) memories.set(kind, (spent = memory('interacted', 0)));
  return spent;
}
