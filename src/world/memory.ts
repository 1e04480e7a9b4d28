import { createColumn, decode, type Cells, type Column } from './column.js';
import { fail } from './errors.js';
import { specOf, type Field, type FieldSpec } from './fields.js';
import type { MemoryData } from './population.js';
import type { Table } from './table.js';
import { turn, writableRowOf } from './turn.js';
import { tableAt, type View } from './view.js';

/**
 * Something that each agent remembers, without a field in its kind. It lives in the snapshot, so
 * a run that uses it resumes exactly. Make it once, outside any callback.
 *
 * @example
 * const waited = memory('waited', 0);
 * act((self) => waited.set(self, waited.get(self) + 1));
 */
export function memory<T>(name: string, initial: T | Field<T>): Memory<T> {
  return new Memory(name, specOf(initial, `Memory "${name}"`));
}

interface Owner {
  readonly id: number;
  readonly alive: boolean;
}

export class Memory<T> {
  constructor(
    readonly name: string,
    readonly spec: FieldSpec,
  ) {}

  /** The frozen value that `agent` remembers. */
  get(agent: Owner): T {
    const { $kind: kind, $slot: slot } = agent as View;
    const column = tableAt(kind, slot).memories.columnOf(this);
    const row = slot === turn.self ? turn.rows[slot] : writableRowOf(slot);
    return decode(this.spec, column.data, row) as T;
  }

  set(agent: Owner, value: T): void {
    const { $kind: kind, $slot: slot } = agent as View;
    tableAt(kind, slot).memories.columnOf(this).put(writableRowOf(slot), value);
  }
}

const MAX_MEMORIES = 1000;

/** The memory columns of one table. Each is made when it is first used. */
export class Memories {
  readonly columns: Column[] = [];
  readonly #owners = new Map<object, Column>();

  constructor(private readonly table: Table) {}

  columnOf(memory: Memory<unknown>): Column {
    return this.#owners.get(memory) ?? this.#adopt(memory);
  }

  /** The column of this name. It is made if there is a `spec` for it. */
  named(name: string, spec?: FieldSpec): Column | undefined {
    return this.columns.find((column) => column.name === name) ?? (spec && this.#add(name, spec));
  }

  reset(row: number): void {
    const { columns } = this;
    for (let i = 0; i < columns.length; i++) columns[i].put(row, columns[i].spec.default);
  }

  describe(sealed: Cells[]): MemoryData[] {
    return this.columns.map(({ name, spec }, i) => ({ name, spec, cells: sealed[i] }));
  }

  load(memories: readonly MemoryData[]): void {
    for (const { name, spec, cells } of memories) this.#add(name, spec).load(cells as never);
  }

  #adopt(memory: Memory<unknown>): Column {
    if (this.#owners.size === MAX_MEMORIES)
      fail(
        `Kind "${this.table.kind.name}" uses over ${MAX_MEMORIES} memories, the last named ` +
          `"${memory.name}". Make it, or the operator that holds it, once, outside the callback.`,
      );
    const taken = new Set([...this.#owners.values()].map(({ name }) => name));
    let { name } = memory;
    for (let n = 2; taken.has(name); n++) name = `${memory.name}#${n}`;
    // Namesakes are told apart by the order of first use, which only a replay repeats.
    if (name !== memory.name) this.table.store.hiddenState = true;
    const column = this.named(name, memory.spec) as Column;
    this.#owners.set(memory, column);
    return column;
  }

  #add(name: string, spec: FieldSpec): Column {
    const column = createColumn(name, spec);
    column.reserve(this.table.capacity);
    for (let row = 0; row < this.table.count; row++) column.put(row, spec.default);
    this.columns.push(column);
    return column;
  }
}
