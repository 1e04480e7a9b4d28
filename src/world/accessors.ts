/**
 * The getter and setter of each type of field. Each type has functions of its own, so that the
 * JavaScript engine sees one kind of array in each, however many kinds of agent there are.
 */
import type { DataColumn, NumberColumn } from './column.js';
import type { FieldSpec } from './fields.js';
import type { Kind, Port } from './kind.js';
import { COPY } from './plain.js';
import type { Place } from './space/space.js';
import type { Table } from './table.js';
import { rowOf, turn, writableRowOf } from './turn.js';
import type { Vector } from './vec.js';

interface Accessor {
  get(this: { $slot: number }): unknown;
  set(this: { $slot: number }, value: never): void;
}

export function accessor(kind: Kind, name: string, spec: FieldSpec, port: Port): Accessor {
  if (spec.type === 'data') return dataAccessor(kind, port);
  if (spec.choices) return choiceAccessor(port, [...spec.choices]);
  const stored = spec.type === 'number' ? numberAccessor(port) : vectorAccessor(port, name);
  if (name !== 'position') return stored;
  return {
    ...stored,
    set(place: Place) {
      const row = writableRowOf(this.$slot);
      (kind.table as Table).moveTo(row, place);
    },
  };
}

/** The array that the agent in `slot` is read from: its own writes if it is its turn. */
function cellsFor(port: Port, slot: number): Float64Array {
  const column = port.column as NumberColumn;
  return slot === turn.self ? column.data : column.seen;
}

const numberAccessor = (port: Port): Accessor => ({
  get() {
    const slot = this.$slot;
    return cellsFor(port, slot)[rowOf(slot)];
  },
  set(value) {
    (port.column as NumberColumn).putNumber(writableRowOf(this.$slot), value);
  },
});

const choiceAccessor = (port: Port, choices: readonly unknown[]): Accessor => ({
  get() {
    const slot = this.$slot;
    return choices[cellsFor(port, slot)[rowOf(slot)]];
  },
  set(value) {
    (port.column as NumberColumn).putChoice(writableRowOf(this.$slot), value);
  },
});

const vectorAccessor = (port: Port, name: string): Accessor => ({
  get() {
    const slot = this.$slot;
    const cells = cellsFor(port, slot);
    const { width } = port.column;
    const at = rowOf(slot) * width;
    return new VectorDraft(this, name, cells[at], cells[at + 1], width > 2 ? cells[at + 2] : NaN);
  },
  set(value) {
    (port.column as NumberColumn).putVector(writableRowOf(this.$slot), value);
  },
});

const dataAccessor = (kind: Kind, port: Port): Accessor => ({
  get() {
    const slot = this.$slot;
    const row = rowOf(slot);
    const column = port.column as DataColumn;
    if (slot !== turn.self && !turn.sequential) return column.seen[row];
    const value = column.data[row];
    if (typeof value !== 'object' || value === null) return value;
    return (kind.table as Table).store.drafts.open(column, row);
  },
  set(value) {
    const row = writableRowOf(this.$slot);
    (kind.table as Table).store.drafts.replace(port.column as DataColumn, row, value);
  },
});

/** A vector as it was when read. Assigning to an axis also writes that axis of the field. */
class VectorDraft {
  declare private readonly $owner: Record<string, Vector>;
  declare private readonly $field: string;
  declare private $x: number;
  declare private $y: number;
  /** NaN in two dimensions, which keeps the property a number. */
  declare private $z: number;

  constructor(owner: object, field: string, x: number, y: number, z: number) {
    this.$owner = owner as Record<string, Vector>;
    this.$field = field;
    this.$x = x;
    this.$y = y;
    this.$z = z;
  }

  get x(): number {
    return this.$x;
  }

  set x(x: number) {
    this.$x = this.$write('x', x);
  }

  get y(): number {
    return this.$y;
  }

  set y(y: number) {
    this.$y = this.$write('y', y);
  }

  get z(): number | undefined {
    return this.$z === this.$z ? this.$z : undefined;
  }

  set z(z: number) {
    this.$z = this.$write('z', z);
  }

  [COPY](): Vector {
    const { x, y, z } = this;
    return Object.freeze(z === undefined ? { x, y } : { x, y, z });
  }

  toJSON(): Vector {
    return this[COPY]();
  }

  [Symbol.for('nodejs.util.inspect.custom')](): Vector {
    return this[COPY]();
  }

  private $write(axis: keyof Vector, value: number): number {
    const { $owner: owner, $field: field } = this;
    const { x, y, z } = owner[field];
    owner[field] = { x, y, z, [axis]: value };
    return owner[field][axis] ?? NaN;
  }
}
