import { immutable } from '../base/plain.js';
import { declare } from './declarations.js';
import { specOf, type Field, type FieldSpec } from './fields.js';
import { decode } from './storage/cells.js';
import type { Column, NumberColumn } from './storage/column.js';
import { columnIndexOf } from './storage/memory-binding.js';
import type { Table } from './storage/table.js';
import type { Handle } from './turn/live-table.js';

/**
 * Something that each agent remembers, without a field in its kind. It lives in the snapshot, so
 * a run that uses it resumes exactly. Make it once, outside any callback.
 *
 * @example
 * const waited = memory('waited', 0);
 * act((self) => waited.set(self, waited.get(self) + 1));
 */
export function memory<T>(name: string, initial: T | Field<T>): Memory<T> {
  const spec = specOf(initial, `Memory "${name}"`);
  return declare('memory', new Memory(name, spec), spec.choices);
}

/**
 * A memory of several numbers, which are read and written together through a buffer of the
 * caller's. It is for inner loops; `memory` is simpler.
 *
 * @example const trail = numbers('trail', [0, 0, 0])
 */
export function numbers(name: string, initial: readonly number[]): Numbers {
  return new Numbers(name, immutable({ type: 'numbers', default: initial } as const));
}

interface Owner {
  readonly id: number;
  readonly alive: boolean;
}

/** What `memory()` makes. Its methods take a live agent, during a tick. */
export class Memory<T> {
  /** The last table that it was used in, by serial number, and its column's place there. */
  private lastTable = -1;
  private index = 0;

  /** @internal */
  constructor(
    /** Its name in a snapshot. */
    readonly name: string,
    /** Its type and its initial value. */
    readonly spec: FieldSpec,
  ) {}

  /** The frozen value that `agent` remembers. */
  get(agent: Owner): T {
    const table = (agent as unknown as Handle).$table;
    const row = table.recallable((agent as unknown as Handle).$row);
    const { data } = this.columnIn(table);
    return (
      this.spec.type === 'number' ? (data as Float64Array)[row] : decode(this.spec, data, row)
    ) as T;
  }

  /** Replaces what `agent` remembers. In a simultaneous stage it must be the agent whose turn it is. */
  set(agent: Owner, value: T): void {
    const table = (agent as unknown as Handle).$table;
    const row = table.writable((agent as unknown as Handle).$row);
    this.columnIn(table).put(row, value);
  }

  protected columnIn({ memories }: Table): Column {
    if (this.lastTable !== memories.serial) {
      this.index = columnIndexOf(memories, this);
      this.lastTable = memories.serial;
    }
    return memories.columns[this.index];
  }
}

/** What `numbers()` makes. */
export class Numbers extends Memory<readonly number[]> {
  /** Copies the agent's numbers to the start of `into`. */
  load(agent: Owner, into: Float64Array): void {
    const table = (agent as unknown as Handle).$table;
    const row = table.recallable((agent as unknown as Handle).$row);
    const { data, width } = this.columnIn(table) as NumberColumn;
    for (let i = 0; i < width; i++) into[i] = data[row * width + i];
  }

  /** Copies the agent's numbers from the start of `from`. */
  save(agent: Owner, from: Float64Array): void {
    const table = (agent as unknown as Handle).$table;
    const row = table.writable((agent as unknown as Handle).$row);
    (this.columnIn(table) as NumberColumn).putNumbers(row, from);
  }
}
