import { fail } from '../../base/errors.js';
import type { Vector } from '../../base/vec.js';
import type { Discrete } from '../space/discrete.js';
import type { Occupancy } from '../space/occupancy.js';
import type { Place, Space } from '../space/space.js';
import type { Index, Positions } from '../space/spatial-index.js';
import type { NumberColumn } from './column.js';
import type { Rows } from './rows.js';

interface Entry {
  key: number;
  index: Index;
  /** The population when it was built, or −1 if it no longer matches the positions. */
  built: number;
  /** Whether this stage has used it. */
  used: boolean;
}

const MAX_INDEXES = 8;

/** Where the row that is being moved or added goes. */
const target = new Float64Array(3);

/**
 * One population's positions, and the indexes over them.
 *
 * An index is rebuilt in the first stage after anyone moved, so the order of its answers follows
 * from the snapshot and not from the run's history. That is what makes resuming exact.
 */
export class Locator implements Positions {
  /** Where a search for the nearest agent starts, as learned in this stage. */
  searchRadius = 0;
  /** Whether anyone has moved, died or been born in this stage. */
  changed = false;
  /** The rows born in this simultaneous stage with no position given. */
  readonly unplaced = new Set<number>();
  readonly exclusive: boolean;
  /** Whether its agents keep a cell from being empty. Where only some kinds are exclusive, only those do. */
  readonly occupies: boolean;
  /** By row, if its agents are solid bodies, whose moves may end short of where they were asked to. */
  radii: Float64Array | undefined = undefined;
  private entries: Entry[] = [];
  /** The indexes that follow each change in this stage. */
  private live: Index[] = [];

  constructor(
    readonly rows: Rows & { readonly kind: { readonly name: string } },
    readonly column: NumberColumn,
    private readonly space: Space,
    private readonly occupancy: Occupancy,
  ) {
    this.exclusive = space.isExclusiveFor(rows.kind.name);
    this.occupies = this.exclusive || !space.exclusive;
  }

  read(row: number, point: Float64Array, cells = this.column.seen): Float64Array {
    const { width } = this.column;
    point[0] = cells[row * width];
    point[1] = width > 1 ? cells[row * width + 1] : 0;
    point[2] = width > 2 ? cells[row * width + 2] : 0;
    return point;
  }

  /** The radius of a solid body, or 0. */
  radiusOf(row: number): number {
    return this.radii?.[row] ?? 0;
  }

  /** A solid body's own way to go up to `distance` along its route. It says whether the body is there. */
  moveToward?(row: number, goal: Place, distance: number): boolean;

  /** The cell that a row is in, by `column.data` or `column.seen`. */
  cellOf(row: number, cells: Float64Array): number {
    return (this.space as Discrete).cellIn(cells, this.column.width, row);
  }

  moveTo(row: number, place: Place): void {
    this.space.readGoal(place, target);
    this.relocate(row);
  }

  moveBy(row: number, step: Vector, times: number): void {
    this.read(row, target, this.column.data);
    this.space.shift(target, step, times);
    if (!Number.isFinite(target[0] + target[1] + target[2])) this.refuseTarget();
    this.space.fit(target);
    this.relocate(row);
  }

  /** Places a new row. If its place was not `chosen`, it may be given another when the stage ends. */
  add(row: number, place: Place, chosen: boolean): void {
    const { space, occupancy } = this;
    space.read(place, target);
    if (occupancy.counting && this.occupies) {
      const cell = (space as Discrete).cellAt(target);
      if (this.exclusive && occupancy.counts[cell] > 0) this.refuseCell();
      if (this.rows.sequential) occupancy.enter(cell);
      else if (this.exclusive && !chosen) this.unplaced.add(row);
    }
    this.column.putAxes(row, target);
    const live = this.change();
    for (let i = 0; i < live.length; i++) live[i].insert(row, target);
  }

  remove(row: number): void {
    if (this.occupancy.counting && this.occupies && this.rows.sequential)
      this.occupancy.leave(this.cellOf(row, this.column.data));
    const live = this.change();
    for (let i = 0; i < live.length; i++) live[i].remove(row);
  }

  /** Writes a position while a stage is being settled, and returns its cell. */
  putAt(row: number, place: Place): number {
    this.column.putAxes(row, this.space.read(place, target));
    return this.cellOf(row, this.column.data);
  }

  begin(): void {
    this.searchRadius = 0;
    if (this.unplaced.size > 0) this.unplaced.clear();
    if (this.entries.length > MAX_INDEXES) this.entries = this.entries.filter((e) => e.used);
    for (const entry of this.entries) {
      entry.used = false;
      if (this.changed) entry.built = -1;
    }
    if (this.live.length > 0) this.live = [];
    this.changed = false;
  }

  /** The index that serves a radius, or nothing if looking at everyone is cheaper. */
  indexFor(radius: number): Index | undefined {
    const key = this.space.indexKey(radius, this.rows.visible);
    if (key !== key) return undefined;
    const entries = this.entries;
    let at = 0;
    while (at < entries.length && entries[at].key !== key) at++;
    const entry = at < entries.length ? entries[at] : this.create(key);
    if (!entry.used || this.rows.visible > 4 * entry.built) this.refresh(entry);
    return entry.index;
  }

  /** Reads the parts of the indexes around these rows, so that they are in the processor's cache. */
  prefetch(rows: Int32Array, size: number): number {
    let read = 0;
    for (const index of this.live) read += index.prefetch?.(rows, size) ?? 0;
    return read;
  }

  private create(key: number): Entry {
    const entry = { key, index: this.space.createIndex(this, key), built: -1, used: false };
    this.entries.push(entry);
    return entry;
  }

  private refresh(entry: Entry): void {
    const { sequential, visible } = this.rows;
    if (entry.used || entry.built < 0 || (this.changed && sequential)) {
      entry.index.rebuild();
      entry.built = visible;
    }
    if (!entry.used && sequential) this.live.push(entry.index);
    entry.used = true;
  }

  private change(): Index[] {
    this.changed = true;
    return this.live;
  }

  private relocate(row: number): void {
    if (this.rows.dead[row] === 0) {
      if (this.occupancy.counting && this.occupies && this.rows.sequential) this.occupy(row);
      const live = this.change();
      for (let i = 0; i < live.length; i++) live[i].move(row, target);
    }
    this.column.putAxes(row, target);
  }

  private occupy(row: number): void {
    const { space, occupancy } = this;
    const from = this.cellOf(row, this.column.data);
    const to = (space as Discrete).cellAt(target);
    if (this.exclusive && from !== to && occupancy.counts[to] > 0) this.refuseCell();
    occupancy.leave(from);
    occupancy.enter(to);
  }

  private refuseTarget(): never {
    return this.column.refuseVector(this.space.placeAt(target[0], target[1], target[2]));
  }

  private refuseCell(): never {
    const cell = target.slice(0, this.space.dimensions).join(', ');
    return fail(`Cell (${cell}) is taken. Ask world.isEmpty(place) first.`);
  }
}
