/** Straight stretches of road, which join wherever they share an end. */
import type Flatbush from 'flatbush';
import { clamp } from '../../../base/math.js';
import { distance, type Vec2 } from '../../../base/vec.js';
import { indexOf } from '../boxes.js';

/** Points that are nearer than this many metres are one. */
export const TOUCH = 1e-6;

/** A straight piece of road. */
export interface Stretch {
  readonly from: Vec2;
  readonly to: Vec2;
  readonly oneWay: boolean;
  /** The number of the line that it is part of. */
  readonly line: number;
}

/** A stretch in a network, with the numbers of the nodes at its ends. */
export interface RoadEdge extends Stretch {
  readonly start: number;
  readonly end: number;
  readonly length: number;
}

/** The point of an edge that is nearest to some place. */
export interface Foot {
  readonly edge: RoadEdge;
  /** How far along the edge it is, from 0 to 1. */
  readonly share: number;
  readonly point: Vec2;
  readonly distance: number;
}

/** The graph of some stretches, with an R-tree of its edges. */
export class RoadNetwork {
  readonly nodes: Vec2[] = [];
  readonly edges: readonly RoadEdge[];
  /** The edges that meet at each node. */
  readonly meeting: RoadEdge[][] = [];
  readonly #index: Flatbush;

  constructor(stretches: readonly Stretch[]) {
    const numbers = new Map<string, number>();
    const numberOf = (point: Vec2): number => {
      const key = `${point.x} ${point.y}`;
      if (!numbers.has(key)) {
        numbers.set(key, this.nodes.push(Object.freeze(point)) - 1);
        this.meeting.push([]);
      }
      return numbers.get(key) as number;
    };
    this.edges = stretches.map(({ from, to, oneWay, line }) => {
      const edge = {
        from,
        to,
        oneWay,
        line,
        start: numberOf(from),
        end: numberOf(to),
        length: distance(from, to),
      };
      this.meeting[edge.start].push(edge);
      this.meeting[edge.end].push(edge);
      return edge;
    });
    this.#index = indexOf(stretches, ({ from, to }) => [from, to]);
  }

  /** The feet of a place on the edges within `radius`. */
  within(place: Vec2, radius: number): Foot[] {
    const { x, y } = place;
    const feet: Foot[] = [];
    for (const i of this.#index.search(x - radius, y - radius, x + radius, y + radius)) {
      const foot = footOn(this.edges[i], place);
      if (foot.distance <= radius) feet.push(foot);
    }
    return feet;
  }

  /** The nearest feet of a place. At a junction, or where one road passes over another, there are several. */
  nearest(place: Vec2): Foot[] {
    const underfoot = this.within(place, TOUCH);
    if (underfoot.length > 0) return underfoot;
    const least = (feet: Foot[]): number =>
      feet.reduce((best, { distance }) => Math.min(best, distance), Infinity) + TOUCH / 10;
    const likely = this.#index
      .neighbors(place.x, place.y, 4)
      .map((i) => footOn(this.edges[i], place));
    const feet = this.within(place, least(likely));
    const reach = least(feet);
    return feet.filter(({ distance }) => distance <= reach);
  }
}

/** The node at an edge's other end, or −1 if it cannot be driven from `node`. With `back`, to `node`. */
export function across({ start, end, oneWay }: RoadEdge, node: number, back = false): number {
  const forward = (node === start) !== back;
  return oneWay && !forward ? -1 : node === start ? end : start;
}

function footOn(edge: RoadEdge, place: Vec2): Foot {
  const { from, to } = edge;
  const x = to.x - from.x;
  const y = to.y - from.y;
  const share = clamp(((place.x - from.x) * x + (place.y - from.y) * y) / (x * x + y * y), 0, 1);
  const along = share * edge.length;
  if (along <= TOUCH) return { edge, share: 0, point: from, distance: distance(from, place) };
  if (edge.length - along <= TOUCH)
    return { edge, share: 1, point: to, distance: distance(to, place) };
  const point = { x: from.x + share * x, y: from.y + share * y };
  return { edge, share, point, distance: distance(point, place) };
}
