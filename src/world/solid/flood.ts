import FlatQueue from 'flatqueue';
import type { Space } from '../space/space.js';

/** Whether nothing bars the line from a point to the one that is `x` and `y` further. */
export type Passable = (point: Float64Array, x: number, y: number) => boolean;

const SIDES = [
  [1, 0],
  [0, 1],
  [-1, 0],
  [0, -1],
];

/** Visits the points of a square lattice that can be reached from a start, the nearest first. */
export class Flood {
  /** The points that it has reached, by `key`. */
  readonly reached = new Set<string>();
  /** The key of the point that it gave last. */
  latest = '';
  private readonly queue = new FlatQueue<[column: number, line: number]>();
  private readonly x: number;
  private readonly y: number;

  constructor(
    private readonly space: Space,
    start: Float64Array,
    private readonly spacing: number,
    private readonly passable: Passable,
  ) {
    [this.x, this.y] = start;
    const [column, line] = [Math.floor(this.x / spacing), Math.floor(this.y / spacing)];
    for (const i of [column, column + 1])
      for (const j of [line, line + 1])
        this.reach(i, j, start, i * spacing - this.x, j * spacing - this.y);
  }

  /** Writes the next point to `point`, or returns false if there is none. */
  next(point: Float64Array): boolean {
    const { spacing } = this;
    const node = this.queue.pop();
    if (!node) return false;
    const [column, line] = node;
    point[0] = column * spacing;
    point[1] = line * spacing;
    this.space.fit(point);
    this.latest = this.key(column, line);
    for (const [i, j] of SIDES) this.reach(column + i, line + j, point, i * spacing, j * spacing);
    return true;
  }

  private key(column: number, line: number): string {
    return `${this.spacing} ${column} ${line}`;
  }

  private reach(column: number, line: number, from: Float64Array, x: number, y: number): void {
    const { spacing, reached } = this;
    const { periods } = this.space;
    const [awayX, awayY] = [column * spacing - this.x, line * spacing - this.y];
    const key = this.key(column, line);
    // Past a whole lap, the points of a wrapped space repeat.
    if (Math.abs(awayX) > periods[0] || Math.abs(awayY) > periods[1]) return;
    if (reached.has(key) || !this.passable(from, x, y)) return;
    reached.add(key);
    this.queue.push([column, line], awayX * awayX + awayY * awayY);
  }
}
