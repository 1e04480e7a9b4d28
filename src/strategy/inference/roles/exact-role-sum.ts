import type { RoleSum } from './role-sum.js';

/**
 * The permanent of the agent-by-role matrix, by recursion over subsets. A node is a multiset of k
 * policies, and holds the sum over all ways to assign it to the first k agents. Strategies share the
 * nodes that they have in common. Returns `undefined` if there would be over `maxEdges` edges.
 */
export function exactRoleSum(
  lineups: number[][],
  columns: number,
  maxEdges: number,
): RoleSum | undefined {
  const nodes = new Map<string, number>([['', 0]]);
  const cells = columns * Math.max(...lineups.map(({ length }) => length));
  const edges = Array.from({ length: cells }, (): number[] => []);
  let count = 0;
  const full = (): boolean => count > maxEdges;
  const nodeOf = (multiset: string): number => {
    const known = nodes.get(multiset);
    if (known !== undefined || full()) return known ?? 0;
    const ways = [];
    for (let i = 0; i < multiset.length; i++)
      if (multiset[i] !== multiset[i - 1])
        ways.push([nodeOf(multiset.slice(0, i) + multiset.slice(i + 1)), multiset.charCodeAt(i)]);
    const node = nodes.size;
    for (const [from, policy] of ways)
      edges[(multiset.length - 1) * columns + policy].push(from, node);
    count += ways.length;
    nodes.set(multiset, node);
    return node;
  };
  const tops = lineups.map((roles) =>
    nodeOf(String.fromCharCode(...roles.toSorted((a, b) => a - b))),
  );
  return full() ? undefined : new ExactRoleSum(Int32Array.from(tops), edges, nodes.size);
}

class ExactRoleSum implements RoleSum {
  readonly cost: number;
  readonly #sums: Float64Array;
  readonly #flows: Float64Array;
  /** The chance of any one assignment of each strategy's roles. */
  readonly #chanceOfEach: Float64Array;

  readonly #edges: Int32Array;
  /** Where each cell's edges start. */
  readonly #starts: Int32Array;

  /** For each cell of the evidence, `edges` has pairs of the node before and the node after. */
  constructor(
    private readonly tops: Int32Array,
    edges: number[][],
    nodes: number,
  ) {
    this.#edges = Int32Array.from(edges.flat());
    this.#starts = new Int32Array(edges.length + 1);
    edges.forEach((pairs, cell) => (this.#starts[cell + 1] = this.#starts[cell] + pairs.length));
    this.cost = this.#edges.length / 2;
    this.#sums = new Float64Array(nodes);
    this.#flows = new Float64Array(nodes);
    this.#chanceOfEach = new Float64Array(tops.length).fill(1);
    const assignments = new Float64Array(tops.length);
    this.weigh(new Float64Array(edges.length).fill(1), assignments);
    this.#chanceOfEach = assignments.map((count) => 1 / count);
  }

  weigh(evidence: Float64Array, fits: Float64Array): void {
    const { tops } = this;
    const edges = this.#edges;
    const starts = this.#starts;
    const sums = this.#sums.fill(0);
    sums[0] = 1;
    for (let cell = 0; cell < starts.length - 1; cell++) {
      const factor = evidence[cell];
      for (let e = starts[cell], end = starts[cell + 1]; e < end; e += 2)
        sums[edges[e + 1]] += sums[edges[e]] * factor;
    }
    for (let s = 0; s < tops.length; s++) fits[s] = sums[tops[s]] * this.#chanceOfEach[s];
  }

  attribute(evidence: Float64Array, weights: readonly number[], shares: Float64Array): void {
    const { tops } = this;
    const edges = this.#edges;
    const starts = this.#starts;
    const sums = this.#sums;
    const flows = this.#flows.fill(0);
    for (let s = 0; s < tops.length; s++) flows[tops[s]] += weights[s] * this.#chanceOfEach[s];
    for (let cell = starts.length - 2; cell >= 0; cell--) {
      const factor = evidence[cell];
      let share = 0;
      for (let e = starts[cell], end = starts[cell + 1]; e < end; e += 2) {
        const from = edges[e];
        const passed = flows[edges[e + 1]] * factor;
        flows[from] += passed;
        share += passed * sums[from];
      }
      shares[cell] += share;
    }
  }
}
