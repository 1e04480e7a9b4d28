import { fail } from '../../base/errors.js';
import type { Vector } from '../../base/vec.js';
import { vectorIn } from '../storage/cells.js';
import type { NumberColumn } from '../storage/column.js';
import type { Table } from '../storage/table.js';

/** Before a callback ends, only the first and the last few vectors of each field are looked at. */
const FIRST = 4;
const LAST = 6;
const AXES = ['x', 'y', 'z'] as const;

/** A vector that has been lent, and the axes that it had when last compared. */
class Loan {
  // These start as fractions, so that V8 stores them as floats and never has to change their layout.
  x = 0.5;
  y = 0.5;
  z = 0.5;

  constructor(public vector: Vector) {}

  remember(is3D: boolean): void {
    const { vector } = this;
    this.x = vector.x;
    this.y = vector.y;
    if (is3D) this.z = vector.z as number;
  }

  hasChanged(is3D: boolean): boolean {
    const { vector } = this;
    if (!Object.is(vector.x, this.x) || !Object.is(vector.y, this.y)) return true;
    return is3D && !Object.is(vector.z, this.z);
  }
}

/** The loans of one field. */
class Loans {
  /** How many of `loans` are in use. The rest are kept for reuse. */
  size = 0;
  readonly loans: Loan[] = [];

  constructor(public column: NumberColumn) {}

  lend(row: number): Vector {
    const { data, width } = this.column;
    const vector = vectorIn(data, width, row);
    if (this.size === this.loans.length) this.loans.push(new Loan(vector));
    const loan = this.loans[this.size++];
    loan.vector = vector;
    loan.remember(width > 2);
    return vector;
  }

  writeBack(table: Table): void {
    const { size, loans } = this;
    const is3D = this.column.width > 2;
    for (let i = 0; i < size; i++) {
      if (i === FIRST && size > FIRST + LAST) i = size - LAST;
      if (loans[i].hasChanged(is3D)) return this.write(table);
    }
  }

  /** Throws if a vector that `writeBack` does not look at has changed. */
  checkOthers(): void {
    for (let i = FIRST; i < this.size - LAST; i++)
      if (this.loans[i].hasChanged(this.column.width > 2))
        this.refuse('through a vector that was read before many others');
  }

  private write(table: Table): void {
    const { column, size, loans } = this;
    const is3D = column.width > 2;
    const assigned: Partial<Vector> = {};
    for (let i = 0; i < size; i++) {
      if (i === FIRST && size > FIRST + LAST) i = size - LAST;
      const loan = loans[i];
      for (const axis of AXES) {
        const value = loan.vector[axis];
        if ((axis === 'z' && !is3D) || Object.is(value, loan[axis])) continue;
        if (axis in assigned && assigned[axis] !== value)
          this.refuse('through two vectors at once');
        assigned[axis] = value;
      }
      loan.remember(is3D);
    }
    const now = vectorIn(column.data, column.width, table.actorRow);
    table.put(column, table.actorRow, Object.assign(now, assigned));
  }

  private refuse(how: string): never {
    const { name } = this.column;
    return fail(
      `An axis of "${name}" was assigned ${how}, so the order of its changes is unclear. ` +
        `Assign a whole vector: self.${name} = { x, y }.`,
    );
  }
}

/**
 * The vectors that the actor has read from its own fields in the present callback.
 *
 * Each is a plain `{ x, y }`, which can have no setter. So that `self.position.x += 1` works, each
 * is compared with what it was, and a changed axis is written to the field before anything reads it.
 */
export class LentVectors {
  /** How many of `fields` are in use. The rest are kept for reuse. */
  size = 0;
  private readonly fields: Loans[] = [];
  /** All the vectors, once there are too many to look through for each question. */
  private index: { vectors: Set<object>; sizes: number[] } | undefined = undefined;

  lend(table: Table, column: NumberColumn): Vector {
    const { fields, size } = this;
    let i = 0;
    while (i < size && fields[i].column !== column) i++;
    if (i === fields.length) fields.push(new Loans(column));
    const loans = fields[i];
    if (i < size) loans.writeBack(table);
    else {
      loans.column = column;
      loans.size = 0;
      this.size++;
    }
    return loans.lend(table.actorRow);
  }

  has(vector: object): boolean {
    for (let field = 0; field < this.size; field++) {
      const { loans, size } = this.fields[field];
      if (size > 64) return this.indexed().has(vector);
      for (let i = 0; i < size; i++) if (loans[i].vector === vector) return true;
    }
    return false;
  }

  writeBack(table: Table): void {
    for (let i = 0; i < this.size; i++) this.fields[i].writeBack(table);
  }

  /** Makes a later write to any of them an error. */
  freeze(): void {
    for (const { loans, size } of this.fields.slice(0, this.size))
      for (let i = 0; i < size; i++) Object.freeze(loans[i].vector);
  }

  /** Writes back, and takes back. From here on the vectors are values like any other. */
  finish(table: Table): void {
    for (let i = 0; i < this.size; i++) {
      const loans = this.fields[i];
      loans.writeBack(table);
      if (loans.size > FIRST + LAST) loans.checkOthers();
    }
    this.discard();
  }

  discard(): void {
    this.size = 0;
    this.index = undefined;
  }

  private indexed(): Set<object> {
    const { vectors, sizes } = (this.index ??= { vectors: new Set<object>(), sizes: [] });
    this.fields.slice(0, this.size).forEach(({ loans, size }, field) => {
      for (let i = sizes[field] ?? 0; i < size; i++) vectors.add(loans[i].vector);
      sizes[field] = size;
    });
    return vectors;
  }
}
