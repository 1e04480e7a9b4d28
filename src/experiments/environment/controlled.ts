import { callable, checkArity } from '../../base/options.js';
import { explain, inspected } from '../../streams/chain/inspection.js';
import { decider, type Decider } from '../../streams/operators/decider.js';
import type { Agent } from '../../world/agent.js';
import { memory } from '../../world/memory.js';

/** The latest action that an environment was given for an agent. */
export const givenAction = memory<unknown>('action', undefined);

let used = false;

/**
 * Whether this program has made any `controlled` decider. If not, nothing can read an action. It is
 * no trait, since a plain function may call such a decider, and only late in an episode.
 */
export const anyControlled = (): boolean => used;

/**
 * A decider that gives the action from outside if an environment controls this agent, and
 * otherwise asks `otherwise`. The model runs as usual when there is no environment.
 *
 * @example decide(controlled((self) => self.random.int(4)))
 */
export function controlled<F, In, Out>(otherwise: Decider<F, In, Out>): Decider<F, In, Out> {
  checkArity(arguments, 1, 'controlled()');
  callable(otherwise, 'The decider of controlled()');
  used = true;
  const decide = (self: Agent<F>, input: In): Out | undefined => {
    const action = givenAction.get(self) as Out | undefined;
    if (action === undefined) return otherwise(self, input);
    if (inspected()) explain({ by: 'environment', summary: 'told from outside', detail: action });
    return action;
  };
  return decider(decide, { parts: [otherwise] });
}
