import { fail } from '../../base/errors.js';
import type { Kind } from '../kind.js';
import { randomPlace } from '../query/places.js';
import type { Scope } from '../query/search.js';
import type { Place } from '../space/space.js';
import type { Store } from '../storage/store.js';
import { exactly } from '../terrain/exactly.js';
import type { LiveTable } from '../turn/live-table.js';
import { ARRIVING, DEFLECTED, UNDER_WAY, WAITING } from './pending-moves.js';
import { Placer } from './placer.js';
import { Slider } from './slider.js';
import { SolidLocator, type Surroundings } from './solid-locator.js';

export interface Declared {
  readonly kind: Kind;
  readonly radius: number | string;
}

/** The solid kinds of one run. When a stage ends, none of their bodies overlaps another or a wall. */
export class SolidBodies implements Surroundings {
  /** In the order declared. A kind joins when the run first meets it. */
  readonly kinds: SolidLocator[] = [];
  readonly slider: Slider;
  readonly placer: Placer;
  /** Whether any body has had to be moved aside. */
  evicted = false;
  /** The terrain's revision that every body is known to fit. A snapshot may have been made under other rules, so then it is NaN. */
  private revision = 0;
  private order = new Int32Array(0);
  /** The kind and row of each body that is under way, with the one that it waits for above it. */
  private readonly stack: number[] = [];
  private readonly point = new Float64Array(3);

  constructor(
    private readonly declared: readonly Declared[],
    private readonly store: Store<LiveTable>,
  ) {
    const { space } = store;
    if (space.custom)
      fail('Solid bodies move in straight lines, so they need continuous(), not customSpace().');
    if (space.discrete || space.dimensions !== 2)
      fail(
        `Solid bodies need a flat continuous() space, not a ${space.discrete ? space.type : '3D one'}.` +
          (space.discrete ? ' To keep agents apart there, give it { exclusive: true }.' : ''),
      );
    if (space.terrain && !exactly(space.terrain))
      fail(
        'Solid bodies need a terrain made with obstacles() or level(), since rays alone can miss a wall.',
      );
    const names = declared.map(({ kind }) => kind.name);
    const twice = names.find((name, i) => names.indexOf(name) !== i);
    if (twice)
      fail(`"${twice}" is in solids twice. For several sizes, name a field as its radius.`);
    const draw = (): Place =>
      randomPlace({ space, random: store.streams.named('solids') } as Scope, false) as Place;
    this.slider = new Slider(space, this.kinds);
    this.placer = new Placer(space, this.kinds, draw);
  }

  /** Makes a new table solid, if its kind is. */
  adopt(table: LiveTable): void {
    const { declared, kinds, store } = this;
    const rank = ({ kind }: { kind: Kind }): number =>
      declared.findIndex((solid) => solid.kind.name === kind.name);
    if (rank(table) < 0) return;
    const locator = new SolidLocator(table, store.occupancy, declared[rank(table)].radius, this);
    table.locator = locator;
    kinds.push(locator);
    kinds.sort((a, b) => rank(a.table) - rank(b.table));
  }

  /** Must follow the loading of a snapshot. */
  restored(): void {
    const { kinds, store } = this;
    kinds.splice(0, Infinity, ...kinds.filter(({ table }) => store.tables.includes(table)));
    for (const discs of kinds) {
      discs.moves.clear();
      discs.measure();
    }
    this.placer.forget();
    this.revision = NaN;
  }

  /** Ends a stage. `begin` starts the sequential phase in which the moves of a simultaneous one are made. */
  settle(begin: () => void): void {
    const { kinds } = this;
    const unplaced = kinds.map(({ unplaced }) => new Set(unplaced));
    const arrivals = kinds.map((discs) => this.rewind(discs));
    const moved = kinds.some(({ moves }) => moves.size > 0);
    if (moved || !this.store.sequential) begin();
    if (moved) {
      this.moveAll();
      arrivals.forEach((rows, kind) => {
        for (const row of rows) this.arrive(kind, row, unplaced[kind].has(row));
      });
      for (const { moves } of kinds) moves.clear();
    }
    this.evict();
    this.resize();
    // The largest radius sets the length of a stride, so it must follow from the snapshot alone.
    for (const discs of kinds) if (discs.sizes) discs.measure();
    this.placer.forget();
  }

