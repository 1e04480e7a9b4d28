import { plain } from '../../base/plain.js';
import type { AgentData } from '../agent.js';
import { decode, searchIds, type Cells } from '../storage/cells.js';
import { refuseField, type FieldSpec } from '../fields.js';
import type { PopulationData } from '../storage/table.js';

/** @internal The columns themselves, which nothing outside the world may hold. */
export let columnsOf: (population: Population) => PopulationData;

/** The agents of one kind in a snapshot. */
export class Population<F = Record<string, unknown>> {
  /** Frozen copies in order of id, made when first read. */
  declare readonly agents: readonly AgentData<F>[];
  /** What the agents remember, by the memory's name, in the same order. Absent if nothing. */
  declare readonly memories?: Readonly<Record<string, readonly unknown[]>>;
  readonly #data: PopulationData;
  #agents: readonly AgentData<F>[] | undefined;

  // Being the object's own, these getters are seen by JSON and by deep comparisons.
  static readonly #AGENTS = {
    enumerable: true,
    get(this: Population): unknown {
      return (this.#agents ??= this.#rows((row) => this.#agent(row)));
    },
  };

  static readonly #MEMORIES = {
    enumerable: true,
    get(this: Population): unknown {
      const entries = this.#data.memories.map(({ name, spec, cells }) => [
        name,
        this.#rows((row) => plain(decode(spec, cells, row))),
      ]);
      return Object.freeze(Object.fromEntries(entries));
    },
  };

  static {
    columnsOf = (population) => population.#data;
  }

  /** @internal */
  constructor(data: PopulationData) {
    this.#data = data;
    Object.defineProperty(this, 'agents', Population.#AGENTS);
    if (data.memories.length > 0) Object.defineProperty(this, 'memories', Population.#MEMORIES);
    Object.freeze(this);
  }

  /** The name of the kind. */
  get kind(): string {
    return this.#data.kind;
  }

  /** How the kind's fields are declared. */
  get fields(): Readonly<Record<string, FieldSpec>> {
    return this.#data.fields;
  }

  /** How many agents there are. */
  get size(): number {
    return this.#data.ids.length;
  }

  /** A frozen copy of the agent with this id, if there is one. */
  find(id: number): AgentData<F> | undefined {
    const { ids } = this.#data;
    const row = searchIds(ids, ids.length, id);
    return ids[row] === id ? this.#agent(row) : undefined;
  }

  /**
   * A copy of one field (or `id`) for all agents, with no object made for each. A vector's axes
   * follow one another, and a boolean or a choice is its index among `fields[field].choices`.
   */
  column(field: string): Cells {
    const { ids, columns, fields, kind } = this.#data;
    if (field === 'id') return ids.slice();
    const names = Object.keys(fields);
    if (!names.includes(field)) refuseField(kind, fields, field);
    return columns[names.indexOf(field)].slice();
  }

  [Symbol.for('nodejs.util.inspect.custom')](): unknown {
    return this.agents;
  }

  #rows<T>(read: (row: number) => T): readonly T[] {
    const values: T[] = [];
    for (let row = 0; row < this.size; row++) values.push(read(row));
    return Object.freeze(values);
  }

  #agent(row: number): AgentData<F> {
    const { ids, kind, fields, columns } = this.#data;
    const agent: Record<string, unknown> = { id: ids[row], kind };
    let i = 0;
    for (const name in fields) agent[name] = decode(fields[name], columns[i++], row);
    return Object.freeze(agent) as AgentData<F>;
  }
}
