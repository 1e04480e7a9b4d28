/** Live agents: thin objects whose accessors read and write columns. */
import { accessor } from './accessors.js';
import type { Kinds, Located, Query } from './agent.js';
import { decode } from './column.js';
import { fail } from './errors.js';
import type { Kind, Port } from './kind.js';
import { atan2 } from './math.js';
import { placesNear, randomPlaceNear, sees } from './places.js';
import { COPY } from './plain.js';
import { count, near, nearest } from './queries.js';
import type { Random } from './random.js';
import { origin, type Place } from './space/space.js';
import type { Table } from './table.js';
import { total } from './totals.js';
import { activeStore, rowOf, STRIDE, turn, writableRowOf } from './turn.js';
import type { Vector } from './vec.js';
import type { World } from './world.js';

type Ask = number | Query<object> | undefined;

/** A slot that holds a bare point. Its subclass holds an agent. */
export class Lookout {
  declare readonly $slot: number;
  /** Set on the prototype of each kind's views. */
  declare readonly $kind: Kind | undefined;

  constructor(slot: number) {
    this.$slot = slot;
  }

  near(kinds: Kinds<object>, query: Ask): View[] {
    return near(this.$kind, this.$slot, kinds, query);
  }

  nearest(kinds: Kinds<object>, query: Ask): View | undefined {
    return nearest(this.$kind, this.$slot, kinds, query);
  }

  count(kinds: Kinds<object>, query: Ask): number {
    return count(this.$kind, this.$slot, kinds, query);
  }

  sum(kinds: Kinds<object>, field: string, query: Ask): number | Vector {
    return total(this.$kind, this.$slot, kinds, field, query, 'sum');
  }

  mean(kinds: Kinds<object>, field: string, query: Ask): number | Vector {
    return total(this.$kind, this.$slot, kinds, field, query, 'mean');
  }

  offsetTo(to: Located): Vector {
    return activeStore('offsetTo').space.offset(this.$place() as Vector, placeOf(to) as Vector);
  }

  distanceTo(to: Located): number {
    return activeStore('distanceTo').space.distance(this.$place(), placeOf(to));
  }

  sees(to: Located): boolean {
    return sees(this.$place() as Vector, this.offsetTo(to));
  }

  routeTo(to: Located): readonly Place[] | undefined {
    return activeStore('routeTo').space.route(this.$place(), placeOf(to));
  }

  placesNear(radius = 1): Place[] {
    return placesNear(standAt(this.$kind, this.$slot), radius);
  }

  randomPlaceNear(radius = 1): Place {
    return randomPlaceNear(standAt(this.$kind, this.$slot), radius);
  }

  $place(): Place {
    const point = standAt(this.$kind, this.$slot);
    return activeStore('An agent').space.placeAt(point[0], point[1], point[2]);
  }
}

export class View extends Lookout {
  declare readonly $kind: Kind;

  get id(): number {
    return tableAt(this.$kind, this.$slot).ids.data[turn.rows[this.$slot]];
  }

  get kind(): string {
    return this.$kind.name;
  }

  get alive(): boolean {
    const table = tableAt(this.$kind, this.$slot);
    const row = turn.rows[this.$slot];
    return this.$slot === turn.self ? table.dead[row] === 0 : table.isVisible(row);
  }

  get world(): World {
    return tableAt(this.$kind, this.$slot).store.world;
  }

  get random(): Random {
    return tableAt(this.$kind, this.$slot).store.random;
  }

  get offset(): Vector {
    return offsetAt(this.$slot);
  }

  get distance(): number {
    return Math.sqrt(turn.offsets[relationAt(this.$slot) + 3]);
  }

  get bearing(): number {
    const at = relationAt(this.$slot);
    return atan2(turn.offsets[at + 1], turn.offsets[at]);
  }

  moveTo(to: Located): void {
    tableAt(this.$kind, this.$slot).moveTo(writableRowOf(this.$slot), placeOf(to));
  }

  moveBy(step: Vector, times = 1): void {
    tableAt(this.$kind, this.$slot).moveBy(writableRowOf(this.$slot), step, times);
  }

  die(): void {
    tableAt(this.$kind, this.$slot).kill(writableRowOf(this.$slot));
  }

  claim(
    prize: string | { id: number; kind: string },
    win: (self: View, prize: View) => void,
  ): void {
    const table = tableAt(this.$kind, this.$slot);
    table.store.claims.add(table, writableRowOf(this.$slot), prize, win);
  }

  [COPY](): object {
    const slot = this.$slot;
    const table = tableAt(this.$kind, slot);
    const row = turn.rows[slot];
    table.store.drafts.flush();
    const copy: Record<string, unknown> = { id: table.ids.data[row], kind: table.kind.name };
    for (const column of table.columns)
      copy[column.name] = decode(column.spec, slot === turn.self ? column.data : column.seen, row);
    if (turn.offsets[slot * STRIDE + 3] >= 0) {
      copy.offset = Object.freeze(this.offset);
      copy.distance = this.distance;
      copy.bearing = this.bearing;
    }
    return Object.freeze(copy);
  }

  toJSON(): object {
    return this[COPY]();
  }

  [Symbol.for('nodejs.util.inspect.custom')](): object {
    return this[COPY]();
  }
}

/** The names that a kind's own fields cannot take. */
export const RESERVED: ReadonlySet<string> = new Set(
  [View, Lookout, Object].flatMap(({ prototype }) => Object.getOwnPropertyNames(prototype)),
);

/** The class of one kind's views, with an accessor for each field. */
export function viewClass(kind: Kind, ports: readonly Port[]): new (slot: number) => View {
  class Agent extends View {}
  Object.defineProperty(Agent.prototype, '$kind', { value: kind });
  Object.entries(kind.fields).forEach(([name, spec], i) =>
    Object.defineProperty(Agent.prototype, name, accessor(kind, name, spec, ports[i])),
  );
  // A misspelt field then throws, where it would have stuck to a view that is reused.
  return class extends Agent {
    constructor(slot: number) {
      super(slot);
      Object.preventExtensions(this);
    }
  };
}

/** The table of the agent in `slot`, which must not be stale. */
export function tableAt(kind: Kind, slot: number): Table {
  rowOf(slot);
  return kind.table as Table;
}

/** Sets `origin` to where the agent or point in `slot` is. */
export function standAt(kind: Kind | undefined, slot: number): Float64Array {
  const row = rowOf(slot);
  if (kind) return (kind.table as Table).locate(row, origin, slot === turn.self);
  for (let axis = 0; axis < 3; axis++) origin[axis] = turn.offsets[slot * STRIDE + axis];
  return origin;
}

export function placeOf(located: Located): Place {
  return (located as { position?: Place } | undefined)?.position ?? (located as Place);
}

export function offsetAt(slot: number): Vector {
  const at = relationAt(slot);
  const { offsets } = turn;
  return turn.solid
    ? { x: offsets[at], y: offsets[at + 1], z: offsets[at + 2] }
    : { x: offsets[at], y: offsets[at + 1] };
}

function relationAt(slot: number): number {
  rowOf(slot);
  if (turn.offsets[slot * STRIDE + 3] < 0) unrelated();
  return slot * STRIDE;
}

function unrelated(): never {
  return fail('Only a neighbour has an offset, distance and bearing. Use self.offsetTo(other).');
}
