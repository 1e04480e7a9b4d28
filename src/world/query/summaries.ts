import type { NumberColumn } from '../storage/column.js';
import type { Table } from '../storage/table.js';
import type { FieldFilter } from './field-filter.js';
import { SegmentTree, type Operation } from './segment-tree.js';
import type { Summary } from './summary.js';

/** A table this small is as quick to go through. */
const FEW = 32;
const MAX_TREES = 32;

/** The summaries of one table in the present stage. Each is made when a query first needs it. */
export class Summaries {
  private trees: SegmentTree[] = [];
  private counts: Summary[] = [];
  private stage = -1;

  constructor(private readonly table: Table) {}

  get worthwhile(): boolean {
    return this.table.visible > FEW;
  }

  /** A tree over the rows that pass `filter`, or nothing if going through them is as good. */
  tree(
    filter: FieldFilter,
    operation: Operation,
    column?: NumberColumn,
    axis = 0,
  ): SegmentTree | undefined {
    const { table } = this;
    if (!this.worthwhile) return undefined;
    if (this.stage !== table.stage) this.forget();
    const { trees } = this;
    for (let i = 0; i < trees.length; i++) {
      const tree = trees[i];
      const alike = tree.column === column && tree.operation === operation && tree.axis === axis;
      if (alike && tree.filter.equals(filter)) return tree.catchUp();
    }
    if (trees.length === MAX_TREES || filter.reference) return undefined;
    trees.push(new SegmentTree(table, filter.copy(), operation, column, axis));
    return trees.at(-1);
  }

  /** This stage's counts by cell, to which `discrete/cell-counts.ts` adds. */
  byCell(): Summary[] {
    if (this.stage !== this.table.stage) this.forget();
    return this.counts;
  }

  private forget(): void {
    this.stage = this.table.stage;
    this.trees = [];
    this.counts = [];
  }
}
