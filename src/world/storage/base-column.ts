import type { FieldSpec } from '../fields.js';
import type { Cells } from './cells.js';
import type { Watcher } from './change-log.js';
import type { Journal } from './journal.js';

/**
 * A working array, written in place, and the last sealed copy of it, which snapshots share.
 * A column that nobody writes is never copied.
 */
export abstract class BaseColumn<C extends Cells> {
  /** What other agents read: `data` itself, or in a simultaneous stage the sealed copy. */
  seen: C;
  /** Absent once `data` has changed. */
  sealed: C | undefined = undefined;
  /** Who wants to know which rows change in this stage. */
  logs: readonly Watcher[] | undefined = undefined;
  /** Kept only while the column has `logs` in every stage, and its rows stay where they are. */
  journal: Journal | undefined = undefined;

  constructor(
    readonly name: string,
    readonly spec: FieldSpec,
    readonly width: number,
    public data: C,
  ) {
    this.seen = data;
  }

  /** Checks `value` and writes it. */
  abstract put(row: number, value: unknown): void;

  /** Writes the default. */
  abstract reset(row: number): void;

  /** A copy of the first `count` rows. */
  protected abstract copy(count: number): C;

  /** Makes room for `capacity` rows. */
  abstract reserve(capacity: number): void;

  /** Keeps only `rows`, which ascend. */
  abstract keep(rows: Int32Array, count: number): void;

  /** Replaces the contents with a sealed copy. There must be room for it. */
  abstract load(cells: C): void;

  /** A copy of the first `count` rows. It is the last one again if nothing has been written. */
  seal(count: number): C {
    return (this.sealed ??= this.copy(count));
  }

  /** Starts a stage. In a simultaneous one, others read the copy that is sealed now. */
  begin(count: number, sequential: boolean): void {
    this.seen = sequential ? this.data : this.seal(count);
    this.logs = undefined;
  }

  /** Takes a sealed copy as its contents, without copying it. Nothing may write to it afterwards. */
  borrow(cells: C): void {
    this.data = this.seen = this.sealed = cells;
  }

  /** Must follow each write to `data`. */
  touch(row: number): void {
    this.sealed = undefined;
    if (this.logs !== undefined) this.log(row);
  }

  /** Tells the journal and the watchers of a change to a row. */
  log(row: number): void {
    this.journal?.note(row);
    if (this.logs !== undefined) for (const log of this.logs) log.note(row);
  }
}
