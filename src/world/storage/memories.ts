import type { FieldSpec } from '../fields.js';
import type { Cells } from './cells.js';
import { createColumn, type Column } from './column.js';
import type { Rows } from './rows.js';

export interface MemoryData {
  readonly name: string;
  readonly spec: FieldSpec;
  readonly cells: Cells;
}

export type MemoryDeclaration = Pick<MemoryData, 'name' | 'spec'>;

let tablesMade = 0;

/** The memory columns of one table. Each is made when it is first used. */
export class Memories {
  readonly columns: Column[] = [];
  /** Differs for each table, and after each `load`, so that a memory can cache its column's place. */
  serial = tablesMade++;
  /** Whether two memories share a name. Only the order of their first use tells them apart. */
  namesakes = false;
  /** The place in `columns` of each memory that has been used. */
  readonly owners = new Map<MemoryDeclaration, number>();

  constructor(
    readonly rows: Rows,
    readonly kind: string,
  ) {}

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

  private add(name: string, spec: FieldSpec): Column {
    const column = createColumn(name, spec);
    column.reserve(this.rows.capacity);
    for (let row = 0; row < this.rows.count; row++) column.reset(row);
    column.logs = this.rows.followers;
    this.columns.push(column);
    return column;
  }
}
