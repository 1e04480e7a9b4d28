import { fail } from '../../base/errors.js';
import { outOfLine } from '../../base/out-of-line.js';
import { isObject, truth } from '../../base/plain.js';
import type { Random } from '../../base/random.js';
import type { Kind } from '../kind.js';
import type { Search } from '../query/search.js';
import { kept, type Fold, type Results } from '../query/searchable-table.js';
import { Summaries } from '../query/summaries.js';
import { STRIDE, type NeighbourBuffer } from '../space/neighbour-buffer.js';
import type { Cells } from '../storage/cells.js';
import type { DataColumn } from '../storage/column.js';
import {
  CACHED_ROWS,
  HandleTable,
  refuseDeparted,
  refuseOutside,
  type RowHandle,
} from './handle-table.js';
import { AMBIGUOUS, refuseRelation, type Relations } from './relations.js';
import type { Turn } from './turn.js';

/** What a live agent is made of. */
export interface Handle extends RowHandle {
  readonly $table: LiveTable;
}

/**
 * An empty list of the same inner type as a full one. After meeting a second type, V8 may give up
 * compiling a user's loop over neighbours, which then takes twice as long.
 */
const NO_AGENTS = new Array<unknown>(1).fill(null).slice(1) as Handle[];

export type HandleClass = new (table: LiveTable, row: number, cells: readonly Cells[]) => Handle;

/** A kind's table in a running world. It says who may read and change an agent, and hands out the results of queries as live agents. */
export class LiveTable extends HandleTable<Handle> {
  readonly relations: Relations;
  private stream: Random | undefined = undefined;
  private Agent: HandleClass | undefined = undefined;

  constructor(
    kind: Kind,
    readonly turn: Turn<LiveTable>,
    /** The class of a kind's agents. */
    private readonly classOf: (kind: Kind) => HandleClass,
  ) {
    super(kind, turn.space, turn.store.occupancy);
    this.relations = turn.relations;
    this.summaries = new Summaries(this);
  }

  get random(): Random {
    return (this.stream ??= this.turn.store.streams.named(`kind:${this.kind.name}`));
  }

  /** Ends the turn before, and starts that of one of its agents. */
  beginTurn(row: number): void {
    const { turn } = this;
    if (turn.dirty) turn.finish();
    if (turn.actor !== this) {
      turn.actor?.leave();
      turn.actor = this;
      turn.random = this.random;
    }
    if (!this.sequential) turn.serial++;
    this.enter(row);
  }

  /** `row`, if its agent can be read now. */
  readable(row: number): number {
    if (row < 0) refuseDeparted();
    return this.turn.stepping ? row : refuseOutside();
  }

  /** `row`, if its agent can be changed now. */
  writable(row: number): number {
    return row === this.actorRow ? row : this.writableByAnother(row);
  }

  /** As `writable`, for reading a memory, which keeps no copy from the start of a simultaneous stage. */
  recallable(row: number): number {
    return row === this.actorRow ? row : this.recallableByAnother(row);
  }

  /** As `writable`, for a change to a vector or to the agent's place in the world. */
  movable(row: number): number {
    this.turn.sync();
    return this.writable(row);
  }

  /** Copies an agent's position to `point`. */
  pointOf(row: number, point: Float64Array): Float64Array {
    const locator = this.located();
    if (row !== this.actorRow) return locator.read(this.readable(row), point);
    this.turn.sync();
    return locator.read(row, point, locator.column.data);
  }

  /** A search that starts from an agent. */
  search(row: number): Search {
    if (row !== this.actorRow) this.readable(row);
    return this.turn.search().fromAgent(this, row);
  }

  /** An array or object field: a draft if it can be changed, and otherwise the frozen value. */
  readData(column: DataColumn, row: number): unknown {
    const value = this.cellsOf(column, this.readable(row))[row];
    if (!isObject(value) || (row !== this.actorRow && !this.sequential)) return value;
    this.turn.dirty = true;
    return this.turn.drafts.read(column, row);
  }

