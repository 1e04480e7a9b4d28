/** Carrying stored values over to a declaration that has changed since. */
import { equal } from '../../base/equal.js';
import { fail, PincerError } from '../../base/errors.js';
import { check, type FieldSpec } from '../fields.js';
import { decode, widthOf, type Cells } from './cells.js';
import { createColumn } from './column.js';
import { referenceTo } from './reference-column.js';

export const MIGRATE =
  'The save is from other code. To change what it holds, give host() a migrate.';

/** Whether the cells of one declaration mean the same under the other. */
export const storesAlike = (a: FieldSpec, b: FieldSpec): boolean =>
  a === b || (a.type === b.type && widthOf(a) === widthOf(b) && equal(a.choices, b.choices));

export const valuesIn = (spec: FieldSpec, cells: Cells, count: number): unknown[] =>
  Array.from({ length: count }, (_, row) => decode(spec, cells, row));

/** The first `count` values of cells that were `stored` under one declaration, as `spec` stores them. */
export const recast = (
  cells: Cells,
  count: number,
  stored: FieldSpec,
  spec: FieldSpec,
  what: string,
): Cells =>
  storesAlike(stored, spec) ? cells : cellsFor(spec, valuesIn(stored, cells, count), what);

/** The cells that hold these values. `what` names them if one does not fit. */
export function cellsFor(spec: FieldSpec, values: readonly unknown[], what: string): Cells {
  try {
    if (spec.type === 'reference') return Float64Array.from(values, (it) => referenceTo(it, what));
    const column = createColumn(what, spec);
    column.reserve(values.length);
    values.forEach((value, row) => {
      check(spec, value, what);
      column.put(row, value);
    });
    return column.seal(values.length);
  } catch (error) {
    if (error instanceof PincerError) fail(`${error.message} ${MIGRATE}`);
    throw error;
  }
}
