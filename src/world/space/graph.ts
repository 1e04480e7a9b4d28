import { fail, positive, trueOrFalse, whole } from '../../base/errors.js';
import { Frontier } from '../../base/frontier.js';
import { immutable } from '../../base/plain.js';
import type { Vector } from '../../base/vec.js';
import { Discrete } from './discrete.js';
import { STRIDE, type NeighbourBuffer } from './neighbour-buffer.js';
import type { SpaceOptions } from './options.js';
import type { Place } from './space.js';

/** Two node numbers, and the cost of going between them (1 if left out). */
export type Edge = readonly [from: number, to: number, cost?: number];

/** The options of `graph()`. */
export interface GraphOptions extends Pick<SpaceOptions, 'exclusive'> {
  /** How many nodes there are, or where to draw each. They are numbered from 0. */
  nodes: number | readonly Vector[];
  /** The edges between them. */
  edges: Iterable<Edge>;
  /** Whether an edge can be crossed only from its first node. The default is false. */
  directed?: boolean;
}

const MAX_NODES = 10_000_000;

/** What `graph()` makes: a space whose places are numbered nodes. */
export class Graph extends Discrete {
  readonly type = 'graph';
  /** The edges, as they were given. */
  readonly edges: readonly Edge[];
  /** Whether an edge can be crossed only from its first node. */
  readonly directed: boolean;
  /** Where to draw each node, if the model said. */
  readonly layout: readonly Vector[] | undefined;
  readonly #adjacent: number[][];
  /** The cost of the edge to each adjacent node. */
  readonly #costs: number[][];
  #frontier: Frontier | undefined;
  /** A breadth-first search that goes on from where it stopped while its source stays the same. */
  #reached: number[] = [];
  #expanded = 0;
  readonly #hops: Int32Array;

  constructor({ nodes, edges, directed = false, exclusive }: GraphOptions) {
    const count = typeof nodes === 'number' ? nodes : nodes.length;
    super([whole(count, 'The number of nodes', 1, MAX_NODES)], { exclusive });
    this.layout = typeof nodes === 'number' ? undefined : immutable(nodes);
    this.edges = immutable([...edges]);
    this.directed = trueOrFalse(directed, '"directed" of graph()');
    this.#hops = new Int32Array(count).fill(-1);
    this.#adjacent = Array.from({ length: count }, () => []);
    this.#costs = Array.from({ length: count }, () => []);
    const link = (from: number, to: number, cost: number): void => {
      this.#adjacent[from].push(to);
      this.#costs[from].push(cost);
    };
    this.edges.forEach(([from, to, cost = 1], i) => {
      for (const node of [from, to]) whole(node, `Each end of edge ${i}`, 0, count - 1);
      positive(cost, `The cost of edge ${i}`);
      link(from, to, cost);
      if (!directed) link(to, from, cost);
    });
  }

  override offset(): never {
    return fail('A graph has no directions. Use distanceTo, routeTo or placesNear.');
  }

  override distance(from: Place, to: Place): number {
    this.#search(this.#node(from), Infinity, this.#node(to));
    const hops = this.#hops[to as number];
    return hops < 0 ? Infinity : hops;
  }

  /** The cheapest path, by Dijkstra's algorithm. */
  override route<P extends Place>(from: P, to: P): readonly P[] | undefined {
    if (this.#node(from) === this.#node(to)) return [to];
    const frontier = (this.#frontier ??= new Frontier(this.width));
    frontier.restart();
    frontier.reach(from as number, -1, 0, 0);
    for (let node = frontier.next(); node >= 0; node = frontier.next()) {
      if (node === to) return frontier.pathTo(node).slice(1) as P[];
      const adjacent = this.#adjacent[node];
      for (let i = 0; i < adjacent.length; i++) {
        const cost = frontier.costs[node] + this.#costs[node][i];
        if (cost < frontier.toBeat(adjacent[i])) frontier.reach(adjacent[i], node, cost, cost);
      }
    }
    return undefined;
  }

  override measure(
    ball: Float64Array,
    cells: Float64Array,
    _width: number,
    results: NeighbourBuffer,
  ): void {
    const { rows, offsets } = results;
    results.measured = true;
    results.keep((i) => {
      const hops = this.distance(ball[0], cells[rows[i]]);
      offsets[i * STRIDE] = offsets[i * STRIDE + 1] = offsets[i * STRIDE + 2] = 0;
      offsets[i * STRIDE + 3] = hops * hops;
      return hops <= ball[3];
    });
  }

  override fit(point: Float64Array): void {
    this.#node(point[0]);
  }

  indexKey(radius: number): number {
    return radius === Infinity ? NaN : 0;
  }

  around(point: Float64Array, radius: number): Int32Array {
    const source = point[0];
    this.#search(source, Math.floor(radius), -1);
    const reached = this.#reached;
    let end = 1;
    while (end < reached.length && this.#hops[reached[end]] <= radius) end++;
    const steps = new Int32Array(end - 1);
    for (let i = 1; i < end; i++) steps[i - 1] = reached[i] - source;
    return steps;
  }

  #search(source: number, radius: number, goal: number): void {
    const hops = this.#hops;
    if (this.#reached[0] !== source) {
      for (const node of this.#reached) hops[node] = -1;
      this.#reached = [source];
      this.#expanded = hops[source] = 0;
    }
    const reached = this.#reached;
    for (; this.#expanded < reached.length; this.#expanded++) {
      const node = reached[this.#expanded];
      if (hops[node] >= radius || (goal >= 0 && hops[goal] >= 0)) return;
      for (const next of this.#adjacent[node])
        if (hops[next] < 0) {
          hops[next] = hops[node] + 1;
          reached.push(next);
        }
    }
  }

  #node(place: Place): number {
    return whole(place as number, 'A node', 0, this.width - 1);
  }
}
