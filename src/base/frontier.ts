import FlatQueue from 'flatqueue';

/**
 * A best-first search over numbered nodes: Dijkstra's, or with estimates A*. The caller takes the
 * `next` node and offers its neighbours. One frontier serves search after search without being cleared.
 */
export class Frontier {
  /** The least cost so far of each node that has been reached. */
  readonly costs: Float64Array;
  readonly parents: Int32Array;
  /** For each node, the number of the last search to reach it, or 1 more once that settled it. */
  readonly #marks: Int32Array;
  readonly #queue = new FlatQueue<number>();
  #search = 0;

  constructor(nodes: number) {
    this.costs = new Float64Array(nodes);
    this.parents = new Int32Array(nodes);
    this.#marks = new Int32Array(nodes);
  }

  /** Forgets the last search. */
  restart(): void {
    if (this.#search > 0x3ffffff0) {
      this.#marks.fill(0);
      this.#search = 0;
    }
    this.#search += 2;
    this.#queue.clear();
  }

  /** The cost that a new way to a node must beat. */
  toBeat(node: number): number {
    const mark = this.#marks[node];
    return mark < this.#search ? Infinity : mark === this.#search ? this.costs[node] : -Infinity;
  }

  /** Notes a way to a node that beats those before it. `priority` is its cost and any estimate of the rest. */
  reach(node: number, parent: number, cost: number, priority: number): void {
    this.#marks[node] = this.#search;
    this.costs[node] = cost;
    this.parents[node] = parent;
    this.#queue.push(node, priority);
  }

  /** Settles the node of least priority, or returns −1 if none is left. */
  next(): number {
    const queue = this.#queue;
    while (queue.length > 0) {
      const node = queue.pop() as number;
      if (this.#marks[node] !== this.#search) continue;
      this.#marks[node]++;
      return node;
    }
    return -1;
  }

  isSettled(node: number): boolean {
    return this.#marks[node] > this.#search;
  }

  /** The nodes from the first, whose parent is −1, to `node`. */
  pathTo(node: number): number[] {
    const path: number[] = [];
    for (let at = node; at >= 0; at = this.parents[at]) path.push(at);
    return path.reverse();
  }
}
