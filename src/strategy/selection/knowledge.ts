import { plain } from '../../base/plain.js';
import type { AgentData } from '../../world/agent.js';
import { currentWorld } from '../../world/internal.js';
import type { Situation } from './situation.js';

/** What a team knows of the present, from which it estimates payoffs. */
export interface Knowledge<A = AgentData> extends Situation {
  /** Copies of its own agents. Of the others it has only `rivals[name].seen`. */
  readonly agents: readonly A[];
}

/** The situation, with copies of the team's own agents from the world now stepping. */
export function knowledgeOf(situation: Situation): Knowledge {
  const world = currentWorld();
  const agents = (situation.members ?? []).flatMap(
    (id) => (typeof id === 'number' && plain(world?.find(id))) || [],
  );
  return { ...situation, agents };
}
