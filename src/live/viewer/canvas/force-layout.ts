/** Force-directed layouts, for a graph's nodes and for linked agents that have no position. */
import { forceLink, forceManyBody, forceSimulation, forceX, forceY } from 'd3-force';
import type { Vector } from '../../../base/vec.js';
import type { FrameKind } from '../../protocol/frames.js';
import type { DrawnLinks } from './links.js';

/** The work that a layout may take, in steps of one node or edge: at first, and after each change. */
const FIRST_EFFORT = 600_000;
const LATER_EFFORT = 6000;
/** With more agents than this, not even a few steps are quick. */
export const MAX_LAID_OUT = 20_000;

type Node = { x: number; y: number };
type Ends = readonly (readonly [number, number, ...unknown[]])[];

export function layOutGraph(count: number, edges: Ends): Vector[] {
  const nodes = Array.from({ length: count }, unplaced);
  relax(nodes, edges, FIRST_EFFORT, 1);
  return nodes;
}

const unplaced = (): Node => ({ x: NaN, y: NaN });

function relax(nodes: Node[], edges: Ends, effort: number, alpha: number): void {
  const steps = Math.min(300, Math.floor(effort / (nodes.length + edges.length)));
  forceSimulation(nodes)
    .stop()
    .alpha(alpha)
    .alphaDecay(1 - 0.001 ** (1 / (steps || 1)))
    .force('links', forceLink(edges.map(([source, target]) => ({ source, target }))))
    .force('apart', forceManyBody())
    .force('x', forceX().strength(0.04))
    .force('y', forceY().strength(0.04))
    .tick(steps);
}

/** Keeps linked agents near one another from frame to frame. They move only when the network changes. */
export class NetworkLayout {
  #nodes = new Map<number, Node>();
  #shape = NaN;

  place(populations: [string, FrameKind][], sets: readonly DrawnLinks[]): [string, Float64Array][] {
    const ids = populations.flatMap(([, agents]) => [...agents.ids]);
    const indexes = new Map(ids.map((id, i) => [id, i]));
    const edges = sets
      .flatMap(({ from, to }) =>
        Array.from(from, (id, i) => [indexes.get(id), indexes.get(to[i])] as const),
      )
      .filter((ends): ends is [number, number] => !ends.includes(undefined));
    const known = ids.filter((id) => this.#nodes.has(id)).length;
    const shape = edges.reduce(
      (sum, [a, b]) => (Math.imul(sum, 31) + a * 7919 + b) | 0,
      ids.length,
    );
    const nodes = ids.map((id) => this.#nodes.get(id) ?? unplaced());
    if (2 * known <= ids.length) relax(nodes, edges, FIRST_EFFORT, 1);
    else if (shape !== this.#shape || known < ids.length) relax(nodes, edges, LATER_EFFORT, 0.05);
    this.#shape = shape;
    this.#nodes = new Map(ids.map((id, i) => [id, nodes[i]]));
    let next = 0;
    return populations.map(([kind, agents]) => {
      const own = nodes.slice(next, (next += agents.ids.length));
      return [kind, Float64Array.from(own.flatMap(({ x, y }) => [x, y, 0]))];
    });
  }
}
