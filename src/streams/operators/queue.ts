import { COPY, immutable } from '../../base/plain.js';

/**
 * A first-in, first-out list that never changes, so a snapshot can hold it, and is stored as an
 * array. It is a window on a buffer that later queues append to, so a change costs the same at any length.
 */
export class Queue<T> {
  private constructor(
    /** Its first element says how much of it is in use. */
    private readonly buffer: unknown[],
    private readonly start: number,
    private readonly end: number,
  ) {}

  /** The queue that a cell stands for. An empty one is `undefined`. */
  static of<T>(cell: unknown): Queue<T> {
    if (cell instanceof Queue) return cell as Queue<T>;
    if (cell === undefined) return EMPTY as Queue<T>;
    const end = 1 + (cell as T[]).length;
    return new Queue([end, ...(cell as T[])], 1, end);
  }

  get length(): number {
    return this.end - this.start;
  }

  /** What a column holds for it. */
  get cell(): this | undefined {
    return this.end > this.start ? this : undefined;
  }

  at(index: number): T {
    return this.buffer[this.start + index] as T;
  }

  /** With more items, each of which must never change. */
  push(...more: T[]): Queue<T> {
    const fits = this.end === this.buffer[0] && this.end + more.length <= this.buffer.length;
    const { buffer, start, end } = fits ? this : this.moved(more.length);
    for (let i = 0; i < more.length; i++) buffer[end + i] = more[i];
    return new Queue(buffer, start, (buffer[0] = end + more.length));
  }

  /** Without its first items. */
  drop(count: number): Queue<T> {
    return new Queue(this.buffer, this.start + count, this.end);
  }

  toArray(): T[] {
    return this.buffer.slice(this.start, this.end) as T[];
  }

  [COPY](): readonly T[] {
    return immutable(this.toArray()) as readonly T[];
  }

  /** The same items in a new buffer, which has room for several pushes of `size`. */
  private moved(size: number): Queue<T> {
    const { length } = this;
    const buffer = new Array<unknown>(1 + 2 * length + PUSHES * size);
    for (let i = 0; i < length; i++) buffer[1 + i] = this.at(i);
    return new Queue(buffer, 1, 1 + length);
  }
}

const EMPTY = /* @__PURE__ */ Queue.of([]);
const PUSHES = 8;

/** How many values or events can wait in one queue. */
export const MAX_WAITING = 1_000_000;
