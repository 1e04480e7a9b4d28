import { fail } from '../../base/errors.js';
import { SearchableTable } from '../query/searchable-table.js';
import type { Cells } from '../storage/cells.js';
import { NumberColumn } from '../storage/column.js';
import { NOBODY } from '../storage/rows.js';
import type { PopulationData } from '../storage/table.js';
import type { Stamped } from './relations.js';

/** What ties a live agent to its row. */
export interface RowHandle extends Stamped {
  /** Its row. Once it has died and left the table, −1 − its id. */
  $row: number;
  /** The arrays in which its fields are read, one for each column. */
  $cells: readonly Cells[];
}

/** An object that throws on any read. It replaces the arrays of a dead or idle agent, so that a getter needs no test. */
const refusing = (refuse: () => never): never => new Proxy({}, { get: refuse }) as never;
const OUTSIDE_TICK = refusing(refuseOutside);
const UNSHARED: unknown[] = [undefined];
const DEPARTED = refusing(refuseDeparted);

/** About as many agents as fit in a processor's cache, with their vectors. */
export const CACHED_ROWS = 8192;
/** Takes what `prefetch` reads, or V8 would leave the reads out. */
const sink = new Float64Array(1);

/** A table that keeps one handle for each agent, for its life, and keeps it pointed at the agent's row. */
export abstract class HandleTable<H extends RowHandle> extends SearchableTable {
  /** Each row's agent, from when it is first needed. */
  readonly handles: (H | undefined)[] = [];
  /** Each column's `seen` or frozen vectors. The actor reads the second list: its `data`, and no shared vector. */
  private readonly seenCells: Cells[] = [];
  private readonly ownCells: Cells[] = [];
  /** The rows of those that have died in this stage. */
  readonly dying: number[] = [];

  protected abstract create(row: number, cells: readonly Cells[]): H;

  handle(row: number): H {
    return this.handles[row] ?? this.createHandle(row);
  }

  /**
   * Makes the handle of a row, and those that the rows around it lack. Made together they lie side by
   * side in memory, and not scattered among the garbage of their turns.
   */
  createHandlesAround(row: number): H {
    const { handles } = this;
    let next = row;
    while (next > 0 && handles[next - 1] === undefined) next--;
    while (next < this.visible && handles[next] === undefined) this.createHandle(next++);
    return this.handle(row);
  }

  /** The agent with this id, if queries can find it. */
  withId(id: number): H | undefined {
    const row = this.rowOf(id);
    return row >= 0 && row < this.visible && this.isVisible(row) ? this.handle(row) : undefined;
  }

  /** Makes one of its agents the actor, which needs no handle yet. */
  protected enter(row: number): void {
    this.leave();
    const handle = this.handles[row];
    if (handle !== undefined) handle.$cells = this.ownCells;
    this.actorRow = row;
  }

  leave(): void {
    if (this.actorRow !== NOBODY) {
      const handle = this.handles[this.actorRow];
      if (handle !== undefined) handle.$cells = this.seenCells;
    }
    this.actorRow = NOBODY;
  }

  /** Makes its agents unreadable until the next stage begins. */
  close(): void {
    for (let i = 0; i < this.seenCells.length; i++)
      this.seenCells[i] = this.ownCells[i] = OUTSIDE_TICK;
  }

  override reserve(capacity: number): void {
    if (capacity <= this.capacity) return;
    super.reserve(capacity);
    while (this.handles.length < capacity) this.handles.push(undefined);
    this.bind();
  }

  override begin(sequential: boolean): void {
    super.begin(sequential);
    this.bind();
  }

  override kill(row: number): void {
    if (this.dead[row] === 0) this.dying.push(row);
    super.kill(row);
  }

  /**
   * Reads what the turns of these agents will need, in tight loops, in which the waits for memory
   * overlap. Each turn would wait for its own, one after another.
   */
  prefetchActors(rows: Int32Array, size: number): void {
    const { columns, locator } = this;
    let read = this.readHandles(rows, size);
    for (let i = 0; i < columns.length; i++) {
      const column = columns[i];
      const used = column.sealed === undefined || column === locator?.column;
      if (used && column instanceof NumberColumn) read += column.prefetch(rows, size);
    }
    if (locator !== undefined && this.count > CACHED_ROWS) read += locator.prefetch(rows, size);
    sink[0] = read;
  }

  /** The same for neighbours, and the vectors that others read of them. */
  protected prefetch(rows: Int32Array, size: number): void {
    const { columns } = this;
    let read = this.readHandles(rows, size);
    for (let i = 0; i < columns.length; i++)
      if (columns[i].width > 1) read += (columns[i] as NumberColumn).prefetchVectors(rows, size);
    sink[0] = read;
  }

  protected override keep(rows: Int32Array, count: number): void {
    const { handles, dying } = this;
    for (let row = dying.pop(); row !== undefined; row = dying.pop()) this.detach(row);
    for (let row = 0; row < count; row++) {
      const handle = (handles[row] = handles[rows[row]]);
      if (handle !== undefined) handle.$row = row;
    }
    handles.fill(undefined, count, this.count);
    super.keep(rows, count);
  }

  /** Rows are only added between one snapshot and the undoing of a command, so the others keep their agents. */
  override load(data: PopulationData): void {
    for (let row = data.ids.length; row < this.count; row++) this.detach(row);
    this.dying.length = 0;
    super.load(data);
  }

  private readHandles(rows: Int32Array, size: number): number {
    const { handles } = this;
    let read = 0;
    for (let i = 0; i < size; i++) {
      const handle = handles[rows[i]];
      if (handle !== undefined) read ^= handle.$stamp;
    }
    return read;
  }

  private createHandle(row: number): H {
    const own = row === this.actorRow;
    return (this.handles[row] = this.create(row, own ? this.ownCells : this.seenCells));
  }

  private detach(row: number): void {
    const handle = this.handles[row];
    if (handle === undefined) return;
    const gone = -1 - this.ids.data[row];
    // One float here, even a whole one, would make V8 box the row of every agent.
    handle.$row = gone > -0x40000000 ? gone | 0 : gone;
    handle.$cells = DEPARTED;
    handle.$stamp = 0;
    this.handles[row] = undefined;
  }

  private bind(): void {
    const { columns } = this;
    for (let i = 0; i < columns.length; i++) {
      const column = columns[i];
      this.seenCells[i] = column.width > 1 ? (column as NumberColumn).vectors : column.seen;
      this.ownCells[i] = column.width > 1 ? UNSHARED : column.data;
    }
  }
}

export function refuseOutside(): never {
  return fail(
    'This is a live agent from a turn that has ended, and its run is not making a tick. ' +
      'Read a snapshot, or keep a copy made with plain().',
  );
}

export function refuseDeparted(): never {
  return fail(
    'This agent has died since it was found. Ask whether it is alive first, or keep a copy made with plain().',
  );
}
