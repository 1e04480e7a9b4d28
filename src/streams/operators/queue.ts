import { COPY, immutable } from '../../base/plain.js';

/**
 * A first-in, first-out list that never changes, so a snapshot can hold it, and is stored as an
 * array. It is a window on an array that later queues append to, so a change costs the same at any length.
 */
export class Queue<T> {
  private constructor(
    private readonly items: T[],
    private readonly start: number,
    private readonly end: number,
  ) {}

  /** The queue that a cell stands for. An empty one is `undefined`. */
  static of<T>(cell: unknown): Queue<T> {
    if (cell instanceof Queue) return cell as Queue<T>;
    const items = cell === undefined ? [] : [...(cell as T[])];
    return new Queue(items, 0, items.length);
  }

  get length(): number {
    return this.end - this.start;
  }

  /** What a column holds for it. */
  get cell(): this | undefined {
    return this.end > this.start ? this : undefined;
  }

  at(index: number): T {
    return this.items[this.start + index];
  }

  /** With more items, each of which must never change. */
  push(...more: T[]): Queue<T> {
    const { start, end } = this;
    const shares = end === this.items.length && start <= 2 * (end - start) + SLACK;
    const items = shares ? this.items : this.toArray();
    for (let i = 0; i < more.length; i++) items.push(more[i]);
    return new Queue(items, shares ? start : 0, items.length);
  }

  /** Without its first items. */
  drop(count: number): Queue<T> {
    return new Queue(this.items, this.start + count, this.end);
  }

  toArray(): T[] {
    return this.items.slice(this.start, this.end);
  }

  [COPY](): readonly T[] {
    return immutable(this.toArray()) as readonly T[];
  }
}

/** How many dropped items a short queue keeps before it moves to a new array. */
const SLACK = 12;

/** How many values or events can wait in one queue. */
export const MAX_WAITING = 1_000_000;
