import { fail } from '../../base/errors.js';
import { grown } from '../../base/grown.js';
import { refuseField, type FieldSpec } from '../fields.js';
import type { Kind } from '../kind.js';
import type { Occupancy } from '../space/occupancy.js';
import type { Place, Space } from '../space/space.js';
import { ChangeLog } from './change-log.js';
import { searchIds, type Cells } from './cells.js';
import { createColumn, NumberColumn, type Column } from './column.js';
import { Locator } from './locator.js';
import { Memories, type MemoryData } from './memories.js';
import { ReferenceColumn } from './reference-column.js';
import { Rows } from './rows.js';

/** A population's sealed columns, with the declarations that give them meaning. */
export interface PopulationData {
  readonly kind: string;
  readonly fields: Readonly<Record<string, FieldSpec>>;
  readonly ids: Float64Array;
  /** In the order of `fields`. */
  readonly columns: readonly Cells[];
  readonly memories: readonly MemoryData[];
}

const DERIVED = ['id', 'kind', 'offset', 'distance', 'bearing'];

/** Throws unless `name`, which is no field, is one that `values` has because it is a copy of an agent. */
export function checkDerived(kind: Kind, values: object, name: string): void {
  if (DERIVED.includes(name) && 'id' in values && 'kind' in values) return;
  if (name === 'id')
    fail(`Pincer gives each "${kind.name}" its id. Keep your own in a field of another name.`);
  refuseField(kind.name, kind.fields, name);
}

const ID: FieldSpec = { type: 'number', default: 0 };

/** One kind's agents, a row each, in order of id. */
export class Table extends Rows {
  readonly ids = new NumberColumn('id', ID);
  readonly columns: Column[];
  readonly memories: Memories;
  /** Absent if the kind has no `position`. */
  locator: Locator | undefined;
  /** How often rows have shifted. */
  compactions = 0;
  /** Rises as each stage begins, so that what was worked out in an earlier one can be told. */
  stage = 0;
  /** Undoes the ties of an agent whose death is seen at once. */
  onDeath: ((row: number) => void) | undefined = undefined;
  /** Set by `follow`. It seals the table without copying its columns, or gives nothing if a copy is cheaper. */
  sealLazily: ((table: Table) => PopulationData | undefined) | undefined = undefined;
  private survivors = new Int32Array(0);
  private sealed: PopulationData | undefined = undefined;

  constructor(
    public kind: Kind,
    readonly space: Space,
    occupancy: Occupancy,
  ) {
    super();
    this.columns = Object.entries(kind.fields).map(([name, spec]) =>
      spec.type === 'reference' ? new ReferenceColumn(name, spec) : createColumn(name, spec),
    );
    this.memories = new Memories(this, kind.name);
    const position = this.find('position');
    this.locator = position && new Locator(this, fitting(position, kind, space), space, occupancy);
  }

  find(name: string): Column | undefined {
    const { columns } = this;
    for (let i = 0; i < columns.length; i++) if (columns[i].name === name) return columns[i];
    return undefined;
  }

  column(name: string): Column {
    return this.find(name) ?? refuseField(this.kind.name, this.kind.fields, name);
  }

  /** The cells in which the agent of `row` is read: the actor's as they are, and others' as seen. */
  cellsOf<C extends Column>(column: C, row: number): C['data'] {
    return row === this.actorRow ? column.data : column.seen;
  }

  /** The row of the agent with this id, dead or alive, or −1. */
  rowOf(id: number): number {
    const { count } = this;
    const ids = this.ids.data;
    // Unless an earlier one has died or is of another kind, an agent's row follows from its id.
    const guess = id - ids[0];
    if (guess >= 0 && guess < count && ids[guess] === id) return guess | 0;
    const row = searchIds(ids, count, id);
    return row < count && ids[row] === id ? row : -1;
  }

  located(): Locator {
    return this.locator ?? unlocated(this.kind);
  }

  /** Writes a field. The indexes follow a position. */
  put(column: Column, row: number, value: unknown): void {
    if (column === this.locator?.column) this.locator.moveTo(row, value as Place);
    else column.put(row, value);
  }

  /** A log of this stage's births and deaths, and of its writes to `columns`. */
  watch(columns: readonly Column[]): ChangeLog {
    const log = new ChangeLog(this.count + 16);
    for (const column of [this.ids, ...columns]) column.logs = [...(column.logs ?? []), log];
    return log;
  }

