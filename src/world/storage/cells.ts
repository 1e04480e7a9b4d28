/** Reading the arrays in which columns keep their values. */
import type { Vector } from '../../base/vec.js';
import type { FieldSpec } from '../fields.js';

/** The values of a column, row after row. */
export type Cells = Float64Array | unknown[];

/** What a reference holds while it refers to nobody. */
export const NO_AGENT = -1;

/** The id of an agent or of a copy of one, or the id itself. Anything else has none. */
export function idIn(value: unknown): number | undefined {
  const id = typeof value === 'object' ? (value as { id?: unknown } | null)?.id : value;
  return Number.isInteger(id) && (id as number) >= 0 ? (id as number) : undefined;
}

export function widthOf({ type, default: initial }: FieldSpec): number {
  if (type === 'numbers') return (initial as number[]).length;
  return type === 'vec2' ? 2 : type === 'vec3' ? 3 : 1;
}

/** The plain, frozen value that `cells` hold for `row`. */
export function decode(spec: FieldSpec, cells: Cells, row: number): unknown {
  if (spec.choices) return spec.choices[cells[row] as number];
  if (spec.type === 'number' || spec.type === 'data') return cells[row];
  if (spec.type === 'reference') return cells[row] === NO_AGENT ? undefined : cells[row];
  const width = widthOf(spec);
  if (spec.type === 'numbers')
    return Object.freeze([...cells.slice(row * width, (row + 1) * width)]);
  return Object.freeze(vectorIn(cells as Float64Array, width, row));
}

/** A new vector with the value of one row. */
export const vectorIn = (cells: Float64Array, width: number, row: number): Vector =>
  width === 2
    ? { x: cells[2 * row], y: cells[2 * row + 1] }
    : { x: cells[3 * row], y: cells[3 * row + 1], z: cells[3 * row + 2] };

/** The first of `count` ascending ids that is at least `id`. */
export function searchIds(ids: Float64Array, count: number, id: number): number {
  let low = 0;
  for (let high = count; low < high;) {
    const middle = (low + high) >> 1;
    if (ids[middle] < id) low = middle + 1;
    else high = middle;
  }
  return low;
}
