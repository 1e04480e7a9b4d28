/**
 * The navigation mesh: a constrained Delaunay triangulation whose closed edges lie inside the shapes.
 * It says which corners may be in sight of a point, by triangular expansion (Bungiu and others).
 * It never hides one that is, so a barrier that it lacks costs only time, and one mesh serves every clearance.
 */
import Constrainautor from '#constrainautor';
import Delaunator from 'delaunator';
import type { Vec2 } from '../../../base/vec.js';
import type { Space } from '../../space/space.js';
import type { Shape } from '../shapes.js';
import { barriersOf } from './barriers.js';
import type { Stop } from './corner-graph.js';
import type { Corner } from './corners.js';

/** What a wedge of sight is widened by, against rounding. */
const SLACK = 1e-7;

const after = (edge: number): number => (edge % 3 === 2 ? edge - 2 : edge + 1);

/** Corners, sorted by the triangle that holds each. */
export interface CornersByTriangle {
  /** Where each triangle's points begin in the two arrays below. */
  readonly firsts: Int32Array;
  readonly ids: Int32Array;
  /** For each: its x and y, the x and y of its normal, and its slack, squared. */
  readonly records: Float64Array;
  /** The triangle of each corner, by its own number. */
  readonly homes: Int32Array;
  /** Those outside the mesh. */
  readonly strays: readonly number[];
}

export class Mesh {
  readonly #coordinates: Float64Array;
  /** The vertex at which each half-edge starts. A triangle's three run clockwise. */
  readonly #starts: Uint32Array;
  readonly #twins: Int32Array;
  /** The twin of each half-edge that sight can cross, or else −1. */
  readonly #through: Int32Array;
  /** The half-edges that sight has yet to cross, and the least and greatest slope through each. */
  readonly #pending: number[] = [];
  readonly #slopes: number[] = [];

