import type { Snapshot } from '../../../world/snapshot/snapshot.js';
import { groupsTable, type Group, type GroupsTable } from './agents-table.js';
import { networksOf, type TableLayout } from './selection.js';

/** A row for each link of the given sets. Sets share the columns of fields that share a name. */
export const linksTable = (name: string, layouts: readonly TableLayout[]): GroupsTable =>
  groupsTable(name, layouts, { group: 'links', ids: { from: 'from', to: 'to' }, groupsOf });

function groupsOf(snapshot: Snapshot, wanted: (name: string) => boolean): Group[] {
  return networksOf(snapshot)
    .filter(({ name }) => wanted(name))
    .map((network) => {
      const { from, to, columns } = network.toData();
      const cells: Record<string, ReturnType<Group['column']>> = { from, to, ...columns };
      return { kind: network.name, size: from.length, column: (field) => cells[field] };
    });
}
