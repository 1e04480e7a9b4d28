/**
 * Delta encoding of a series of values, each against the one before. A value is plain data with
 * `Float64Array` columns in it. Snapshots share whatever did not change, so most parts are passed
 * over by comparing references, and a column that did change is written as its runs of new cells.
 *
 * A block is a list of 64-bit floats (its own length, then tags, counts and numbers), followed by its
 * strings as a JSON array. It lasts only as long as the process, so it has no version.
 */
import { grown } from '../../../base/grown.js';
import { COPY, immutable, isObject } from '../../../base/plain.js';

const [SAME, NUMBER, TEXT, BIGINT, CONSTANT, COLUMN, LIST, RECORD, MAP, SET] = Array(10).keys();
/** Comes before a container that is not written against the earlier value, which had another type. */
const ANEW = 10;
const CONSTANTS: readonly unknown[] = [undefined, null, false, true];
/** In place of a record's keys, if they are those of the earlier one. It also ends a column's runs. */
const NONE = -1;
const MAX_CELLS = 2 ** 25;

type Container = Float64Array & unknown[] & Map<unknown, unknown>;

/** Writes one block after another. */
export class DeltaWriter {
  #cells = new Float64Array(1024);
  #length = 1;
  #texts = new Map<string, number>();
  #textBytes = 0;
  #previous: unknown;

  /** About how large the block is so far. */
  get byteLength(): number {
    return 8 * this.#length + this.#textBytes;
  }

  /** It throws for a symbol, and when the block outgrows 256 MB. `value` must never change. */
  add(value: unknown): void {
    this.#value(value, this.#previous);
    this.#previous = value;
  }

  /** Ends the block, and starts one that does not depend on it. The bytes last until the next `add`. */
  finish(): Uint8Array<ArrayBuffer> {
    const texts = new TextEncoder().encode(JSON.stringify([...this.#texts.keys()]));
    const start = 8 * this.#length;
    this.#reserve(Math.ceil(texts.length / 8));
    this.#cells[0] = this.#length;
    const bytes = new Uint8Array(this.#cells.buffer, 0, start + texts.length);
    bytes.set(texts, start);
    [this.#length, this.#textBytes, this.#previous] = [1, 0, undefined];
    this.#texts.clear();
    return bytes;
  }

  #value(value: unknown, earlier: unknown): void {
    if (Object.is(value, earlier)) return this.#put(SAME);
    if (typeof value === 'number') return this.#tagged(NUMBER, value);
    if (isObject(value)) return this.#container(value, earlier);
    if (typeof value === 'string') return this.#tagged(TEXT, this.#indexOf(value));
    if (typeof value === 'bigint') return this.#tagged(BIGINT, this.#indexOf(String(value)));
    if (!CONSTANTS.includes(value)) throw new TypeError(`A ${typeof value} cannot be written.`);
    this.#tagged(CONSTANT, CONSTANTS.indexOf(value));
  }

  #container(given: object, earlier: unknown): void {
    // Some memories, such as an outbox, are kept in a form of their own.
    const value = (COPY in given ? immutable(given) : given) as Container;
    const tag = tagOf(value);
    const isAlike = isObject(earlier) && !(COPY in earlier) && tagOf(earlier) === tag;
    const before = isAlike ? (earlier as Container) : undefined;
    if (!isAlike) this.#put(ANEW);
    this.#put(tag);
    if (tag === COLUMN) this.#column(value, before);
    else if (tag === RECORD) this.#record(value, before);
    else if (tag === LIST) this.#list(value, before);
    else this.#list([...value], before && [...before]);
  }

  #list(items: readonly unknown[], before: readonly unknown[] = []): void {
    this.#put(items.length);
    for (let i = 0; i < items.length; i++) this.#value(items[i], before[i]);
  }

  #record(record: object, before: object = {}): void {
    const [keys, earlier] = [Object.keys(record), Object.keys(before)];
    if (keys.length === earlier.length && keys.every((key, i) => key === earlier[i]))
      this.#put(NONE);
    else this.#list(keys);
    this.#list(Object.values(record), Object.values(before));
  }

  /** Its length, and then the start, the end and the cells of each run that differs. */
  #column(column: Float64Array, before: Float64Array = new Float64Array()): void {
    const { length } = column;
    const shared = Math.min(length, before.length);
    this.#reserve(2 * length + 4);
    const cells = this.#cells;
    let at = this.#length;
    cells[at++] = length;
    for (let i = 0; ;) {
      while (i < shared && Object.is(column[i], before[i])) i++;
      if (i === length) break;
      const head = at;
      cells[head] = i;
      at += 2;
      // A run goes on over up to two unchanged cells, which cost no more than a new run's head.
      for (let unchanged = 0; i < length && unchanged < 3; i++) {
        const cell = (cells[at++] = column[i]);
        unchanged = i < shared && cell === before[i] ? unchanged + 1 : 0;
      }
      cells[head + 1] = i;
    }
    cells[at++] = NONE;
    this.#length = at;
  }

