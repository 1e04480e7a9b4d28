/**
 * A best-first search over numbered nodes: Dijkstra's, or with estimates A*. The caller takes the
 * `next` node and offers its neighbours. One frontier serves search after search without being cleared.
 *
 * It has a binary heap of its own, which holds each node once and lowers its key when a cheaper way is found.
 * flatqueue cannot lower a key, and would hold the node twice, so equal costs would leave in another order.
 * That order picks among equal routes on graphs and round corners, and so is part of a seed's results.
 */
export class Frontier {
  /** The least cost so far of each node that has been reached. */
  readonly costs: Float64Array;
  readonly parents: Int32Array;
  /** For each node, the number of the last search to reach it, or 1 more once that settled it. */
  readonly #marks: Int32Array;
  readonly #heap: Int32Array;
  readonly #priorities: Float64Array;
  /** Where each node that is reached and not settled is in the heap. */
  readonly #slots: Int32Array;
  #size = 0;
  #search = 0;

  constructor(nodes: number) {
    this.costs = new Float64Array(nodes);
    this.parents = new Int32Array(nodes);
    this.#marks = new Int32Array(nodes);
    this.#heap = new Int32Array(nodes);
    this.#priorities = new Float64Array(nodes);
    this.#slots = new Int32Array(nodes);
  }

  /** Forgets the last search. */
  restart(): void {
    if (this.#search > 0x3ffffff0) {
      this.#marks.fill(0);
      this.#search = 0;
    }
    this.#search += 2;
    this.#size = 0;
  }

  /** The cost that a new way to a node must beat. */
  toBeat(node: number): number {
    const mark = this.#marks[node];
    return mark < this.#search ? Infinity : mark === this.#search ? this.costs[node] : -Infinity;
  }

  /** Notes a way to a node that beats those before it. `priority` is its cost and any estimate of the rest. */
  reach(node: number, parent: number, cost: number, priority: number): void {
    const priorities = this.#priorities;
    let slot = this.#marks[node] === this.#search ? this.#slots[node] : this.#size++;
    for (
      let above = (slot - 1) >> 1;
      slot > 0 && priority < priorities[above];
      above = (slot - 1) >> 1
    ) {
      this.#put(slot, this.#heap[above], priorities[above]);
      slot = above;
    }
    this.#put(slot, node, priority);
    this.#marks[node] = this.#search;
    this.costs[node] = cost;
    this.parents[node] = parent;
  }

  /** Settles the node of least priority, or returns −1 if none is left. */
  next(): number {
    if (this.#size === 0) return -1;
    const heap = this.#heap;
    const priorities = this.#priorities;
    const node = heap[0];
    const last = --this.#size;
    let slot = 0;
    for (let below = 1; below < last; below = 2 * slot + 1) {
      if (below + 1 < last && priorities[below + 1] < priorities[below]) below++;
      if (priorities[below] >= priorities[last]) break;
      this.#put(slot, heap[below], priorities[below]);
      slot = below;
    }
    this.#put(slot, heap[last], priorities[last]);
    this.#marks[node]++;
    return node;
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

  #put(slot: number, node: number, priority: number): void {
    this.#heap[slot] = node;
    this.#priorities[slot] = priority;
    this.#slots[node] = slot;
  }
}
