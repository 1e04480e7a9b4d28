/** The two sorts of column, each of which stores one field of a whole population. */
import { fail, show } from '../../base/errors.js';
import { grown } from '../../base/grown.js';
import { immutable } from '../../base/plain.js';
import type { Vector } from '../../base/vec.js';
import { check, isRestricted, refuseDepth, type FieldSpec } from '../fields.js';
import { readVector } from '../space/points.js';
import { BaseColumn } from './base-column.js';
import { vectorIn, widthOf } from './cells.js';
import { sealedCopy } from './sealed-copy.js';

/**
 * The most rows whose vectors are kept for others to share. More would outgrow the processor's
 * cache, and fetching one would take longer than making it again.
 */
const SHARED_ROWS = 30_000;

const axes = new Float64Array(3);

/** Numbers, vectors, and the codes of booleans and choices. */
export class NumberColumn extends BaseColumn<Float64Array> {
  /** The frozen vectors that have been made from `seen`. All who read a row share one. A long column keeps none. */
  readonly vectors: (Vector | undefined)[] = [];
  /** Whether others have read a vector since `vectors` was emptied. */
  private sharing = false;
  readonly choices: FieldSpec['choices'];
  private readonly listed: boolean;
  private readonly ranged: boolean;
  private readonly boolean: boolean;
  private readonly initial: Float64Array;

  constructor(name: string, spec: FieldSpec) {
    super(name, spec, widthOf(spec), new Float64Array(0));
    this.choices = spec.choices && [...spec.choices];
    this.listed = spec.type === 'numbers';
    this.ranged = isRestricted(spec);
    this.boolean = spec.type === 'boolean';
    this.data = this.seen = new Float64Array(this.width);
    this.put(0, spec.default);
    this.initial = this.data.slice();
  }

  reset(row: number): void {
    const { data, width, initial } = this;
    for (let i = 0; i < width; i++) data[row * width + i] = initial[i];
    this.touch(row);
  }

  override begin(count: number, sequential: boolean): void {
    if (this.seen !== this.data && this.seen !== this.sealed) this.unshare();
    super.begin(count, sequential);
  }

  override borrow(cells: Float64Array): void {
    super.borrow(cells);
    if (this.width > 1 && cells.length / this.width <= SHARED_ROWS)
      this.vectors.length = cells.length / this.width;
  }

  /** The vector that others see in a row. */
  vectorAt(row: number): Vector {
    return this.vectors[row] ?? this.share(row);
  }

  /** Reads these rows, so that they are in the processor's cache. The result has no meaning. */
  prefetch(rows: Int32Array, size: number): number {
    const { seen, width } = this;
    let read = 0;
    for (let i = 0; i < size; i++) read += seen[Math.imul(rows[i], width)];
    return read | 0;
  }

  /** The same for their vectors, if others read any. */
  prefetchVectors(rows: Int32Array, size: number): number {
    const { vectors } = this;
    if (!this.sharing) return 0;
    let read = this.prefetch(rows, size);
    if (vectors.length > 0)
      for (let i = 0; i < size; i++) {
        const vector = vectors[rows[i]];
        if (vector !== undefined) read += vector.x + vector.y;
      }
    return read | 0;
  }

  protected copy(count: number): Float64Array {
    return sealedCopy(this.data, count * this.width);
  }

  put(row: number, value: unknown): void {
    if (this.listed) this.putNumbers(row, value as number[]);
    else if (this.width > 1) this.putVector(row, value as Vector);
    else if (this.choices) this.putChoice(row, value);
    else this.putNumber(row, value);
  }

  putNumber(row: number, value: unknown): void {
    if (typeof value !== 'number' || value !== value || this.ranged) this.check(value);
    this.data[row] = value as number;
    this.touch(row);
  }

  /** Writes a number that needs no check, and that no watcher need hear of. */
  putUnwatched(row: number, value: number): void {
    this.data[row] = value;
    this.sealed = undefined;
    this.journal?.note(row);
  }

  putChoice(row: number, value: unknown): void {
    const code = typeof value === 'boolean' && this.boolean ? +value : this.encode(value);
    if (this.data[row] === code) return;
    this.data[row] = code;
    this.touch(row);
  }