  constructor(shapes: readonly Shape[], space: Space | undefined) {
    const { coordinates, edges } = barriersOf(shapes);
    const {
      left = 0,
      bottom = 0,
      width = 0,
      height = 0,
    } = space?.width === Infinity ? {} : (space ?? {});
    const all = [...coordinates, left, bottom, left + width, bottom + height];
    this.#coordinates = Float64Array.from([...coordinates, ...frameAround(all)]);
    const triangulation = new Delaunator(this.#coordinates);
    const constraints = new Constrainautor(triangulation);
    for (const [from, to] of edges)
      try {
        constraints.constrainOne(from, to);
      } catch {
        // Rounding has left it across a vertex or another barrier. It stays open.
      }
    this.#starts = triangulation.triangles;
    this.#twins = triangulation.halfedges;
    this.#through = this.#twins.map((twin, edge) => (constraints.isConstrained(edge) ? -1 : twin));
  }

  /** The triangle that holds a point, found by walking from another. Outside the mesh it is −1. */
  locate(x: number, y: number, from = 0): number {
    const [starts, at] = [this.#starts, this.#coordinates];
    let triangle = Math.max(from, 0);
    // A walk that always tried the edges in one order could go round for ever.
    walk: for (let step = 1; step < starts.length; step++) {
      const first = (Math.imul(step, 0x9e3779b1) >>> 16) % 3;
      for (let i = 0; i < 3; i++) {
        const edge = 3 * triangle + ((first + i) % 3);
        const a = 2 * starts[edge];
        const b = 2 * starts[after(edge)];
        if ((at[a] - x) * (at[b + 1] - y) <= (at[a + 1] - y) * (at[b] - x)) continue;
        if (this.#twins[edge] < 0) return -1;
        triangle = (this.#twins[edge] / 3) | 0;
        continue walk;
      }
      return triangle;
    }
    return -1;
  }

  sort(points: readonly Corner[]): CornersByTriangle {
    const homes = new Int32Array(points.length);
    const firsts = new Int32Array(this.#starts.length / 3 + 1);
    const strays: number[] = [];
    points.forEach(({ x, y }, id) => {
      homes[id] = this.locate(x, y, id > 0 ? homes[id - 1] : 0);
      if (homes[id] < 0) strays.push(id);
      else firsts[homes[id]]++;
    });
    for (let i = 1; i < firsts.length; i++) firsts[i] += firsts[i - 1];
    const ids = new Int32Array(points.length);
    const records = new Float64Array(5 * points.length);
    points.forEach(({ x, y, normal, slack }, id) => {
      if (homes[id] < 0) return;
      const at = --firsts[homes[id]];
      ids[at] = id;
      records.set([x, y, normal.x, normal.y, slack * slack * (1 + SLACK)], 5 * at);
    });
    return { firsts, ids, records, homes, strays };
  }

  /**
   * Adds to `found` the corners that no barrier hides from `eye`, which is in the triangle `home`,
   * and unless it is cramped, only those at which a leg from it would be a tangent.
   * It looks along the unit vector `way`, and to either side as far as the slope `spread`.
   */
  look(
    eye: Stop,
    home: number,
    way: Vec2,
    spread: number,
    among: CornersByTriangle,
    found: number[],
  ): void {
    const { firsts, ids, records } = among;
    const [starts, at, through] = [this.#starts, this.#coordinates, this.#through];
    const [pending, slopes] = [this.#pending, this.#slopes];
    const { x, y, cramped } = eye;
    const { x: wayX, y: wayY } = way;
    let entry = 3 * home;
    let low = -spread;
    let high = spread;
    for (let size = 0, exits = 3; ; exits = 2) {
      const triangle = (entry / 3) | 0;
      for (let i = firsts[triangle]; i < firsts[triangle + 1]; i++) {
        const dx = records[5 * i] - x;
        const dy = records[5 * i + 1] - y;
        const ahead = dx * wayX + dy * wayY;
        const left = dy * wayX - dx * wayY;
        if (left < low * ahead - SLACK || left > high * ahead + SLACK) continue;
        const arriving = records[5 * i + 2] * dx + records[5 * i + 3] * dy;
        if (cramped || arriving * arriving <= records[5 * i + 4] * (dx * dx + dy * dy))
          found.push(ids[i]);
      }
      for (let i = 0, edge = after(entry); i < exits; i++, edge = after(edge)) {
        if (through[edge] < 0) continue;
        // Seen from inside its triangle, an edge runs from left to right.
        const a = 2 * starts[edge];
        const b = 2 * starts[after(edge)];
        const leftX = at[a] - x;
        const leftY = at[a + 1] - y;
        const rightX = at[b] - x;
        const rightY = at[b + 1] - y;
        if (exits === 2 && rightX * leftY <= rightY * leftX) continue;
        const leftAhead = leftX * wayX + leftY * wayY;
        const leftAside = leftY * wayX - leftX * wayY;
        const rightAhead = rightX * wayX + rightY * wayY;
        const rightAside = rightY * wayX - rightX * wayY;
        if (leftAhead <= 0 && rightAhead <= 0 && !(rightAside < 0 && leftAside > 0)) continue;
        const least = rightAhead > 0 ? Math.max(low, rightAside / rightAhead) : low;
        const most = leftAhead > 0 ? Math.min(high, leftAside / leftAhead) : high;
        if (least >= most) continue;
        pending[size] = through[edge];
        slopes[2 * size] = least;
        slopes[2 * size++ + 1] = most;
      }
      if (size === 0) return;
      entry = pending[--size];
      low = slopes[2 * size];
      high = slopes[2 * size + 1];
    }
  }
}

/** The corners of a box that holds the points with room to spare. */
function frameAround(coordinates: readonly number[]): number[] {
  const [low, high] = [
    [Infinity, Infinity],
    [-Infinity, -Infinity],
  ];
  coordinates.forEach((value, i) => {
    low[i & 1] = Math.min(low[i & 1], value);
    high[i & 1] = Math.max(high[i & 1], value);
  });
  const room = Math.max(high[0] - low[0], high[1] - low[1], 1);
  const [left, bottom, right, top] = [low[0] - room, low[1] - room, high[0] + room, high[1] + room];
  return [left, bottom, right, bottom, right, top, left, top];
}
