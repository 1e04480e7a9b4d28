/** A* back from a goal, guided by the straight line and by landmarks (Goldberg and Harrelson's ALT). */
import FlatQueue from 'flatqueue';
import { dot, fromAngle } from '../../../base/vec.js';
import { across, type RoadNetwork } from './road-network.js';

const TO_MILLIMETRES = 1000;
const LANDMARKS = 8;
/** A node's record: its x and y, and its cost from each landmark. */
const STRIDE = 2 + LANDMARKS;
/**
 * Shrinks the heuristic to be strictly consistent, so that all of a node's shortest ways are
 * settled before the node.
 */
const CAUTION = 0.999;

/** A whole number, so that sums are exact, and no less than the straight distance. */
export const costOf = (metres: number): number => Math.floor(metres * TO_MILLIMETRES) + 1;

/** One search at a time, which can go on to further nodes. */
export class RoadSearch {
  /** Where each node's edges begin in the three arrays below. */
  readonly #firsts: Int32Array;
  readonly #others: Int32Array;
  readonly #lengths: Float64Array;
  /** Whether the edge can be driven from the other node to this one. */
  readonly #inward: Uint8Array;
  readonly #records: Float64Array;
  readonly #costs: Float64Array;
  /** For each node, the number of the last search to reach it, or 1 more once that settled it. */
  readonly #marks: Float64Array;
  readonly #queue = new FlatQueue<number>();
  #reached = 0;
  /** The node that the search heads for. With −1 it goes everywhere, and ignores directions. */
  #target = -1;

  constructor({ nodes, meeting }: RoadNetwork) {
    const ends = meeting.flatMap((edges, node) => edges.map((edge) => ({ edge, node })));
    this.#firsts = new Int32Array(nodes.length + 1);
    meeting.forEach(({ length }, node) => (this.#firsts[node + 1] = this.#firsts[node] + length));
    this.#others = Int32Array.from(ends, ({ edge, node }) => edge.start + edge.end - node);
    this.#lengths = Float64Array.from(ends, ({ edge }) => costOf(edge.length));
    this.#inward = Uint8Array.from(ends, ({ edge, node }) => +(across(edge, node, true) >= 0));
    this.#costs = new Float64Array(nodes.length);
    this.#marks = new Float64Array(nodes.length);
    const records = (this.#records = new Float64Array(STRIDE * nodes.length));
    nodes.forEach(({ x, y }, node) => records.set([x, y], STRIDE * node));
    for (let landmark = 0; landmark < LANDMARKS; landmark++) {
      const way = fromAngle((2 * Math.PI * landmark) / LANDMARKS);
      const node = nodes.reduce(
        (best, at, i) => (dot(at, way) > dot(nodes[best], way) ? i : best),
        0,
      );
      this.start([{ node, cost: 0 }], -1);
      nodes.forEach((_, i) => {
        const cost = this.settle(i);
        records[STRIDE * i + 2 + landmark] = cost < Infinity ? cost : 0;
      });
    }
  }

  /** Begins again from the goal's nodes, each with its cost to the goal. */
  start(seeds: readonly { node: number; cost: number }[], target: number): void {
    this.#reached += 2;
    this.#target = target;
    this.#queue.clear();
    for (const { node, cost } of seeds) this.#offer(node, cost);
  }

  /** Searches until it has the least cost from a node, or has looked everywhere. */
  settle(wanted: number): number {
    const [queue, marks, firsts] = [this.#queue, this.#marks, this.#firsts];
    const settled = this.#reached + 1;
    while (marks[wanted] !== settled && queue.length > 0) {
      const node = queue.pop() as number;
      if (marks[node] === settled) continue;
      marks[node] = settled;
      for (let end = firsts[node]; end < firsts[node + 1]; end++)
        if (this.#inward[end] || this.#target < 0)
          this.#offer(this.#others[end], this.#costs[node] + this.#lengths[end]);
    }
    return this.costAt(wanted);
  }

  /** The cost from a node that is settled, and otherwise infinity. */
  readonly costAt = (node: number): number =>
    this.#marks[node] === this.#reached + 1 ? this.#costs[node] : Infinity;

  #offer(node: number, cost: number): void {
    if (this.#marks[node] >= this.#reached && this.#costs[node] <= cost) return;
    this.#marks[node] = this.#reached;
    this.#costs[node] = cost;
    this.#queue.push(node, this.#target < 0 ? cost : cost + CAUTION * this.#estimate(node));
  }

  #estimate(node: number): number {
    const records = this.#records;
    const here = STRIDE * node;
    const there = STRIDE * this.#target;
    const x = records[here] - records[there];
    const y = records[here + 1] - records[there + 1];
    let least = TO_MILLIMETRES * Math.sqrt(x * x + y * y);
    for (let i = 2; i < STRIDE; i++) {
      const apart = Math.abs(records[here + i] - records[there + i]);
      if (apart > least) least = apart;
    }
    return least;
  }
}
