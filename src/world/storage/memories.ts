import { fail } from '../../base/errors.js';
import type { FieldSpec } from '../fields.js';
import type { Cells } from './cells.js';
import { createColumn, type Column } from './column.js';
import { cellsFor, refitted, storesAlike, valuesIn } from './recast.js';
import type { Rows } from './rows.js';

export interface MemoryData {
  readonly name: string;
  readonly spec: FieldSpec;
  readonly cells: Cells;
}

type Declaration = Pick<MemoryData, 'name' | 'spec'>;

let tablesMade = 0;
const MAX_MEMORIES = 1000;

/** The memory columns of one table. Each is made when it is first used. */
export class Memories {
  readonly columns: Column[] = [];
  /** Differs for each table, and after each `load`, so that a memory can cache its column's place. */
  serial = tablesMade++;
  /** Whether two memories share a name. Only the order of their first use tells them apart. */
  namesakes = false;
  private readonly owners = new Map<Declaration, number>();

  constructor(
    private readonly rows: Rows,
    private readonly kind: string,
  ) {}

  indexOf(memory: Declaration): number {
    return this.owners.get(memory) ?? this.adopt(memory);
  }

  /** The column of this name. It is made if there is a `spec` for it. */
  named(name: string, spec?: FieldSpec): Column | undefined {
    const { columns } = this;
    for (let i = 0; i < columns.length; i++) if (columns[i].name === name) return columns[i];
    return spec && this.add(name, spec);
  }

  reset(row: number): void {
    const { columns } = this;
    for (let i = 0; i < columns.length; i++) columns[i].reset(row);
  }

  seal(count: number): MemoryData[] {
    return this.columns.map((column) => ({
      name: column.name,
      spec: column.spec,
      cells: column.seal(count),
    }));
  }

  /** Replaces the columns. A memory that has been used keeps its place, unless that is gone. */
  load(memories: readonly MemoryData[]): void {
    this.serial = tablesMade++;
    this.columns.length = 0;
    for (const [memory, index] of this.owners)
      if (index >= memories.length) this.owners.delete(memory);
    for (const { name, spec, cells } of memories) this.add(name, spec).load(cells as never);
  }

  private adopt(memory: Declaration): number {
    if (this.owners.size === MAX_MEMORIES)
      fail(
        `Kind "${this.kind}" uses over ${MAX_MEMORIES} memories, the last named ` +
          `"${memory.name}". Make it, or the operator that holds it, once, outside the callback.`,
      );
    const taken = new Set([...this.owners.values()].map((index) => this.columns[index].name));
    let { name } = memory;
    for (let n = 2; taken.has(name); n++) name = `${memory.name}#${n}`;
    this.namesakes ||= name !== memory.name;
    const column = this.named(name, memory.spec) as Column;
    const index = this.columns.indexOf(column);
    if (!storesAlike(column.spec, memory.spec))
      this.columns[index] = this.recast(column, memory.spec);
    this.owners.set(memory, index);
    return index;
  }

  /** A column from a snapshot, as today's declaration would have stored it. */
  private recast({ name, spec: stored, data, logs }: Column, spec: FieldSpec): Column {
    const column = createColumn(name, spec);
    // An agent that was added before this declaration turned up may have nothing here.
    const values = valuesIn(stored, data, this.rows.count).map((value) => value ?? spec.default);
    column.reserve(this.rows.capacity);
    const what = `Memory "${name}" of kind "${this.kind}"`;
    column.load(cellsFor(spec, refitted(values, stored, spec, what), what) as never);
    column.logs = logs;
    return column;
  }

  private add(name: string, spec: FieldSpec): Column {
    const column = createColumn(name, spec);
    column.reserve(this.rows.capacity);
    for (let row = 0; row < this.rows.count; row++) column.reset(row);
    column.logs = this.rows.followers;
    this.columns.push(column);
    return column;
  }
}
