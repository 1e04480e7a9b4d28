/** The conditions of a query, other than its radius. Each drops slots from `first` to `turn.end`. */
import type { Query } from './agent.js';
import { decode, NumberColumn, type Column } from './column.js';
import { checkKeys, fail, inRange, show } from './errors.js';
import { cos } from './math.js';
import { sees } from './places.js';
import type { Asker } from './queries.js';
import type { Table } from './table.js';
import { copySlot, turn } from './turn.js';
import { dot, fromAngle, length, type Vector } from './vec.js';
import { Lookout, offsetAt, tableAt } from './view.js';

const OPTIONS = ['within', 'where', 'same', 'different', 'fov', 'facing', 'visible', 'limit'];

export function filter(
  asker: Asker,
  slot: number,
  table: Table,
  query: Query<object>,
  first: number,
  measured: boolean,
): void {
  const { same, different, where, fov, visible } = query as Query<Record<string, unknown>>;
  for (const key in query)
    if (key !== 'within' && key !== 'same' && key !== 'where' && !OPTIONS.includes(key))
      checkKeys(query, OPTIONS, 'A query');
  if (same !== undefined)
    compare(table.column(same), ownValue(asker, slot, same), true, first, measured);
  if (different !== undefined)
    compare(table.column(different), ownValue(asker, slot, different), false, first, measured);
  if (typeof where === 'object')
    for (const field in where) compare(table.column(field), where[field], true, first, measured);
  if (fov !== undefined) inView(facing(asker, slot, query), fov, first);
  if (visible) inSight(asker, slot, first);
  if (typeof where === 'function') passing(table, where as (other: unknown) => boolean, first);
}

function compare(
  column: Column,
  value: unknown,
  equal: boolean,
  first: number,
  measured: boolean,
): void {
  if (column.width > 1 || (typeof value === 'object' && value !== null))
    fail(`A query cannot match "${column.name}" by ${show(value)}. Give where a function.`);
  const { rows, end } = turn;
  let kept = first;
  if (!(column instanceof NumberColumn)) {
    for (let slot = first; slot < end; slot++)
      if ((column.seen[rows[slot]] === value) === equal) copySlot(slot, kept++);
  } else {
    const cells = column.seen;
    const code = column.encode(value);
    const flip = equal ? 0 : 1;
    for (let slot = first; slot < end; slot++) {
      const row = rows[slot];
      if (measured) copySlot(slot, kept);
      else rows[kept] = row;
      kept += +(cells[row] === code) ^ flip;
    }
  }
  turn.end = kept;
}

function ownValue(asker: Asker, slot: number, field: string): unknown {
  if (!asker) fail(`A place has no "${field}" to compare. Use where: { ${field}: … }.`);
  const column = tableAt(asker, slot).column(field);
  return decode(column.spec, slot === turn.self ? column.data : column.seen, turn.rows[slot]);
}

function facing(asker: Asker, slot: number, query: Query<object>): Vector {
  const field = ['heading', 'velocity'].find((name) => asker && name in asker.fields);
  const direction =
    query.facing ??
    (field
      ? (ownValue(asker, slot, field) as number | Vector)
      : fail('A field of view needs facing, or an asker with a heading or a velocity.'));
  return typeof direction === 'number' ? fromAngle(direction) : direction;
}

/** An asker that faces nowhere, as when at rest, sees all around. */
function inView(direction: Vector, fov: number, first: number): void {
  if (inRange(fov, 'A field of view, in radians,', 0, 2 * Math.PI) === 2 * Math.PI) return;
  const least = (cos(fov / 2) - 1e-15) * length(direction);
  keep(first, (slot) => {
    const offset = offsetAt(slot);
    return dot(offset, direction) >= least * length(offset);
  });
}

function inSight(asker: Asker, slot: number, first: number): void {
  const from = (asker ? asker.views(slot + 1)[slot] : new Lookout(slot)).$place() as Vector;
  keep(first, (other) => sees(from, offsetAt(other)));
}

function passing(table: Table, test: (other: unknown) => boolean, first: number): void {
  const views = table.kind.views(turn.end);
  keep(first, (slot) => test(views[slot]));
}

function keep(first: number, test: (slot: number) => boolean): void {
  const { end } = turn;
  let kept = first;
  for (let slot = first; slot < end; slot++) {
    if (test(slot)) copySlot(slot, kept++);
    turn.end = end;
  }
  turn.end = kept;
}
