import { fail } from '../../base/errors.js';
import { immutable } from '../../base/plain.js';
import type { FieldSpec } from '../fields.js';
import { decode, widthOf, type Cells } from '../storage/cells.js';
import { createColumn, type Column } from '../storage/column.js';
import { PairIndex } from './pair-index.js';

/** A plain, frozen copy of a link: the ids of its ends, and its fields. */
export type Link<F = object> = { readonly from: number; readonly to: number } & Readonly<F>;

/** What a set of links is declared as. */
export interface LinksSpec {
  readonly name: string;
  readonly directed: boolean;
  readonly fields: Readonly<Record<string, FieldSpec>>;
}

/** A set of links as plain data and typed arrays, in the order in which the links were made. */
export interface LinksData extends Omit<LinksSpec, 'name'> {
  /** The ids of each link's ends. */
  readonly from: Float64Array;
  readonly to: Float64Array;
  /** By the field's name. */
  readonly columns: Readonly<Record<string, Cells>>;
}

/** A set of links as it stood at the end of a tick. */
export interface SealedLinks extends LinksSpec {
  readonly size: number;
  /** A new copy of them. */
  read(): LinksData;
}

export const declaredAlike = (a: LinksSpec, b: LinksSpec): boolean =>
  a.directed === b.directed &&
  (a.fields === b.fields || JSON.stringify(a.fields) === JSON.stringify(b.fields));

const MAX_LINKS = 100_000_000;

/**
 * One set's links, in the order in which they were made.
 *
 * It is multiversioned. A link is only ever appended, and cutting it stamps it with the present
 * version. So a snapshot shares these arrays with the run, and sealing copies no link's ends.
 */
export class LinkLog {
  /** Links in the log, whether they stand or not. */
  length = 0;
  /** Links that stand. */
  size = 0;
  from = new Float64Array(0);
  to = new Float64Array(0);
  /** The version in which each link was cut, or 0 while it stands. */
  cutIn = new Uint32Array(0);
  readonly columns: Column[];
  private version = 1;
  private pairs: PairIndex | undefined = undefined;
  private sealed: SealedLinks | undefined = undefined;

  constructor(readonly spec: LinksSpec) {
    this.columns = Object.entries(spec.fields).map(([name, field]) => createColumn(name, field));
  }

  get full(): boolean {
    return this.length === this.from.length;
  }

  /** Adds a link with its fields' defaults, and returns its index. There must be room. */
  append(from: number, to: number): number {
    const { columns } = this;
    const link = this.length++;
    this.from[link] = from;
    this.to[link] = to;
    for (let i = 0; i < columns.length; i++) columns[i].reset(link);
    this.size++;
    this.sealed = undefined;
    return link;
  }

  cut(link: number): void {
    this.cutIn[link] = this.version;
    this.size--;
    this.sealed = undefined;
  }

  /** The link that stands between the agents with these ids, or −1. The first call after a repacking indexes them all. */
  find(from: number, to: number): number {
    const link = (this.pairs ??= new PairIndex(this, this.spec.directed)).latest(from, to);
    return link >= 0 && this.cutIn[link] === 0 ? link : -1;
  }

  /** A frozen copy of one link. If it is undirected, its end `seenFrom` comes first. */
  copy(link: number, seenFrom = this.from[link]): Record<string, unknown> {
    const from = this.from[link];
    const to = this.to[link];
    const turned = from !== seenFrom && !this.spec.directed;
    const copy: Record<string, unknown> = { from: turned ? to : from, to: turned ? from : to };
    for (const { name, spec, data } of this.columns) copy[name] = decode(spec, data, link);
    return Object.freeze(copy);
  }

  /** Moves the links that stand to new arrays, with room for `more`. Returns their old indexes. */
  repack(more: number): Int32Array {
    const { size } = this;
    if (size + more > MAX_LINKS) fail(`"${this.spec.name}" can have at most ${MAX_LINKS} links.`);
    const kept = standingIn(this.cutIn, this.length, this.version, size);
    const capacity = size + Math.max(more, size >> 2, 8);
    this.from = picked(this.from, kept, 1, capacity);
    this.to = picked(this.to, kept, 1, capacity);
    this.cutIn = new Uint32Array(capacity);
    this.length = size;
    this.pairs = undefined;
    for (const column of this.columns) {
      column.keep(kept, size);
      column.reserve(capacity);
    }
    return kept;
  }

  /** The links as they stand. The result is the last one again if nothing has changed. */
  seal(): SealedLinks {
    if (this.sealed && this.columns.every(({ sealed }) => sealed)) return this.sealed;
    const { spec, from, to, cutIn, length, size } = this;
    const version = this.version++;
    const cells = this.columns.map((column) => column.seal(length));
    return (this.sealed = sealed(spec, size, () => {
      const kept = standingIn(cutIn, length, version, size);
      const columns = Object.entries(spec.fields).map(([name, field], i) => [
        name,
        pickedCells(cells[i], kept, widthOf(field)),
      ]);
      return {
        directed: spec.directed,
        fields: spec.fields,
        from: picked(from, kept, 1),
        to: picked(to, kept, 1),
        columns: Object.fromEntries(columns) as LinksData['columns'],
      };
    }));
  }
}

/** Stored links as a snapshot holds them. It keeps a copy of its own. */
export function sealedFrom(name: string, data: LinksData): SealedLinks {
  const own = copyOf(data);
  return sealed({ name, ...own }, own.from.length, () => copyOf(own));
}

const copyOf = ({ directed, fields, from, to, columns }: LinksData): LinksData => ({
  directed,
  fields: immutable(fields),
  from: from.slice(),
  to: to.slice(),
  columns: Object.fromEntries(
    Object.entries(columns).map(([name, cells]) => [
      name,
      Array.isArray(cells) ? cells.map((value) => immutable(value)) : cells.slice(),
    ]),
  ),
});

const sealed = (
  { name, directed, fields }: LinksSpec,
  size: number,
  read: () => LinksData,
): SealedLinks => ({ name, directed, fields, size, read });

function standingIn(cutIn: Uint32Array, length: number, version: number, size: number): Int32Array {
  const kept = new Int32Array(size);
  for (let link = 0, i = 0; link < length; link++)
    if (cutIn[link] === 0 || cutIn[link] > version) kept[i++] = link;
  return kept;
}

function picked(
  cells: Float64Array,
  rows: Int32Array,
  width: number,
  capacity = rows.length,
): Float64Array<ArrayBuffer> {
  const copy = new Float64Array(capacity * width);
  for (let i = 0; i < rows.length; i++)
    for (let axis = 0; axis < width; axis++) copy[i * width + axis] = cells[rows[i] * width + axis];
  return copy;
}

const pickedCells = (cells: Cells, rows: Int32Array, width: number): Cells =>
  Array.isArray(cells) ? Array.from(rows, (row) => cells[row]) : picked(cells, rows, width);
