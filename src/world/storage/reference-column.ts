import { show, fail } from '../../base/errors.js';
import type { FieldSpec } from '../fields.js';
import { idIn, NO_AGENT } from './cells.js';
import { NumberColumn } from './column.js';

/** A field that refers to an agent. A cell holds a living agent's id, or `NO_AGENT`. */
export class ReferenceColumn extends NumberColumn {
  /** Says whether the agent with an id lives, and throws if the field may not refer to it. */
  admits: ((id: number) => boolean) | undefined = undefined;
  private index: Referrers | undefined = undefined;

  constructor(name: string, spec: FieldSpec) {
    super(name, spec);
  }

  override put(row: number, value: unknown): void {
    this.write(row, this.admitted(value));
  }

  /** What assigning `value` would store. It throws if that is refused. */
  admitted(value: unknown): number {
    const id = this.encode(value);
    return id === NO_AGENT || this.admits?.(id) ? id : NO_AGENT;
  }

  override reset(row: number): void {
    this.write(row, NO_AGENT);
    this.touch(row);
  }

  override encode(value: unknown): number {
    return idIn(value) ?? referenceTo(value, `Field "${this.name}"`);
  }

  override reserve(capacity: number): void {
    const { length } = this.data;
    super.reserve(capacity);
    this.data.fill(NO_AGENT, length);
  }

  override keep(rows: Int32Array, count: number): void {
    super.keep(rows, count);
    this.forgetFrom(count);
  }

  override load(cells: Float64Array): void {
    super.load(cells);
    this.forgetFrom(cells.length);
  }

  /** The rows that others see referring to an agent, in order. */
  referrers(id: number): number[] {
    if (this.index?.cells !== this.seen) this.index = new Referrers(this.seen);
    return this.index.of(id);
  }

  private write(row: number, id: number): void {
    const { data } = this;
    if (data[row] === id) return;
    const index = this.index?.cells === data ? this.index : undefined;
    index?.remove(row);
    data[row] = id;
    index?.insert(row);
    this.touch(row);
  }

  private forgetFrom(row: number): void {
    this.data.fill(NO_AGENT, row);
    this.index = undefined;
  }
}

/** The cell that stands for an agent, its id or nobody. */
export function referenceTo(value: unknown, what: string): number {
  if (value === undefined || value === null) return NO_AGENT;
  return idIn(value) ?? fail(`${what} takes an agent, its id or undefined, not ${show(value)}.`);
}

const END = -1;

/** The rows of a column by the id in them: a hash table whose chains are doubly linked through the rows. */
class Referrers {
  private readonly shift: number;
  private readonly heads: Int32Array;
  private readonly next: Int32Array;
  private readonly previous: Int32Array;

  constructor(readonly cells: Float64Array) {
    this.shift = Math.clz32(cells.length + 1);
    this.heads = new Int32Array(1 << (32 - this.shift)).fill(END);
    this.next = new Int32Array(cells.length);
    this.previous = new Int32Array(cells.length);
    for (let row = cells.length - 1; row >= 0; row--) this.insert(row);
  }

  of(id: number): number[] {
    const rows: number[] = [];
    for (let row = this.heads[this.chainOf(id)]; row !== END; row = this.next[row])
      if (this.cells[row] === id) rows.push(row);
    return rows.sort((a, b) => a - b);
  }

  insert(row: number): void {
    if (this.cells[row] === NO_AGENT) return;
    const chain = this.chainOf(this.cells[row]);
    const first = (this.next[row] = this.heads[chain]);
    if (first !== END) this.previous[first] = row;
    this.previous[row] = END;
    this.heads[chain] = row;
  }

  remove(row: number): void {
    if (this.cells[row] === NO_AGENT) return;
    const before = this.previous[row];
    const after = this.next[row];
    if (after !== END) this.previous[after] = before;
    if (before !== END) this.next[before] = after;
    else this.heads[this.chainOf(this.cells[row])] = after;
  }

  /** Fibonacci hashing, since the ids of one kind may come in any stride. */
  private chainOf(id: number): number {
    return Math.imul(id, 0x9e3779b1) >>> this.shift;
  }
}
