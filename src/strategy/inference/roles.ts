/**
 * Sums out who has which role. `evidence` has a row for each agent and a column for each policy.
 */
export interface Roles {
  /** About how many multiplications `weigh` takes. */
  readonly cost: number;
  /** Writes each strategy's mean, over all ways to deal its roles, of the product of evidence. */
  weigh(evidence: Float64Array, fits: Float64Array): void;
  /**
   * After `weigh`: adds to each cell of `shares` the part of Σ weight × fit in which that agent
   * has that policy.
   */
  attribute(evidence: Float64Array, weights: ArrayLike<number>, shares: Float64Array): void;
}

/**
 * The exact sum, by recursion over subsets. A node is a multiset of k policies, and holds the sum
 * over all ways to deal it to the first k agents. Strategies share the nodes that they have in
 * common. Returns `undefined` if there would be over `maxEdges` edges.
 */
export function exactRoles(
  lineups: number[][],
  columns: number,
  maxEdges: number,
): Roles | undefined {
  const nodes = new Map<string, number>([['', 0]]);
  const [starts, sources, cells] = [[0, 0], [] as number[], [] as number[]];
  const nodeOf = (multiset: string): number => {
    const known = nodes.get(multiset);
    if (known !== undefined || sources.length > maxEdges) return known ?? 0;
    const edges = [];
    for (let i = 0; i < multiset.length; i++)
      if (multiset[i] !== multiset[i - 1])
        edges.push([nodeOf(multiset.slice(0, i) + multiset.slice(i + 1)), multiset.charCodeAt(i)]);
    for (const [source, policy] of edges) {
      sources.push(source);
      cells.push((multiset.length - 1) * columns + policy);
    }
    starts.push(sources.length);
    nodes.set(multiset, nodes.size);
    return nodes.size - 1;
  };
  const tops = lineups.map((roles) =>
    nodeOf(String.fromCharCode(...roles.toSorted((a, b) => a - b))),
  );
  if (sources.length > maxEdges) return undefined;
  const [top, start, source, cell] = [tops, starts, sources, cells].map((a) => Int32Array.from(a));
  return new Lattice(top, start, source, cell, columns * Math.max(...lineups.map((l) => l.length)));
}

class Lattice implements Roles {
  readonly cost: number;
  readonly #sums: Float64Array;
  readonly #flows: Float64Array;
  /** The chance of any one deal of each strategy's roles. */
  readonly #deal: Float64Array;

  constructor(
    private readonly tops: Int32Array,
    private readonly starts: Int32Array,
    private readonly sources: Int32Array,
    private readonly cells: Int32Array,
    size: number,
  ) {
    this.cost = sources.length;
    this.#sums = new Float64Array(starts.length - 1).fill(1);
    this.#flows = new Float64Array(starts.length - 1);
    this.#deal = new Float64Array(tops.length).fill(1);
    const deals = new Float64Array(tops.length);
    this.weigh(new Float64Array(size).fill(1), deals);
    this.#deal = deals.map((count) => 1 / count);
  }

  weigh(evidence: Float64Array, fits: Float64Array): void {
    const { tops, starts, sources, cells } = this;
    const sums = this.#sums;
    for (let node = 1, edge = 0; node < sums.length; node++) {
      let sum = 0;
      for (const end = starts[node + 1]; edge < end; edge++)
        sum += sums[sources[edge]] * evidence[cells[edge]];
      sums[node] = sum;
    }
    for (let s = 0; s < tops.length; s++) fits[s] = sums[tops[s]] * this.#deal[s];
  }

  attribute(evidence: Float64Array, weights: ArrayLike<number>, shares: Float64Array): void {
    const { tops, starts, sources, cells } = this;
    const sums = this.#sums;
    const flows = this.#flows.fill(0);
    for (let s = 0; s < tops.length; s++) flows[tops[s]] += weights[s] * this.#deal[s];
    for (let node = sums.length - 1; node > 0; node--) {
      const flow = flows[node];
      if (flow === 0) continue;
      for (let edge = starts[node], end = starts[node + 1]; edge < end; edge++) {
        const source = sources[edge];
        const cell = cells[edge];
        const passed = flow * evidence[cell];
        flows[source] += passed;
        shares[cell] += passed * sums[source];
      }
    }
  }
}
