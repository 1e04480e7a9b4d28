import type { FrameKind, LiveFrame } from '../../protocol/frames.js';
import type { Styling, KindStyle, Scene } from '../../protocol/protocol.js';
import type { Vector } from '../../../base/vec.js';
import { ROW_PITCH } from '../../../world/space/hexagons.js';
import type { ViewBox } from './camera.js';
import { MAX_LAID_OUT, layOutGraph, NetworkLayout } from './force-layout.js';
import { centreOf, hexagonBox } from './hexagons.js';
import type { DrawnLinks } from './links.js';

const MAX_FANNED = 100;
const GOLDEN_ANGLE = Math.PI * (3 - Math.sqrt(5));

/** Gives every agent a point to be drawn at, whatever its space, and even if it has no position. */
export class AgentLayout {
  readonly nodes: readonly Vector[] | undefined;
  /** About how far apart the graph's nodes are. */
  readonly spacing: number = 1;
  readonly is3d: boolean;
  /** Whether the space has edges to draw. */
  readonly bounded: boolean;
  box: ViewBox;
  readonly #fixed: boolean;
  readonly #hexagonal: boolean;
  #network: NetworkLayout | undefined;

  constructor({ graph, bounds }: Scene, { type, size, origin, hexagonal }: LiveFrame['space']) {
    this.is3d = size.length === 3;
    this.bounded = !graph && size.every(Number.isFinite);
    this.#fixed = this.bounded || (graph ?? bounds) !== undefined;
    this.#hexagonal = hexagonal;
    const min = [0, 1, 2].map((axis) =>
      axis < size.length ? origin[axis] - (type === 'grid' ? 0.5 : 0) : 0,
    );
    const max = min.map((low, axis) => low + (size[axis] ?? 0));
    this.box = !this.bounded ? EMPTY : hexagonal ? hexagonBox(origin, size) : { min, max };
    if (graph) {
      this.nodes = graph.layout ?? layOutGraph(size[0], graph.edges);
      const points = Float64Array.from(this.nodes.flatMap(({ x, y }) => [x, y, 0]));
      const { min, max } = (this.box = around(EMPTY, points));
      this.spacing = Math.max(max[0] - min[0], max[1] - min[1]) / Math.sqrt(size[0] + 30);
    }
    if (bounds) {
      const [left, bottom, right, top] = bounds;
      const pitch = hexagonal ? ROW_PITCH : 1;
      this.box = { min: [left, bottom * pitch, min[2]], max: [right, top * pitch, max[2]] };
    }
  }

  /** Where a place of the model is drawn. */
  readonly drawnAt = (place: Vector): Vector => (this.#hexagonal ? centreOf(place) : place);

  /** Three coordinates an agent, by kind. Agents with no position show only if none has one. */
  place(
    frame: LiveFrame,
    { kinds }: Styling,
    links: readonly DrawnLinks[],
  ): Map<string, Float64Array> {
    const populations = Object.entries(frame.kinds).filter(
      ([kind]) => kinds[kind] && kinds[kind].shape !== 'none',
    );
    const placed = populations.filter(
      ([, { columns }]) => columns.position instanceof Float64Array,
    );
    const occupants = new Map<number, number>();
    const places = new Map(
      placed.length > 0
        ? placed.map(([kind, agents]) => {
            const points = this.#positions(agents, occupants);
            if (frame.space.type === 'continuous') fanOut(points, kinds[kind].size);
            return [kind, points];
          })
        : this.#unplaced(populations, links),
    );
    if (!this.#fixed) for (const points of places.values()) this.box = around(this.box, points);
    return places;
  }

  /** Once any are linked, they are spread out by their links. Until then they stand in rows. */
  #unplaced(
    populations: [string, FrameKind][],
    links: readonly DrawnLinks[],
  ): [string, Float64Array][] {
    const total = populations.reduce((sum, [, { ids }]) => sum + ids.length, 0);
    if (this.#fixed || total > MAX_LAID_OUT) return inRows(populations);
    if (links.length > 0) this.#network ??= new NetworkLayout();
    return this.#network?.place(populations, links) ?? inRows(populations);
  }

  #positions({ ids, columns }: FrameKind, occupants: Map<number, number>): Float64Array {
    const cells = columns.position as Float64Array;
    const width = cells.length / ids.length;
    const points = new Float64Array(3 * ids.length);
    for (let row = 0; row < ids.length; row++) {
      if (!this.nodes) {
        for (let axis = 0; axis < width; axis++) points[3 * row + axis] = cells[width * row + axis];
        if (!this.#hexagonal) continue;
        const { x, y } = centreOf({ x: points[3 * row], y: points[3 * row + 1] });
        points.set([x, y], 3 * row);
        continue;
      }
      // The agents of one node stand round it on Vogel's spiral.
      const nth = occupants.get(cells[row]) ?? 0;
      occupants.set(cells[row], nth + 1);
      const reach = 0.22 * this.spacing * Math.sqrt(nth);
      points[3 * row] = this.nodes[cells[row]].x + reach * Math.cos(nth * GOLDEN_ANGLE);
      points[3 * row + 1] = this.nodes[cells[row]].y + reach * Math.sin(nth * GOLDEN_ANGLE);
    }
    return points;
  }
}

const EMPTY: ViewBox = {
  min: [Infinity, Infinity, Infinity],
  max: [-Infinity, -Infinity, -Infinity],
};

/** `box`, grown with some room to spare if any of `points` lies outside it. */
function around(box: ViewBox, points: Float64Array): ViewBox {
  const [min, max] = [[...box.min], [...box.max]];
  points.forEach((value, i) => {
    min[i % 3] = Math.min(min[i % 3], value);
    max[i % 3] = Math.max(max[i % 3], value);
  });
  const room = 0.06 * Math.max(...max.map((high, axis) => high - min[axis])) || 1;
  return {
    min: min.map((low, axis) => (low < box.min[axis] ? low - room : low)),
    max: max.map((high, axis) => (high > box.max[axis] ? high + room : high)),
  };
}

/** Agents of a known size on the very same point stand in a ring around it, so that each shows. */
function fanOut(points: Float64Array, size: KindStyle['size']): void {
  if (size === undefined || points.length > 3 * MAX_FANNED) return;
  const piles = new Map<string, number[]>();
  for (let at = 0; at < points.length; at += 3) {
    const key = points.subarray(at, at + 3).join();
    piles.set(key, [...(piles.get(key) ?? []), at]);
  }
  const radius = typeof size === 'number' ? size : Math.max(...size);
  for (const pile of [...piles.values()].filter(({ length }) => length > 1))
    pile.forEach((at, i) => {
      const reach = radius / Math.sin(Math.PI / Math.min(pile.length, 6));
      points[at] += reach * Math.sin((2 * Math.PI * i) / pile.length);
      points[at + 1] += reach * Math.cos((2 * Math.PI * i) / pile.length);
    });
}

function inRows(populations: [string, FrameKind][]): [string, Float64Array][] {
  const total = populations.reduce((sum, [, { ids }]) => sum + ids.length, 0);
  const across = Math.ceil(Math.sqrt(1.5 * total));
  let nth = 0;
  return populations.map(([kind, { ids }]) => {
    const points = new Float64Array(3 * ids.length);
    for (let row = 0; row < ids.length; row++, nth++)
      points.set([nth % across, -Math.floor(nth / across)], 3 * row);
    return [kind, points];
  });
}
