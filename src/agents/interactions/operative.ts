import { memory } from '../../world/memory.js';
import type { World } from '../../world/world.js';
import { boardOf } from './cells.js';
import type { Family, Party } from './family.js';

/** Every matrix shares it, so that teams with different matrices respect one another's turns. */
const spent = memory('interacted', 0);

/**
 * Whether an agent has yet to perform an interaction in this tick, or to be the target of an
 * exclusive one. With `when(operative)`, a chain that is no matrix gives up its turn too.
 */
export const operative = (agent: { id: number; alive: boolean; world: World }): boolean =>
  spent.get(agent) !== agent.world.tick && !agent.world.isNewborn(agent);

/** Whether a member of `family` still has its turn, supposing that it is no newborn. */
export const isFree = ({ kind, cellSize }: Family, party: Party, world: World): boolean =>
  (kind ? spent.get(party) : boardOf(world, cellSize).spent[party.cell]) !== world.tick;

export function spend({ kind, cellSize }: Family, party: Party, world: World): void {
  if (kind) spent.set(party, world.tick);
  else boardOf(world, cellSize).spent[party.cell] = world.tick;
}
