import { fail, show } from '../../base/errors.js';
import { questionOf } from '../../world/internal.js';
import type { SteeringContext } from './context.js';
import { Neighbourhood, type NeighbourSource } from './neighbourhood.js';
import type { Neighbours } from './types.js';

/** Gives the neighbours of the body that is being steered. They last to the end of its turn. */
export type NeighbourFinder = (me: SteeringContext) => Neighbourhood;

/**
 * Makes the function with which a `steeringBehaviour` reads its neighbours as flat numbers. For a
 * `near` sensor of one kind, it reads the columns, and makes no object for any neighbour.
 * Behaviours that are given the same function share one query. `what` names the caller in errors.
 *
 * @example const mates = findNeighbours(near(bird, 5));
 */
export function findNeighbours<F, In>(
  neighbours: Neighbours<F, In>,
  what = 'findNeighbours()',
): NeighbourFinder {
  if (typeof neighbours !== 'function')
    fail(
      `${what} needs a function that lists agents, such as near(bird, 5), not ${show(neighbours)}.`,
    );
  const asked = questionOf(neighbours);
  const question = asked?.verb === 'near' && !Array.isArray(asked.kinds) ? asked : undefined;
  const list = neighbours as unknown as NeighbourSource['list'];
  const source: NeighbourSource = { list, question, what };
  return (me) => {
    const { neighbourhoods, turn, inputChanges } = me;
    if (me.gatheredIn !== turn) me.gathered = 0;
    me.gatheredIn = turn;
    for (let i = 0; i < me.gathered; i++)
      if (neighbourhoods[i].isOf(list, inputChanges)) return neighbourhoods[i];
    return (neighbourhoods[me.gathered++] ??= new Neighbourhood()).gather(me, source);
  };
}
