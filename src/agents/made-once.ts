import { fail } from '../base/errors.js';
import { context } from '../streams/chain/context.js';
import { currentId, currentWorld } from '../world/internal.js';

/**
 * A decider that remembers must be made once: one that is made in an agent's callback would get a new
 * memory in each turn. If it is being made in a callback, this gives a check that refuses agents of the
 * same run. Other runs pass, since a callback may build a model for a rollout.
 */
export function madeOnce(what: string): ((self: { readonly world: unknown }) => void) | undefined {
  if (currentId() === undefined || context.subscription) return undefined;
  const world = currentWorld();
  return (self) => {
    if (self.world === world)
      fail(`${what} was made in a callback, and would forget its state. Make it once, outside.`);
  };
}
