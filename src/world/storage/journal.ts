/**
 * The writes to a large column since it was last copied. A snapshot takes that copy and the writes
 * so far, and puts them together only if it is read. So a tick costs as much as it has changed.
 */
export class Journal {
  /** The rows that have been written since the last sealing. */
  private readonly pending: number[] = [];
  /** Each write's row and then its values. Snapshots share it, so it is only appended to. */
  private readonly writes: number[] = [];
  private last: () => Float64Array;

  constructor(
    private readonly base: Float64Array,
    private readonly width: number,
  ) {
    this.last = () => base;
  }

  /** Whether a new copy has become cheaper than more writes. */
  get full(): boolean {
    return this.writes.length + this.pending.length * (1 + this.width) > this.base.length / 8;
  }

  note(row: number): void {
    if (!this.full) this.pending.push(row);
  }

  /** A function that gives the first `count` rows as they are now. It is the last one again if none was written. */
  seal(data: Float64Array, count: number): () => Float64Array {
    const { base, width, writes, pending } = this;
    if (pending.length === 0) return this.last;
    for (const row of pending.splice(0)) {
      // A birth that was refused has left a row past the end.
      if (row >= count) continue;
      writes.push(row);
      for (let axis = 0; axis < width; axis++) writes.push(data[row * width + axis]);
    }
    const { length } = writes;
    let cells: Float64Array | undefined;
    return (this.last = () => (cells ??= replayed(base, writes, length, width, count)));
  }
}

function replayed(
  base: Float64Array,
  writes: readonly number[],
  length: number,
  width: number,
  count: number,
): Float64Array {
  const cells = new Float64Array(count * width);
  cells.set(base);
  for (let i = 0; i < length; i += 1 + width)
    for (let axis = 0; axis < width; axis++) cells[writes[i] * width + axis] = writes[i + 1 + axis];
  return cells;
}
