/**
 * The getter and setter of each type of field.
 *
 * V8 inlines a getter for certain only if it has at most 27 bytes of bytecode and inlines nothing
 * itself. So the getters of numbers and choices are one expression over their function's parameters.
 */
import { outOfLine } from '../../base/out-of-line.js';
import type { Vector } from '../../base/vec.js';
import type { FieldSpec } from '../fields.js';
import type { Place } from '../space/space.js';
import { NO_AGENT } from '../storage/cells.js';
import type { DataColumn, NumberColumn } from '../storage/column.js';
import type { Handle, LiveTable } from './live-table.js';

interface Accessor {
  get(this: Handle): unknown;
  set(this: Handle, value: never): void;
}

/** The accessor of the field whose column is at `index`. */
export function accessor(name: string, spec: FieldSpec, index: number): Accessor {
  if (spec.type === 'data') return dataAccessor(index);
  if (spec.type === 'reference') return referenceAccessor(index);
  if (spec.choices) return choiceAccessor(index, [...spec.choices]);
  const stored =
    spec.type === 'number' ? numberAccessor(index) : vectorAccessor(index, newVector(index));
  return name === 'position' ? { get: stored.get, set: outOfLine(setPosition) } : stored;
}

const numberAccessor = (index: number): Accessor => ({
  get() {
    return this.$cells[index][this.$row];
  },
  set(value) {
    const table = this.$table;
    (table.columns[index] as NumberColumn).putNumber(table.writable(this.$row), value);
  },
});

const choiceAccessor = (index: number, choices: readonly unknown[]): Accessor => ({
  get() {
    return choices[this.$cells[index][this.$row] as number];
  },
  set(value) {
    const table = this.$table;
    (table.columns[index] as NumberColumn).putChoice(table.writable(this.$row), value);
  },
});

const referenceAccessor = (index: number): Accessor => ({
  get() {
    const id = this.$cells[index][this.$row] as number;
    if (id === NO_AGENT) return undefined;
    const { ties, reads } = this.$table.turn;
    const end = ties.locate(id);
    if (end === undefined || end.row >= end.table.visible) return undefined;
    reads?.agent(end.table, id);
    return (end.table as LiveTable).handle(end.row);
  },
  set(value) {
    const table = this.$table;
    table.columns[index].put(table.writable(this.$row), value);
  },
});

/** The getter of the actor's own vector, or else of a frozen one that nobody shares yet. */
const newVector = (index: number) =>
  outOfLine(({ $table: table, $row: row }: Handle): Vector => {
    const column = table.columns[index] as NumberColumn;
    return row === table.actorRow ? table.turn.lend(column) : column.vectorAt(row);
  });

const vectorAccessor = (index: number, make: (agent: Handle) => Vector): Accessor => ({
  get() {
    return this.$cells[index][this.$row] ?? make(this);
  },
  set: outOfLine(function (this: Handle, value: Vector) {
    const table = this.$table;
    (table.columns[index] as NumberColumn).putVector(table.movable(this.$row), value);
  }),
});

const dataAccessor = (index: number): Accessor => ({
  get() {
    const table = this.$table;
    return table.readData(table.columns[index] as DataColumn, this.$row);
  },
  set(value) {
    const table = this.$table;
    table.turn.dirty = true;
    table.turn.drafts.write(table.columns[index] as DataColumn, table.writable(this.$row), value);
  },
});

function setPosition(this: Handle, place: Place): void {
  const table = this.$table;
  table.located().moveTo(table.movable(this.$row), place);
}
