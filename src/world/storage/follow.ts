/**
 * Following every change to a table, as a chronological stage does. Its events may be few, so a large
 * table's snapshots keep a journal of writes, and put their columns together only if they are read.
 */
import type { Cells } from './cells.js';
import type { Follower } from './change-log.js';
import type { Column } from './column.js';
import { Journal } from './journal.js';
import type { PopulationData, Table } from './table.js';

/** Up to this many rows, copying a column costs less than keeping a journal of it. */
const COPIED_UP_TO = 2048;

/** Whether a table keeps journals once it is followed. */
export const isLarge = ({ count }: Table): boolean => count > COPIED_UP_TO;

/** Tells `follower` of every birth, death and write in `table`, from now on. */
export function follow(table: Table, follower: Follower): void {
  table.followers = [...(table.followers ?? []), follower];
  table.sealLazily = sealTable;
  for (const column of table.stored()) column.logs = [...(column.logs ?? []), follower];
}

function sealTable(table: Table): PopulationData | undefined {
  if (!isLarge(table)) return undefined;
  const { count, kind } = table;
  const reads = table.columns.map((column) => sealColumn(column, count));
  let columns: Cells[] | undefined;
  return {
    kind: kind.name,
    fields: kind.fields,
    ids: table.ids.seal(count),
    get columns() {
      return (columns ??= reads.map((read) => read()));
    },
    memories: table.memories.columns.map((column) => {
      const read = sealColumn(column, count);
      return {
        name: column.name,
        spec: column.spec,
        get cells() {
          return read();
        },
      };
    }),
  };
}

/** As `column.seal`, but the copy may be put off until the function that is returned is called. */
function sealColumn(column: Column, count: number): () => Cells {
  const { journal, data } = column;
  if (journal && !journal.full) return journal.seal(data as Float64Array, count);
  const cells = column.seal(count);
  if (Array.isArray(cells)) return () => cells;
  return (column.journal = new Journal(cells, column.width)).seal(cells, count);
}