  putVector(row: number, vector: Vector): void {
    if (!readVector(vector, axes)) this.refuseVector(vector);
    if (axes[2] !== 0 && this.width < 3) refuseDepth(`Field "${this.name}"`, axes[2]);
    this.putAxes(row, axes);
  }

  putNumbers(row: number, values: ArrayLike<number>): void {
    const { data, width } = this;
    for (let i = 0; i < width; i++) {
      const value = (data[row * width + i] = values[i]);
      if (value !== value) fail(`Number ${i} of memory "${this.name}" cannot be NaN.`);
    }
    this.touch(row);
  }

  putAxes(row: number, point: Float64Array): void {
    const { data, width } = this;
    data[row * width] = point[0];
    if (width > 1) data[row * width + 1] = point[1];
    if (width > 2) data[row * width + 2] = point[2];
    if (this.sharing && this.seen === data && row < this.vectors.length)
      this.vectors[row] = undefined;
    this.touch(row);
  }

  /** The number that stands for `value` in this column. */
  encode(value: unknown): number {
    const { choices } = this;
    if (!choices) return value as number;
    for (let code = 0; code < choices.length; code++) if (choices[code] === value) return code;
    this.check(value);
    return -1;
  }

  reserve(capacity: number): void {
    if (capacity * this.width < this.data.length) return;
    const data = grown(this.data, new Float64Array(capacity * this.width));
    if (this.seen === this.data) this.seen = data;
    this.data = data;
    if (capacity > SHARED_ROWS) this.vectors.length = 0;
    else if (this.width > 1 && !this.listed)
      while (this.vectors.length < capacity) this.vectors.push(undefined);
  }

  keep(rows: Int32Array, count: number): void {
    const { data, width } = this;
    if (width === 1) for (let i = 0; i < count; i++) data[i] = data[rows[i]];
    else if (width === 2)
      for (let i = 0; i < count; i++) {
        data[2 * i] = data[2 * rows[i]];
        data[2 * i + 1] = data[2 * rows[i] + 1];
      }
    else
      for (let i = 0; i < count; i++)
        for (let axis = 0; axis < width; axis++)
          data[i * width + axis] = data[rows[i] * width + axis];
    this.sealed = undefined;
    this.unshare();
  }

  load(cells: Float64Array): void {
    this.data.set(cells);
    this.sealed = cells;
    this.unshare();
  }

  refuseVector(value: unknown): never {
    const { x, y, z } = (value ?? {}) as Vector;
    const parts = [x, y, ...(z === undefined ? [] : [z])].map(show).join(', ');
    const given = typeof value === 'object' && value ? `(${parts})` : show(value);
    return fail(`Field "${this.name}" must be a vector of finite numbers, not ${given}.`);
  }

  private share(row: number): Vector {
    const vector = Object.freeze(vectorIn(this.seen, this.width, row));
    this.sharing = true;
    if (row < this.vectors.length) this.vectors[row] = vector;
    return vector;
  }

  private unshare(): void {
    if (this.sharing) this.vectors.fill(undefined);
    this.sharing = false;
  }

  private check(value: unknown): void {
    check(this.spec, value, `Field "${this.name}"`);
  }
}

/** Any other data, deeply frozen. */
export class DataColumn extends BaseColumn<unknown[]> {
  constructor(name: string, spec: FieldSpec) {
    super(name, spec, 1, []);
  }

  put(row: number, value: unknown): void {
    const before = this.data[row];
    if (Object.is(value, before)) return;
    this.data[row] = value === this.spec.default ? value : immutable(value, before);
    this.touch(row);
  }

  reset(row: number): void {
    this.data[row] = this.spec.default;
    this.touch(row);
  }

  protected copy(count: number): unknown[] {
    return this.data.slice(0, count);
  }

  reserve(capacity: number): void {
    while (this.data.length < capacity) this.data.push(undefined);
  }

  keep(rows: Int32Array, count: number): void {
    for (let i = 0; i < count; i++) this.data[i] = this.data[rows[i]];
    this.data.fill(undefined, count);
    this.sealed = undefined;
  }

  load(cells: unknown[]): void {
    cells.forEach((value, row) => (this.data[row] = value));
    this.sealed = cells;
  }
}

export type Column = NumberColumn | DataColumn;

export const createColumn = (name: string, spec: FieldSpec): Column =>
  spec.type === 'data' ? new DataColumn(name, spec) : new NumberColumn(name, spec);