  /** A frozen copy of an agent, with its offset if it is a neighbour. */
  frozenCopy({ $row: row, $stamp: stamp }: Handle): object {
    const { base, found } = this.relations;
    this.turn.sync();
    this.flush(this.readable(row));
    // The actor is copied for its own sake too, however often others' queries have found it.
    if (stamp - base < (row === this.actorRow ? 0 : AMBIGUOUS)) return this.copier.agent(row);
    if (stamp < base) refuseRelation(stamp - base);
    return this.copier.neighbour(row, found.offsets, stamp - base);
  }

  override copy(results: NeighbourBuffer, index: number): object {
    this.flush(results.rows[index]);
    return super.copy(results, index);
  }

  override copies(results: NeighbourBuffer): object[] {
    if (this.turn.drafts.fields.length > 0)
      for (let i = 0; i < results.size; i++) this.flush(results.rows[i]);
    return super.copies(results);
  }

  override agent(results: NeighbourBuffer, index: number): Handle {
    const handle = this.handle(results.rows[index]);
    this.turn.dirty = true;
    if (results.isMeasured(index)) this.relations.note(handle, results, index);
    return handle;
  }

  override agents(search: Results): Handle[] {
    const { results } = search;
    const { size, rows } = results;
    if (size === 0) return NO_AGENTS.slice();
    const { handles, relations } = this;
    const agents = new Array<Handle>(size);
    if (this.count > CACHED_ROWS) this.prefetch(rows, size);
    this.turn.dirty = true;
    if (results.measured && relations.empty)
      for (
        let i = 0, stamp = relations.adopt(search);
        i < size;
        i++, stamp = (stamp + STRIDE) | 0
      ) {
        const row = rows[i];
        const known = handles[row];
        (agents[i] = known !== undefined ? known : this.handle(row)).$stamp = stamp;
      }
    else for (let i = 0; i < size; i++) agents[i] = this.agent(results, i);
    return agents;
  }

  override fold(search: Results, initial: unknown, next: Fold, self: object): unknown {
    const { results } = search;
    if (this.count > CACHED_ROWS) this.prefetch(results.rows, results.size);
    if (!results.measured || !this.relations.empty) return super.fold(search, initial, next, self);
    return foldRows.call(this, search, initial, next, self);
  }

  override passes(
    test: (other: never) => unknown,
    results: NeighbourBuffer,
    index: number,
  ): boolean {
    return truth(this.relations.test(this.handle(results.rows[index]), results, index, test));
  }

  protected create(row: number, cells: readonly Cells[]): Handle {
    const Agent = (this.Agent ??= this.classOf(this.kind));
    return new Agent(this, row, cells);
  }

  private flush(row: number): void {
    if (this.turn.drafts.fields.length > 0) this.turn.drafts.flush(this.columns, row);
  }

  private recallableByAnother(row: number): number {
    this.readable(row);
    if (this.sequential) return row;
    return fail(
      "In a simultaneous stage an agent reads only its own memories and its own deciders' states. " +
        'Copy what others should see to a field, or put this behaviour in sequential(…).',
    );
  }

  private writableByAnother(row: number): number {
    this.readable(row);
    if (this.sequential) return row;
    return fail(
      'In a simultaneous stage an agent changes only itself. To give, pay or push, put this behaviour ' +
        'in sequential(…), where every change counts. self.claim(other, …) is for what only one may have.',
    );
  }
}

/** Folds a callback's first results, with no list made of them. */
const foldRows = outOfLine(function (
  this: LiveTable,
  search: Results,
  initial: unknown,
  next: Fold,
  self: object,
): unknown {
  const { relations } = this;
  const { results } = search;
  const { size, rows } = results;
  const base = relations.adopt(search);
  let total = initial;
  this.turn.dirty = true;
  for (let i = 0; i < size; i++) {
    const agent = this.handle(rows[i]);
    // A query of `next`'s own may have found it first.
    if (agent.$stamp - base < AMBIGUOUS) agent.$stamp = (base + i * STRIDE) | 0;
    else relations.note(agent, results, i);
    total = kept(total, next(total, agent as never, self as never));
  }
  return total;
});
