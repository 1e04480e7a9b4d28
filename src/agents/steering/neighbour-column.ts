import { fail, show } from '../../base/errors.js';
import type { Vector } from '../../base/vec.js';
import { isLive, rowOf, tableOf, type LiveTable, type NumberColumn } from '../../world/internal.js';
import type { MutableVec3 } from './mutable-vec3.js';

const READABLE = ['number', 'boolean', 'vec2', 'vec3'];

/** One field of an agent's neighbours, by each neighbour's index in its neighbourhood. */
export class NeighbourColumn {
  /** `#width` numbers for each row. Without them, every value is zero. */
  #cells: Float64Array | undefined = undefined;
  #width = 1;
  #rows: Int32Array = new Int32Array(0);
  /** The table in which the field was last looked up, and its column there. */
  #table: LiveTable | undefined = undefined;
  #column: NumberColumn | undefined = undefined;
  #copies = new Float64Array(0);

  /** @internal */
  constructor(
    /** The field's name. */
    readonly name: string,
  ) {}

  /** The number that neighbour `index` holds. True is 1, and false is 0. */
  number(index: number): number {
    const cells = this.#cells;
    return cells === undefined ? 0 : cells[Math.imul(this.#rows[index], this.#width)];
  }

  /** Sets `out` to the vector that neighbour `index` holds, and returns it. */
  vector(index: number, out: MutableVec3): MutableVec3 {
    return this.mean(index, 1, out);
  }

  /** Sets `out` to the mean vector of `count` neighbours from the index `first`, and returns it. */
  mean(first: number, count: number, out: MutableVec3): MutableVec3 {
    const cells = this.#cells;
    const width = this.#width;
    const rows = this.#rows;
    let x = 0;
    let y = 0;
    let z = 0;
    if (cells === undefined) return out.set(0, 0, 0);
    if (width < 2) fail(`The field "${this.name}" holds no vectors. Read it with number().`);
    for (let i = first, end = first + count; i < end; i++) {
      const at = Math.imul(rows[i], width);
      x += cells[at];
      y += cells[(at + 1) | 0];
      if (width > 2) z += cells[(at + 2) | 0];
    }
    return out.set(x / count, y / count, z / count);
  }

  /** @internal Reads the field in place, from these rows of a table. */
  view(table: LiveTable, rows: Int32Array): this {
    const column = this.#columnIn(table);
    this.#cells = column?.seen;
    this.#width = column === undefined ? 1 : column.width;
    this.#rows = rows;
    return this;
  }

  /** @internal Copies the field from agents or plain things. `rows` must count up from 0. */
  copy(things: readonly object[], rows: Int32Array): this {
    if (this.#copies.length < 3 * things.length) this.#copies = new Float64Array(3 * rows.length);
    this.#cells = this.#copies.fill(0, 0, 3 * things.length);
    this.#width = 3;
    this.#rows = rows;
    for (let i = 0; i < things.length; i++)
      if (isLive(things[i])) this.#copyLive(things[i], 3 * i);
      else this.#copyPlain((things[i] as Record<string, unknown>)[this.name], 3 * i);
    return this;
  }

  #copyLive(agent: object, to: number): void {
    const table = tableOf(agent);
    const column = this.#columnIn(table);
    if (column === undefined) return;
    const row = rowOf(agent);
    const cells = table.cellsOf(column, row);
    const { width } = column;
    for (let axis = 0; axis < width; axis++) this.#copies[to + axis] = cells[row * width + axis];
  }

  #copyPlain(value: unknown, to: number): void {
    const copies = this.#copies;
    if (typeof value === 'number' || typeof value === 'boolean') copies[to] = +value;
    else if (typeof (value as Vector | undefined)?.x === 'number') {
      const { x, y, z = 0 } = value as Vector;
      copies[to] = x;
      copies[to + 1] = y;
      copies[to + 2] = z;
    } else if (!this.#optional)
      fail(`A neighbour's "${this.name}" must be a number or a vector, not ${show(value)}.`);
  }

  /** A neighbour with no velocity is at rest. Any other field must be there. */
  get #optional(): boolean {
    return this.name === 'velocity';
  }

  #columnIn(table: LiveTable): NumberColumn | undefined {
    if (table !== this.#table) {
      this.#column = this.#lookUp(table);
      this.#table = table;
    }
    return this.#column;
  }

  #lookUp(table: LiveTable): NumberColumn | undefined {
    if (this.#optional && (table.find(this.name)?.width ?? 0) < 2) return undefined;
    const column = table.column(this.name);
    if (!READABLE.includes(column.spec.type))
      fail(
        `column() reads numbers, booleans and vectors, and "${this.name}" of "${table.kind.name}" ` +
          'is none of these. Filter by it in the query instead.',
      );
    return column as NumberColumn;
  }
}
