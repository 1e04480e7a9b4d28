/** Reading a decider's state in one way, from a live agent and from a snapshot. */
import { fail, show } from '../../base/errors.js';
import { immutable } from '../../base/plain.js';
import type { Identified } from '../../world/agent.js';
import { isLive } from '../../world/internal.js';
import { checkId } from '../../world/kind.js';
import type { Memory } from '../../world/memory.js';
import { columnsOf } from '../../world/snapshot/population.js';
import type { Snapshot } from '../../world/snapshot/snapshot.js';
import { WorldSnapshot } from '../../world/snapshot/world-snapshot.js';
import { decode, searchIds } from '../../world/storage/cells.js';

/** Gives the value that one agent holds in a memory. */
export type Recall = <T>(memory: Memory<T>) => T;

/** Builds one agent's state from its memories. `kind` is the name of the agent's kind. */
export type StateReader<S> = (recall: Recall, kind: string) => S;

/** A decider whose state can be read. `S` is the type of that state. */
export interface Stateful<S> {
  /** The state of a live agent, as frozen plain data. */
  stateOf(agent: { readonly id: number; readonly alive: boolean }): S;
  /** The state that an agent had in a snapshot. Give a copy of the agent, or its id. */
  stateOf(agent: Identified, snapshot: Snapshot): S;
}

/** What `stateOf` of the decider `name` returns. `snapshot` is an index when `map` calls it. */
export function readState<S>(
  name: string,
  read: StateReader<S>,
  agent: Identified,
  snapshot: unknown,
): S {
  const what = `stateOf() of "${name}"`;
  if (snapshot instanceof WorldSnapshot)
    return immutable(readStored(what, read, agent, snapshot)) as S;
  if (snapshot !== undefined && typeof snapshot !== 'number')
    fail(`${what} takes a snapshot second, such as run.snapshot, not ${show(snapshot)}.`);
  if (!isLive(agent))
    fail(`${what} needs a live agent. Outside a callback, write stateOf(agent, snapshot).`);
  const live = agent as { id: number; alive: boolean; kind: string };
  return immutable(read((memory) => memory.get(live), live.kind)) as S;
}

function readStored<S>(
  what: string,
  read: StateReader<S>,
  agent: Identified,
  { populations, tick }: Snapshot,
): S {
  const id = checkId(agent);
  for (const population of Object.values(populations)) {
    const { kind, ids, memories } = columnsOf(population as NonNullable<typeof population>);
    const row = searchIds(ids, ids.length, id);
    if (ids[row] !== id) continue;
    const recall = ({ name, spec }: Memory<unknown>): unknown => {
      // Namesakes are stored in the order of their first use, which a snapshot does not record.
      if (memories.some((stored) => stored.name === `${name}#2`))
        fail(
          `${what} cannot tell apart two memories of "${kind}" that are both named "${name}". ` +
            'Rename one of their deciders, or read the live agent.',
        );
      const stored = memories.find((each) => each.name === name);
      const value = stored ? decode(stored.spec, stored.cells, row) : spec.default;
      if (spec.choices && !spec.choices.includes(value as never))
        fail(
          `${what} finds ${show(value)} for agent ${id}, which is none of its states. ` +
            `Ask the other decider named "${name}", which that agent runs.`,
        );
      return value;
    };
    return read(recall as Recall, kind);
  }
  return fail(`${what} finds no agent ${id} at tick ${tick}. Read a snapshot in which it lives.`);
}
