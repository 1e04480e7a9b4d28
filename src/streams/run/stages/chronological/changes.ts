import type { Follower, Watcher } from '../../../../world/storage/change-log.js';
import { follow } from '../../../../world/storage/follow.js';
import type { Table } from '../../../../world/storage/table.js';

/** The agents of one table that have been noted. Rows shift, so it keeps ids. */
class ChangedAgents implements Watcher {
  /** Those up to the last `collect`. They may repeat. */
  readonly ids: number[] = [];
  /** Whether there were so many that every agent must count as changed. */
  all = false;
  private readonly noted: number[] = [];

  constructor(readonly table: Table) {}

  /** Whether there have been any since the last `collect`. */
  get pending(): boolean {
    return this.noted.length > 0;
  }

  note(row: number): void {
    const { noted, table } = this;
    const { length } = noted;
    const id = table.ids.data[row];
    if (length === 0 || (noted[length - 1] !== id && length <= table.count + 64)) noted.push(id);
  }

  collect(): void {
    const { ids, noted } = this;
    this.all = noted.length > this.table.count;
    while (ids.length > 0) ids.pop();
    while (noted.length > 0) ids.push(noted.pop() as number);
  }
}

/** The agents of one table that have been born or changed, or have died. */
export class TableChanges extends ChangedAgents implements Follower {
  /** Those whose links or waits have changed, which outdates their own rates and no neighbour's. */
  readonly own: ChangedAgents;

  constructor(table: Table) {
    super(table);
    this.own = new ChangedAgents(table);
    follow(table, this);
  }
}

/** The changes to each table that anyone has asked about. */
export class ChangesByTable {
  private readonly list: TableChanges[] = [];

  get pending(): boolean {
    const { list } = this;
    for (let i = 0; i < list.length; i++) if (list[i].pending || list[i].own.pending) return true;
    return false;
  }

  of(table: Table): TableChanges {
    const { list } = this;
    for (let i = 0; i < list.length; i++) if (list[i].table === table) return list[i];
    return (list[list.length] = new TableChanges(table));
  }

  collect(): void {
    const { list } = this;
    for (let i = 0; i < list.length; i++) {
      list[i].collect();
      list[i].own.collect();
    }
  }
}
