import type { Table } from '../../world/storage/table.js';
import type { AgentSubscription } from './agent-subscription.js';

/** One behaviour's subscriptions, kept in step with the rows of its table. */
export class Subscriptions {
  private readonly byRow: (AgentSubscription | undefined)[] = [];
  private readonly ids: number[] = [];
  private compactions = 0;

  constructor(private readonly create: (id: number) => AgentSubscription) {}

  at(row: number, table: Table): AgentSubscription {
    const { byRow, ids } = this;
    while (byRow.length <= row) {
      ids.push(table.ids.data[byRow.length]);
      byRow.push(undefined);
    }
    return (byRow[row] ??= this.create(ids[row]));
  }

  /** Unsubscribes those whose agents have left `table`. */
  closeDead(table: Table): void {
    if (this.compactions === table.compactions) return;
    this.compactions = table.compactions;
    const { byRow, ids } = this;
    const living = table.ids.data;
    let row = 0;
    for (let i = 0; i < ids.length; i++)
      if (row < table.count && ids[i] === living[row]) {
        ids[row] = ids[i];
        byRow[row++] = byRow[i];
      } else byRow[i]?.close();
    ids.length = byRow.length = row;
  }

  close(): void {
    for (const subscription of this.byRow.splice(0)) subscription?.close();
  }
}
