/**
 * The shape of a path so far, resampled evenly in time and freed of its place and size. The path is
 * kept as sums in a fixed number of bins of time, which are joined in pairs whenever it outgrows
 * them.
 */
import type { Point } from '../numerics/geometry.js';

const BINS = 48;
/** A shape has about this many numbers, shared among its axes. */
const NUMBERS = 32;

/** The part of the running sums that holds the path. */
export class PathShape {
  /** How many sums it takes: the ticks in a bin, and for each bin a count, a time and a place. */
  readonly size: number;
  /** How many points it has, evenly spaced in time. */
  readonly points: number;
  readonly #stride: number;

  /** Its sums stand from `at` on. `gap` is the ticks in a bin at first. */
  constructor(
    private readonly axes: number,
    private readonly at: number,
    private readonly gap: number,
  ) {
    this.#stride = axes + 2;
    this.points = axes && Math.floor(NUMBERS / axes);
    this.size = axes && 1 + BINS * this.#stride;
  }

  add(sums: number[], elapsed: number, place: Point): void {
    const [stride, first] = [this.#stride, this.at + 1];
    sums[this.at] ||= this.gap;
    for (; elapsed >= BINS * sums[this.at]; sums[this.at] *= 2)
      for (let bin = 0; bin < BINS; bin++)
        for (let k = 0, from = first + 2 * bin * stride; k < stride; k++)
          sums[first + bin * stride + k] =
            bin < BINS / 2 ? sums[from + k] + sums[from + stride + k] : 0;
    const bin = first + Math.floor(elapsed / sums[this.at]) * stride;
    sums[bin]++;
    sums[bin + 1] += elapsed;
    for (let d = 0; d < this.axes; d++) sums[bin + 2 + d] += place[d];
  }

  /** Writes its points axis by axis, about their mean and in units of their spread. */
  write(sums: readonly number[], features: Float32Array, start: number): void {
    const bins: number[] = [];
    for (let bin = this.at + 1; bin < this.at + this.size; bin += this.#stride)
      if (sums[bin] > 0) bins.push(bin);
    if (bins.length < 2) return;
    const meanOf = (b: number, k: number): number => sums[bins[b] + k] / sums[bins[b]];
    const [from, to] = [meanOf(0, 1), meanOf(bins.length - 1, 1)];
    const count = this.points;
    const points = new Float64Array(count * this.axes);
    const middle = new Float64Array(this.axes);
    for (let p = 0, b = 1; p < count; p++) {
      const time = from + ((to - from) * p) / (count - 1);
      while (b < bins.length - 1 && meanOf(b, 1) < time) b++;
      const part = (time - meanOf(b - 1, 1)) / (meanOf(b, 1) - meanOf(b - 1, 1)) || 0;
      for (let d = 0; d < this.axes; d++) {
        points[d * count + p] = (1 - part) * meanOf(b - 1, 2 + d) + part * meanOf(b, 2 + d);
        middle[d] += points[d * count + p] / count;
      }
    }
    let squares = 1e-12;
    for (let i = 0; i < points.length; i++) {
      points[i] -= middle[Math.floor(i / count)];
      squares += (points[i] * points[i]) / count;
    }
    for (let i = 0; i < points.length; i++) features[start + i] = points[i] / Math.sqrt(squares);
  }
}