  /** Adds a row. `anywhere` gives its place, if `values` has none. */
  spawn(
    id: number,
    values: Readonly<Record<string, unknown>>,
    anywhere: (locator: Locator) => Place,
  ): void {
    const row = this.count;
    if (row === this.capacity) this.reserve(Math.max(8, row * 2));
    const { columns, locator } = this;
    for (let i = 0; i < columns.length; i++) columns[i].reset(row);
    let place: Place | undefined;
    for (const name in values) {
      const column = this.find(name);
      if (column === undefined) checkDerived(this.kind, values, name);
      else if (name === 'position') place = values[name] as Place;
      else column.put(row, values[name]);
    }
    this.memories.reset(row);
    this.ids.putNumber(row, id);
    this.dead[row] = 0;
    locator?.add(row, place ?? anywhere(locator), place !== undefined);
    this.count++;
    if (this.sequential) this.visible = this.count;
  }

  kill(row: number): void {
    if (this.dead[row]) return;
    this.dead[row] = 1;
    this.deaths++;
    this.ids.log(row);
    this.locator?.remove(row);
    if (this.sequential) this.onDeath?.(row);
  }

  reserve(capacity: number): void {
    if (capacity <= this.capacity) return;
    this.capacity = capacity;
    for (const column of this.stored()) column.reserve(capacity);
    this.dead = grown(this.dead, new Uint8Array(capacity));
  }

  begin(sequential: boolean): void {
    const { columns, memories } = this;
    this.stage++;
    this.sequential = sequential;
    this.visible = this.count;
    this.ids.logs = undefined;
    for (let i = 0; i < columns.length; i++) columns[i].begin(this.count, sequential);
    for (let i = 0; i < memories.columns.length; i++) memories.columns[i].logs = undefined;
    if (this.followers) for (const column of this.stored()) column.logs = this.followers;
    if (this.followers && !sequential) this.dropJournals();
    this.locator?.begin();
  }

  /** Closes the gaps that the dead left. */
  compact(): void {
    const { dead } = this;
    if (this.survivors.length < this.count) this.survivors = new Int32Array(this.capacity);
    const { survivors } = this;
    let count = 0;
    for (let row = 0, end = this.count; row < end; row++) {
      survivors[count] = row;
      count = (count + 1 - dead[row]) | 0;
    }
    this.keep(survivors, count);
    dead.fill(0, 0, this.count);
    this.count = this.visible = count;
    this.deaths = 0;
    this.compactions++;
    this.stage++;
    if (this.locator) this.locator.changed = true;
  }

  /** The columns as they stand. The result is the last one again if nothing has changed. */
  seal(): PopulationData {
    const { count, kind, sealed: last } = this;
    const lazy = this.sealLazily?.(this);
    if (lazy) {
      this.sealed = undefined;
      return lazy;
    }
    const ids = this.ids.seal(count);
    const columns = this.columns.map((column) => column.seal(count));
    const memories = this.memories.seal(count);
    const same =
      last?.ids === ids &&
      columns.every((cells, i) => cells === last.columns[i]) &&
      memories.every(({ cells }, i) => cells === last.memories[i]?.cells);
    return same
      ? last
      : (this.sealed = { kind: kind.name, fields: kind.fields, ids, columns, memories });
  }

  load({ ids, columns, memories }: PopulationData): void {
    this.dropJournals();
    this.reserve(ids.length);
    this.count = this.visible = ids.length;
    this.dead.fill((this.deaths = 0));
    if (this.locator) this.locator.changed = true;
    this.ids.load(ids);
    this.columns.forEach((column, i) => column.load(columns[i] as never));
    this.memories.load(memories);
  }

  /** Takes sealed columns as its contents, without copying them. It must not be changed afterwards. */
  borrow({ ids, columns }: PopulationData): void {
    this.count = this.visible = this.capacity = ids.length;
    this.sequential = false;
    this.ids.borrow(ids);
    this.columns.forEach((column, i) => column.borrow(columns[i] as never));
  }

  /** Every column: the ids, the fields and the memories. */
  stored(): Column[] {
    return [this.ids, ...this.columns, ...this.memories.columns];
  }

  /** Keeps only `rows`, which ascend. */
  protected keep(rows: Int32Array, count: number): void {
    for (const column of this.stored()) column.keep(rows, count);
    if (this.followers) this.dropJournals();
  }

  private dropJournals(): void {
    for (const column of this.stored()) column.journal = undefined;
  }
}

/** `position`, if its type suits the space. */
function fitting(position: Column, { name }: Kind, { dimensions, type }: Space): NumberColumn {
  const types = [['number'], ['vec2', 'vec3'], ['vec3']][dimensions - 1];
  if (types.includes(position.spec.type)) return position as NumberColumn;
  return fail(
    `Kind "${name}" is in a ${dimensions > 2 ? '3D' : type} space, ` +
      `so declare its position as ${types[0] === 'number' ? '0' : `${types[0]}()`}.`,
  );
}

function unlocated({ name }: Kind): never {
  return fail(`Kind "${name}" has no position. Declare one, such as { position: vec2() }.`);
}
