/** The commands that every run takes, besides its model's. */
import { fail } from '../../base/errors.js';
import { COPY, immutable } from '../../base/plain.js';
import type { World } from '../../world/agent.js';
import { Kind } from '../../world/kind.js';
import type { Place } from '../../world/space/space.js';
import { ReferenceColumn } from '../../world/storage/reference-column.js';
import type { Engine } from './engine.js';
import type { Command } from './inbox.js';
import type { Commands } from './model.js';
import { ANSWER, enterAnswer, type Answer } from './questions.js';

export const ADD = 'pincer:add';
export const SET = 'pincer:set';
export const REMOVE = 'pincer:remove';
export const TELL = 'pincer:tell';

/** What a host writes to one agent. In a copy, as in a save, its kind is plain data. */
export class AgentWrite {
  constructor(
    readonly kind: Pick<Kind, 'name' | 'fields'>,
    readonly id: number,
    readonly values: Record<string, unknown>,
  ) {}

  [COPY](): object {
    const { kind, id, values } = this;
    return immutable({ kind: { name: kind.name, fields: kind.fields }, id, values });
  }
}

/** The writes among some commands. */
export const writesIn = (commands: readonly Command[]): AgentWrite[] =>
  commands.flatMap(({ name, payload }) =>
    name === ADD || name === SET ? (payload as AgentWrite) : [],
  );

/** Each changes nothing if it throws. */
export function ownCommands(engine: Engine): Commands {
  const { store } = engine.runtime;
  const kindOf = ({ kind }: AgentWrite): Kind =>
    kind instanceof Kind ? (kind as Kind) : store.kindNamed(kind.name, kind.fields);
  const born = (id: number): number =>
    id >= 0 && id < store.nextId ? id : fail(`There has never been an agent ${id}.`);
  return {
    [ADD](world: World, write: AgentWrite) {
      store.nextId = write.id;
      world.spawn(kindOf(write), write.values);
    },
    [SET](world: World, write: AgentWrite) {
      const agent = world.find(kindOf(write), born(write.id));
      const other = agent ? undefined : world.find(write.id);
      if (other) fail(`Agent ${write.id} is of kind "${other.kind}", not "${write.kind.name}".`);
      // Only a reference and the move can still be refused, so they go first.
      const { position, ...fields } = write.values as { position?: Place };
      for (const column of agent ? store.table(kindOf(write)).columns : [])
        if (column instanceof ReferenceColumn) column.admitted(write.values[column.name]);
      if (position !== undefined) agent?.moveTo(position);
      if (agent) Object.assign(agent, fields);
    },
    [REMOVE]: (world: World, id: number) => world.find(born(id))?.die(),
    [TELL]: (_: World, { id, type, data }: { id: number; type: string; data: unknown }) =>
      engine.tell(id, type, data),
    [ANSWER]: (_: World, answer: Answer) => enterAnswer(engine.slots, answer),
  };
}
