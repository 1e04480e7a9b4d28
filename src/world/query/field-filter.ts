import { fail, show } from '../../base/errors.js';
import { isObject } from '../../base/plain.js';
import type { NeighbourBuffer } from '../space/neighbour-buffer.js';
import { decode, NO_AGENT } from '../storage/cells.js';
import { NumberColumn, type Column } from '../storage/column.js';
import type { Table } from '../storage/table.js';
import type { Criteria } from './criteria.js';

/** That a column's cell must equal, or must differ from, what it holds for some value. */
export interface Comparison {
  column: Column;
  cell: unknown;
  equal: boolean;
}

/** A query's `same`, `different` and values, as comparisons on one table's columns. */
export class FieldFilter {
  /** How many of `comparisons` are in use. The rest are kept for reuse. */
  size = 0;
  readonly comparisons: Comparison[] = [];

  bind(criteria: Criteria, table: Table, asker: Table | undefined, row: number): this {
    const { same, different, values } = criteria;
    this.size = 0;
    if (same !== undefined) this.compareWithAsker(table, same, asker, row, true);
    if (different !== undefined) this.compareWithAsker(table, different, asker, row, false);
    if (values !== undefined)
      for (const field in values) this.compare(table.column(field), values[field], true);
    return this;
  }

  get columns(): Column[] {
    return this.comparisons.slice(0, this.size).map(({ column }) => column);
  }

  /** The comparison by which a reference must be to one agent, if there is one. Its column's index can answer it. */
  get reference(): Comparison | undefined {
    for (let i = 0; i < this.size; i++) {
      const { column, cell, equal } = this.comparisons[i];
      if (equal && column.spec.type === 'reference' && cell !== NO_AGENT)
        return this.comparisons[i];
    }
    return undefined;
  }

  matches(row: number): boolean {
    for (let i = 0; i < this.size; i++) {
      const { column, cell, equal } = this.comparisons[i];
      if ((column.seen[row] === cell) !== equal) return false;
    }
    return true;
  }

  /** Drops the results that do not match. */
  keepMatching(results: NeighbourBuffer): void {
    for (let i = 0; i < this.size; i++) {
      const { column, cell, equal } = this.comparisons[i];
      if (column instanceof NumberColumn) keepNumbers(results, column.seen, cell as number, equal);
      else results.keep((index) => (column.seen[results.rows[index]] === cell) === equal);
    }
  }

  equals({ size, comparisons }: FieldFilter): boolean {
    for (let i = 0; i < size && size === this.size; i++) {
      const { column, cell, equal } = comparisons[i];
      const own = this.comparisons[i];
      if (own.column !== column || own.cell !== cell || own.equal !== equal) return false;
    }
    return size === this.size;
  }

  copy(): FieldFilter {
    const copy = new FieldFilter();
    for (const { column, cell, equal } of this.comparisons.slice(0, this.size))
      copy.add(column, cell, equal);
    return copy;
  }

  private compareWithAsker(
    table: Table,
    field: string,
    asker: Table | undefined,
    row: number,
    equal: boolean,
  ): void {
    const column = table.column(field);
    if (asker === table && (column as NumberColumn).choices !== undefined)
      return this.add(column, (table.cellsOf(column, row)[row] as number) | 0, equal);
    const own = askersColumn(asker, column.name);
    const value = decode(own.spec, (asker as Table).cellsOf(own, row), row);
    const { choices } = column.spec;
    // The asker's kind may have choices that this one lacks. Such a value equals no cell.
    if (choices) this.add(column, choices.indexOf(value as string), equal);
    else this.compare(column, value, equal);
  }

  private compare(column: Column, value: unknown, equal: boolean): void {
    if (column.width > 1 || (isObject(value) && column.spec.type !== 'reference'))
      fail(`A query cannot match "${column.name}" by ${show(value)}. Give where a function.`);
    if (column.spec.type === 'number' && typeof value !== 'number')
      fail(`Field "${column.name}" holds numbers, so ${show(value)} cannot match it.`);
    this.add(column, column instanceof NumberColumn ? column.encode(value) : value, equal);
  }

  private add(column: Column, cell: unknown, equal: boolean): void {
    if (this.size === this.comparisons.length) this.comparisons.push({ column, cell, equal });
    const comparison = this.comparisons[this.size++];
    comparison.column = column;
    comparison.cell = cell;
    comparison.equal = equal;
  }
}

function askersColumn(asker: Table | undefined, field: string): Column {
  if (!asker) fail(`Only an agent has a "${field}" to compare. Use where: { ${field}: … }.`);
  return asker.column(field);
}

/** Copying every result and keeping some avoids a branch that no processor can predict. */
function keepNumbers(
  results: NeighbourBuffer,
  cells: Float64Array,
  wanted: number,
  equal: boolean,
): void {
  const { rows, size, measured } = results;
  const flip = equal ? 0 : 1;
  let kept = 0;
  for (let i = 0; i < size; i++) {
    const row = rows[i];
    if (measured) results.take(results, i, kept);
    else rows[kept] = row;
    kept = (kept + (+(cells[row] === wanted) ^ flip)) | 0;
  }
  results.size = kept;
}
