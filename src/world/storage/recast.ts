/** Carrying stored values over to a declaration that has changed since. */
import { equal } from '../../base/equal.js';
import { fail, PincerError } from '../../base/errors.js';
import { outlineOf, refit } from '../../base/outline.js';
import { check, type FieldSpec } from '../fields.js';
import { decode, widthOf, type Cells } from './cells.js';
import { createColumn } from './column.js';
import { referenceTo } from './reference-column.js';

export const MIGRATE =
  'The save is from other code. To change what it holds, give loadGame() a migrate.';

/** Whether the cells of one declaration mean the same under the other, and fit it. */
export const storesAlike = (a: FieldSpec, b: FieldSpec): boolean =>
  a === b || equal(formOf(a), formOf(b));

const formOf = (spec: FieldSpec): unknown => {
  const { type, choices, min, max, integer } = spec;
  return [type, widthOf(spec), choices, min, max, integer, outlineOf(spec.default)];
};

export const valuesIn = (spec: FieldSpec, cells: Cells, count: number): unknown[] =>
  Array.from({ length: count }, (_, row) => decode(spec, cells, row));

/** The first `count` values of cells that were `stored` under one declaration, as `spec` stores them. */
export function recast(
  cells: Cells,
  count: number,
  stored: FieldSpec,
  spec: FieldSpec,
  what: string,
): Cells {
  if (storesAlike(stored, spec)) return cells;
  return cellsFor(spec, refitted(valuesIn(stored, cells, count), stored, spec, what), what);
}

/** Stored values with the keys that the default has gained. */
export function refitted(
  values: unknown[],
  stored: FieldSpec,
  spec: FieldSpec,
  what: string,
): unknown[] {
  if (spec.type !== 'data') return values;
  const before = outlineOf(stored.default);
  return migrating(() => values.map((value) => refit(value, before, spec.default, what)));
}

/** The cells that hold these values. `what` names them if one does not fit. */
export function cellsFor(spec: FieldSpec, values: readonly unknown[], what: string): Cells {
  return migrating(() => {
    if (spec.type === 'reference') return Float64Array.from(values, (it) => referenceTo(it, what));
    const column = createColumn(what, spec);
    column.reserve(values.length);
    values.forEach((value, row) => {
      check(spec, value, what);
      column.put(row, value);
    });
    return column.seal(values.length);
  });
}

/** Does `work`, and adds to any refusal that a migration is the remedy. */
export function migrating<T>(work: () => T, preface = ''): T {
  try {
    return work();
  } catch (error) {
    if (error instanceof PincerError) fail(`${preface}${error.message} ${MIGRATE}`);
    throw error;
  }
}