  /** Takes each body back to where its moves begin. Those that have yet to arrive are hidden, and returned. */
  private rewind(discs: SolidLocator): number[] {
    const { moves, column, table } = discs;
    const { point } = this;
    const arriving: number[] = [];
    for (let i = 0; i < moves.size; i++) {
      const row = moves.rows[i];
      if (table.dead[row] !== 0) continue;
      moves.ends[4 * row + 2] = column.data[2 * row];
      moves.ends[4 * row + 3] = column.data[2 * row + 1];
      point[0] = moves.ends[4 * row];
      point[1] = moves.ends[4 * row + 1];
      column.putAxes(row, point);
      discs.changed = true;
      if (moves.status[row] === ARRIVING) arriving.push(row);
    }
    for (const row of arriving) table.dead[row] = 1;
    return arriving;
  }

  /** The order is drawn, so that no body always has the right of way. */
  private moveAll(): void {
    const { kinds } = this;
    const total = kinds.reduce((sum, { moves }) => sum + moves.size, 0);
    if (this.order.length < total) this.order = new Int32Array(2 * total);
    const order = this.store.streams.named('solids').permutation(total, this.order);
    for (let i = 0; i < total; i++) {
      let turn = order[i];
      let kind = 0;
      while (turn >= kinds[kind].moves.size) turn -= kinds[kind++].moves.size;
      const { moves, table } = kinds[kind];
      const row = moves.rows[turn];
      if (moves.status[row] === WAITING && table.dead[row] === 0) this.move(kind, row, UNDER_WAY);
    }
  }

  /** Makes a body's moves, and first those of any in its way, so that a file of bodies advances as one. */
  private move(firstKind: number, firstRow: number, status: number): void {
    const { kinds, slider, stack, point } = this;
    let kind = firstKind;
    let row = firstRow;
    kinds[kind].moves.status[row] = status;
    for (;;) {
      const discs = kinds[kind];
      const { moves } = discs;
      const leg = moves.first[row];
      if (leg < 0) {
        if (stack.length === 0) return;
        row = stack.pop() as number;
        kind = stack.pop() as number;
        continue;
      }
      slider.slide(discs, row, moves.steps, 2 * leg);
      if (slider.deflected) moves.status[row] = DEFLECTED;
      if (slider.awaitedKind < 0) moves.first[row] = moves.next[leg];
      // A move that held ends exactly where it was asked to.
      const held = moves.first[row] < 0 && moves.status[row] === UNDER_WAY;
      point[0] = held ? moves.ends[4 * row + 2] : slider.point[0];
      point[1] = held ? moves.ends[4 * row + 3] : slider.point[1];
      discs.put(row, point);
      if (slider.awaitedKind < 0) continue;
      stack.push(kind, row);
      kind = slider.awaitedKind;
      row = slider.awaitedRow;
      kinds[kind].moves.status[row] = UNDER_WAY;
    }
  }

  private arrive(kind: number, row: number, anywhere: boolean): void {
    const discs = this.kinds[kind];
    const { point } = this;
    const [x, y] = discs.read(row, point);
    this.placer.findRoom(discs, row, point, anywhere);
    discs.table.dead[row] = 0;
    discs.enter(row, point);
    this.move(kind, row, point[0] === x && point[1] === y ? UNDER_WAY : DEFLECTED);
  }

  /** Gives each body the radius that its field now holds. One that has grown into something moves aside, on its side of the walls. */
  resize(): void {
    const { kinds, placer, point } = this;
    const grown = kinds.map((discs) => discs.resize());
    kinds.forEach((discs, kind) => {
      for (const row of grown[kind]) {
        if (placer.fits(discs, row, point)) continue;
        placer.findRoom(discs, row, point);
        discs.put(row, point);
        this.evicted = true;
      }
    });
  }

  /** Moves aside each body on which a wall has closed. */
  private evict(): void {
    const { kinds, placer, point } = this;
    const revision = exactly(this.store.space.terrain)?.revision ?? 0;
    if (revision === this.revision) return;
    this.revision = revision;
    for (const discs of kinds)
      for (let row = 0; row < discs.table.count; row++) {
        if (discs.table.dead[row] !== 0 || placer.fits(discs, row, point)) continue;
        placer.evict(discs, row, point);
        discs.put(row, point);
        this.evicted = true;
      }
  }
}
