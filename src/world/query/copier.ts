import { atan2 } from '../../base/math.js';
import { recordMaker, type Reader, type RecordMaker } from '../../base/record-maker.js';
import type { Vector } from '../../base/vec.js';
import { STRIDE, type NeighbourBuffer } from '../space/neighbour-buffer.js';
import { decode } from '../storage/cells.js';
import { NumberColumn, type Column } from '../storage/column.js';
import type { Table } from '../storage/table.js';

/** Reads one property of a copy, given the row, a buffer of offsets, and where in that the row's offset starts. */
type Read = Reader<number, Float64Array, number>;
type Make = RecordMaker<number, Float64Array, number>;

const NO_OFFSETS = new Float64Array(0);

/** Makes frozen, plain copies of one table's agents. */
export class Copier {
  private own: Make | undefined = undefined;
  private ownRelated: Make | undefined = undefined;
  private alone: Make | undefined = undefined;
  private related: Make | undefined = undefined;

  constructor(private readonly table: Table) {}

  agent(row: number): object {
    const make =
      row === this.table.actorRow
        ? (this.own ??= this.maker(ownReader, {}))
        : (this.alone ??= this.maker(othersReader, {}));
    return Object.freeze(make(row, NO_OFFSETS, 0));
  }

  /** A copy that also says where the agent lies, by the four numbers of `offsets` from `at`. */
  neighbour(row: number, offsets: Float64Array, at: number): object {
    findBearings(offsets, at, at + STRIDE);
    const own = row === this.table.actorRow;
    const make = own
      ? (this.ownRelated ??= this.maker(ownReader, this.relation))
      : this.neighbourMaker();
    return Object.freeze(make(row, offsets, at));
  }

  /** Copies of all the results, which must have their offsets. */
  neighbours({ size, rows, offsets }: NeighbourBuffer): object[] {
    const make = this.neighbourMaker();
    const copies = new Array<object>(size);
    findBearings(offsets, 0, size * STRIDE);
    for (let i = 0; i < size; i++) copies[i] = Object.freeze(make(rows[i], offsets, i * STRIDE));
    return copies;
  }

  private get relation(): Record<string, Read> {
    return this.table.space.dimensions > 2 ? RELATION_3D : RELATION_2D;
  }

  private neighbourMaker(): Make {
    return (this.related ??= this.maker(othersReader, this.relation));
  }

  private maker(readerOf: (column: Column) => Read, relation: Record<string, Read>): Make {
    const { ids, kind, columns } = this.table;
    return recordMaker({
      id: idReader(ids),
      kind: constant(kind.name),
      ...Object.fromEntries(columns.map((column) => [column.name, readerOf(column)])),
      ...relation,
    });
  }
}

// Readers that are one expression over parameters are small enough for V8 to inline them all.
const constant =
  (value: unknown): Read =>
  () =>
    value;
const idReader =
  (ids: NumberColumn): Read =>
  (row) =>
    ids.data[row];
const ownReader =
  (column: Column): Read =>
  (row) =>
    decode(column.spec, column.data, row);

const cellReader =
  (column: Column): Read =>
  (row) =>
    column.seen[row];
const choiceReader =
  (column: NumberColumn, choices: readonly unknown[]): Read =>
  (row) =>
    choices[column.seen[row]];

function othersReader(column: Column): Read {
  if (!(column instanceof NumberColumn)) return cellReader(column);
  if (column.width > 1) return (row) => column.vectorAt(row);
  if (column.spec.type === 'reference') return (row) => decode(column.spec, column.seen, row);
  return column.choices ? choiceReader(column, column.choices) : cellReader(column);
}

const RELATION_2D: Record<string, Read> = {
  offset: (_, offsets, at) =>
    shortOffset(offsets, at)?.offset ?? Object.freeze({ x: offsets[at], y: offsets[at + 1] }),
  distance: (_, offsets, at) => Math.sqrt(offsets[at + 3]),
  bearing: (_, __, at) => bearings[at / STRIDE],
};

const RELATION_3D: Record<string, Read> = {
  ...RELATION_2D,
  offset: (_, offsets, at) =>
    Object.freeze({ x: offsets[at], y: offsets[at + 1], z: offsets[at + 2] }),
};

let bearings = new Float64Array(0);

/** Works out the results' bearings in one loop, in which the processor overlaps their long chains of arithmetic. */
function findBearings(offsets: Float64Array, from: number, to: number): void {
  if (bearings.length * STRIDE < to) bearings = new Float64Array(to);
  for (let at = from; at < to; at += STRIDE) {
    const short = shortOffset(offsets, at);
    bearings[at / STRIDE] = short ? short.bearing : atan2(offsets[at + 1], offsets[at]);
  }
}

interface ShortOffset {
  offset: Vector;
  bearing: number;
}

const REACH = 15;
const SIDE = 2 * REACH + 1;
const shortOffsets = new Array<ShortOffset | undefined>(SIDE * SIDE);

/** On a grid the same few offsets recur, so the short ones in whole numbers are made once. */
function shortOffset(offsets: Float64Array, at: number): ShortOffset | undefined {
  const x = offsets[at];
  const y = offsets[at + 1];
  const column = (x + REACH) | 0;
  const row = (y + REACH) | 0;
  if (column - REACH !== x || row - REACH !== y || column >>> 0 >= SIDE || row >>> 0 >= SIDE)
    return undefined;
  return (shortOffsets[row * SIDE + column] ??= newShortOffset(column - REACH, row - REACH));
}

const newShortOffset = (x: number, y: number): ShortOffset => ({
  offset: Object.freeze({ x, y }),
  bearing: atan2(y, x),
});
