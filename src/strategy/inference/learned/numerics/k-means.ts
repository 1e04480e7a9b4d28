import type { Random } from '../../../../base/random.js';

/**
 * Lloyd's k-means from k-means++ seeds. Returns the centres one after another, of which there are
 * fewer than `count` if the points run out, each point's centre, and the mean squared distance to it.
 */
export function kMeans(
  points: readonly ArrayLike<number>[],
  count: number,
  rounds: number,
  random: Random,
): { centres: Float64Array; owners: Int32Array; error: number } {
  const width = points[0].length;
  const flat = new Float64Array(points.length * width);
  points.forEach((point, i) => flat.set(point, i * width));
  const centres = seeds(flat, points, count, random);
  const squares = new Float64Array(centres.length / width);
  const owners = new Int32Array(points.length);
  for (let round = 0; ; round++) {
    const [sums, sizes] = [new Float64Array(centres.length), new Int32Array(squares.length)];
    let [error, moved] = [0, round === 0];
    for (let i = 0; i < points.length; i++) {
      const owner = distances(centres, points[i], squares);
      moved ||= owner !== owners[i];
      owners[i] = owner;
      error += squares[owner] / points.length;
      sizes[owner]++;
      for (let d = 0; d < width; d++) sums[owner * width + d] += flat[i * width + d];
    }
    if (round === rounds || !moved) return { centres, owners, error };
    for (let c = 0; c < centres.length; c++) {
      const size = sizes[Math.floor(c / width)];
      if (size > 0) centres[c] = sums[c] / size;
    }
  }
}

/** Writes the squared distance from `point` to each centre, and returns the nearest. */
export function distances(
  centres: Float64Array,
  point: ArrayLike<number>,
  squares: Float64Array,
): number {
  const width = point.length;
  const count = centres.length / width;
  squares.fill(0, 0, count);
  for (let d = 0; d < width; d++) {
    const value = point[d];
    for (let c = 0, at = d; c < count; c++, at += width) {
      const offset = centres[at] - value;
      squares[c] += offset * offset;
    }
  }
  let nearest = 0;
  for (let c = 1, least = squares[0]; c < count; c++)
    if (squares[c] < least) least = squares[(nearest = c)];
  return nearest;
}

/** k-means++: each next centre is drawn with a chance in proportion to its squared distance from the others. */
function seeds(
  flat: Float64Array,
  points: readonly ArrayLike<number>[],
  count: number,
  random: Random,
): Float64Array {
  const least = new Float64Array(points.length).fill(Infinity);
  const squares = new Float64Array(points.length);
  const chosen: number[] = [];
  for (let next = random.int(points.length), found = 1; ; found++) {
    chosen.push(...Array.from(points[next]));
    distances(flat, points[next], squares);
    let total = 0;
    for (let i = 0; i < least.length; i++) total += least[i] = Math.min(least[i], squares[i]);
    if (found >= count || total < 1e-12) return Float64Array.from(chosen);
    let draw = random.next() * total;
    for (next = 0; next < least.length - 1 && (draw -= least[next]) >= 0;) next++;
  }
}
