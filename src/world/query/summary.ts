import type { ChangeLog } from '../storage/change-log.js';
import type { Column } from '../storage/column.js';
import type { Table } from '../storage/table.js';

/** Something worked out from a whole table, which follows its changes until the stage ends. */
export abstract class Summary {
  private log: ChangeLog | undefined = undefined;

  protected constructor(protected readonly table: Table) {}

  /** Works everything out afresh. */
  protected abstract build(): void;

  /** Brings it up to date with a change to one row. */
  abstract update(row: number): void;

  /** Builds it, and starts to follow `columns`. In a simultaneous stage nothing changes that it can see. */
  protected start(columns: readonly Column[]): void {
    if (this.table.sequential) this.log = this.table.watch(columns);
    this.build();
  }

  /** Takes in the changes so far. Call it before each reading. */
  catchUp(): this {
    const { log } = this;
    if (log !== undefined && log.rows.length > 0) log.drain(this.table.visible, this);
    return this;
  }
}
