/** Live agents: thin objects whose verbs and accessors read and write columns. */
import { fail } from '../../base/errors.js';
import { atan2 } from '../../base/math.js';
import { outOfLine } from '../../base/out-of-line.js';
import { COPY } from '../../base/plain.js';
import type { Random } from '../../base/random.js';
import type { Vector } from '../../base/vec.js';
import type { World } from '../agent.js';
import { refuseField } from '../fields.js';
import type { Kind } from '../kind.js';
import { Asker, PlacedAsker } from '../query/asker.js';
import { placeOf, type Located } from '../query/places.js';
import type { Search } from '../query/search.js';
import type { Cells } from '../storage/cells.js';
import { accessor } from './accessors.js';
import { claim, type Prize, type Win } from './claims.js';
import type { Handle, HandleClass, LiveTable } from './live-table.js';
import { moveThen, moveToward, type Arrived } from './moves.js';
import { refuseRelation, type Relations } from './relations.js';

/** An agent. Each kind has a subclass, with an accessor for each field. */
export abstract class AgentHandle extends PlacedAsker implements Handle {
  declare readonly $table: LiveTable;
  declare $row: number;
  declare $stamp: number;
  declare $cells: readonly Cells[];

  get id(): number {
    const row = this.$row;
    return row < 0 ? -1 - row : this.$table.ids.data[row];
  }

  get kind(): string {
    return this.$table.kind.name;
  }

  get alive(): boolean {
    const { $table: table, $row: row } = this;
    if (row < 0) return false;
    return row === table.actorRow ? table.dead[row] === 0 : table.isVisible(table.readable(row));
  }

  get world(): World {
    return this.$table.turn.world;
  }

  get random(): Random {
    const { turn } = this.$table;
    return turn.stepping ? turn.random : turn.world.random;
  }

  get offset(): Vector {
    const { relations } = this.$table;
    const at = (this.$stamp - relations.base) | 0;
    if (at < 0 || relations.is3D === true) return offset3D(relations, at);
    const { offsets } = relations.found;
    return { x: offsets[at], y: offsets[at | 1] };
  }

  get distance(): number {
    const { relations } = this.$table;
    const at = (this.$stamp - relations.base) | 0;
    return at < 0 ? refuseRelation(at) : Math.sqrt(relations.found.offsets[at | 3]);
  }

  get bearing(): number {
    const { x, y } = this.offset;
    return atan2(y, x);
  }

  $search(): Search {
    return this.$table.search(this.$row);
  }

  moveTo(to: Located, arrived?: Arrived): void {
    const table = this.$table;
    const place = placeOf(to);
    const row = table.movable(this.$row);
    if (arrived === undefined) table.located().moveTo(row, place);
    else moveThen(table, row, place, arrived);
  }

  moveBy(step: Vector, times = 1): void {
    const table = this.$table;
    table.located().moveBy(table.movable(this.$row), step, times);
  }

  moveToward(to: Located, distance = 1): boolean {
    const table = this.$table;
    return moveToward(table, table.movable(this.$row), placeOf(to), distance);
  }

  die(): void {
    const table = this.$table;
    table.kill(table.movable(this.$row));
  }

  claim(prize: Prize, win: Win): void {
    const table = this.$table;
    claim(table, table.writable(this.$row), prize, win);
  }

  [COPY](): object {
    return this.$table.frozenCopy(this);
  }

  toJSON(): object {
    return this[COPY]();
  }

  [Symbol.for('nodejs.util.inspect.custom')](): object {
    return this[COPY]();
  }
}

/** Kept apart from the getter, since V8 inlines only so much into a callback. */
function offset3D({ found: { offsets } }: Relations, at: number): Vector {
  if (at < 0) refuseRelation(at);
  return { x: offsets[at], y: offsets[at | 1], z: offsets[at | 2] };
}

/** Completes the agents' prototype, when the first kind is used. */
function prepare(): void {
  const { prototype } = AgentHandle;
  const members = [Asker, PlacedAsker, AgentHandle].flatMap((Class) =>
    Object.entries(Object.getOwnPropertyDescriptors(Class.prototype)),
  );
  for (const [name, member] of members) {
    const isVerb =
      typeof member.value === 'function' && name !== 'constructor' && name !== '$search';
    Object.defineProperty(
      prototype,
      name,
      isVerb ? { ...member, value: outOfLine(member.value as never) } : member,
    );
  }
  // An assignment reaches this proxy only if the kind has no such field. Sealing each agent would
  // catch a misspelling too, at 25 ns for each birth.
  const set = (_: object, name: PropertyKey, __: unknown, { $table: { kind } }: Handle): never =>
    refuseField(kind.name, kind.fields, String(name));
  for (const own of ['$table', '$row', '$cells', '$stamp'])
    Object.defineProperty(prototype, own, { writable: true });
  Object.setPrototypeOf(prototype, new Proxy({}, { set }));
}

/** Spreading reads only an object's own properties, and would find none of the fields. */
const UNSPREADABLE = {
  enumerable: true,
  get: () => fail('A live agent cannot be spread or cloned. Spread a copy: { ...plain(self) }.'),
};

const classes = new WeakMap<Kind, HandleClass>();

/** The class of a kind's agents. It lasts as long as the kind, so code that uses it stays compiled from run to run. */
export function handleClassOf(kind: Kind): HandleClass {
  const known = classes.get(kind);
  if (known) return known;
  if (!Object.hasOwn(AgentHandle.prototype, '$row')) prepare();
  // A subclass would call three empty constructors at each birth.
  function Agent(
    this: Assignable<Handle>,
    table: LiveTable,
    row: number,
    cells: readonly Cells[],
  ): void {
    this.$table = table;
    this.$row = row;
    this.$cells = cells;
    this.$stamp = 0;
    Object.defineProperty(this, '$fields', UNSPREADABLE);
  }
  Object.setPrototypeOf(Agent.prototype, AgentHandle.prototype);
  for (const [index, [name, spec]] of Object.entries(kind.fields).entries())
    Object.defineProperty(Agent.prototype, name, accessor(name, spec, index));
  classes.set(kind, Agent as unknown as HandleClass);
  return Agent as unknown as HandleClass;
}

type Assignable<T> = { -readonly [K in keyof T]: T[K] };

/** Throws if a kind's field would hide one of an agent's verbs. */
export function checkFieldName(kind: string, field: string): void {
  if (field in AgentHandle.prototype || field.startsWith('$'))
    fail(`Kind "${kind}" cannot have a field "${field}": agents use that name. Rename it.`);
}