  #indexOf(text: string): number {
    if (!this.#texts.has(text)) {
      this.#texts.set(text, this.#texts.size);
      this.#textBytes += text.length;
    }
    return this.#texts.get(text) as number;
  }

  #tagged(tag: number, cell: number): void {
    this.#put(tag);
    this.#put(cell);
  }

  #put(cell: number): void {
    if (this.#length === this.#cells.length) this.#reserve(1);
    this.#cells[this.#length++] = cell;
  }

  #reserve(count: number): void {
    const needed = this.#length + count;
    if (needed <= this.#cells.length) return;
    if (needed > MAX_CELLS) throw new RangeError('This value is too large for a block.');
    this.#cells = grown(this.#cells, new Float64Array(Math.min(MAX_CELLS, 2 * needed)));
  }
}

function tagOf(container: object): number {
  if (container instanceof Float64Array) return COLUMN;
  if (Array.isArray(container)) return LIST;
  return container instanceof Map ? MAP : container instanceof Set ? SET : RECORD;
}

/** Reads the values of one block, in order. */
export class DeltaReader {
  readonly #cells: Float64Array;
  readonly #texts: readonly string[];
  #at = 1;
  #previous: unknown;

  constructor(block: ArrayBuffer) {
    this.#cells = new Float64Array(block, 0, new Float64Array(block, 0, 1)[0]);
    const texts = new Uint8Array(block, this.#cells.byteLength);
    this.#texts = JSON.parse(new TextDecoder().decode(texts)) as string[];
  }

  /** The next call overwrites the columns of this value, so copy any that must last. */
  next(): unknown {
    return (this.#previous = this.#value(this.#previous));
  }

  #value(earlier: unknown): unknown {
    const before = earlier as Container | undefined;
    switch (this.#take()) {
      case SAME:
        return earlier;
      case ANEW:
        return this.#value(undefined);
      case NUMBER:
        return this.#take();
      case TEXT:
        return this.#texts[this.#take()];
      case BIGINT:
        return BigInt(this.#texts[this.#take()]);
      case CONSTANT:
        return CONSTANTS[this.#take()];
      case COLUMN:
        return this.#column(before);
      case LIST:
        return this.#list(before);
      case MAP:
        return new Map(this.#list(before && [...before]) as [unknown, unknown][]);
      case SET:
        return new Set(this.#list(before && [...before]));
      default:
        return this.#record(before);
    }
  }

  #list(before: readonly unknown[] = [], length = this.#take()): unknown[] {
    const items: unknown[] = [];
    for (let i = 0; i < length; i++) items.push(this.#value(before[i]));
    return items;
  }

  #record(before: object = {}): object {
    const count = this.#take();
    const keys = count === NONE ? Object.keys(before) : (this.#list([], count) as string[]);
    const values = this.#list(Object.values(before));
    return Object.fromEntries(keys.map((key, i) => [key, values[i]]));
  }

  #column(before: Float64Array = new Float64Array()): Float64Array {
    const length = this.#take();
    const column = before.length === length ? before : new Float64Array(length);
    if (column !== before) column.set(before.subarray(0, length));
    for (let start = this.#take(); start !== NONE; start = this.#take()) {
      const count = this.#take() - start;
      column.set(this.#cells.subarray(this.#at, (this.#at += count)), start);
    }
    return column;
  }

  #take(): number {
    return this.#cells[this.#at++];
  }
}
