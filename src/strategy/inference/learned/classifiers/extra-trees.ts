/**
 * Extremely randomised trees (Geurts, Ernst and Wehenkel, 2006). Each is grown on some of the
 * matches, and the rest give its out-of-bag votes.
 */
import type { Random } from '../../../../base/random.js';
import { rounded, thinned } from '../numerics/compact.js';
import type { Examples } from './examples.js';
import { profilesOf, relevanceOf } from './feature-relevance.js';

/**
 * Nodes in preorder. A split is a feature, another to subtract from it or −1, a threshold, and the
 * index of the node for greater values. A leaf is −n, and then n pairs of a class and its count.
 */
export type DecisionTree = readonly number[];

const TREES = 200;
const TRIES = 100;
const MIN_SPLIT = 16;
/** A tree sees about this many moments of a match, since the rest are much like them. */
const MOMENTS_A_MATCH = 10;
/** A split is chosen on at most this many examples. */
const SPLIT_SAMPLE = 128;
const MAX_DEPTH = 40;
const MAX_PROFILES = 2000;
/** How many times as often the most relevant feature is drawn for a split as one that seems irrelevant. */
const MAX_DRAW_WEIGHT = 200;

const isAbove = (tree: DecisionTree, node: number, features: Float32Array): boolean =>
  features[tree[node]] - (tree[node + 1] < 0 ? 0 : features[tree[node + 1]]) > tree[node + 2];

/** Adds the shares of the classes in a leaf to `votes`, times `weight`. */
function addLeaf(tree: DecisionTree, leaf: number, votes: Float64Array, weight = 1): void {
  const end = leaf + 1 - 2 * tree[leaf];
  let total = 0;
  for (let at = leaf + 1; at < end; at += 2) total += tree[at + 1];
  for (let at = leaf + 1; at < end; at += 2) votes[tree[at]] += (weight * tree[at + 1]) / total;
}

function leafOf(tree: DecisionTree, features: Float32Array): number {
  let node = 0;
  while (tree[node] >= 0) node = isAbove(tree, node, features) ? tree[node + 3] : node + 4;
  return node;
}

/** The share of the votes that each class gets. */
export function vote(
  trees: readonly DecisionTree[],
  features: Float32Array,
  classes: number,
): Float64Array {
  const votes = new Float64Array(classes);
  for (const tree of trees) addLeaf(tree, leafOf(tree, features), votes, 1 / trees.length);
  return votes;
}

/** How much each feature added to the lead in votes of one class over another, by Saabas's method. */
export function creditSplits(
  trees: readonly DecisionTree[],
  features: Float32Array,
  [leader, rival]: readonly number[],
): Float64Array {
  const credits = new Float64Array(features.length);
  for (const tree of trees) {
    const totalsOf = (node: number, onPath: boolean): [lead: number, count: number] => {
      if (tree[node] < 0) {
        let [lead, count] = [0, 0];
        for (let at = node + 1; at < node + 1 - 2 * tree[node]; at += 2) {
          lead += tree[at + 1] * (+(tree[at] === leader) - +(tree[at] === rival));
          count += tree[at + 1];
        }
        return [lead, count];
      }
      const above = isAbove(tree, node, features);
      const taken = totalsOf(above ? tree[node + 3] : node + 4, onPath);
      const other = totalsOf(above ? node + 4 : tree[node + 3], false);
      const [lead, count] = [taken[0] + other[0], taken[1] + other[1]];
      const used = onPath ? [tree[node], tree[node + 1]].filter((feature) => feature >= 0) : [];
      for (const feature of used)
        credits[feature] += (taken[0] / taken[1] - lead / count) / used.length / trees.length;
      return [lead, count];
    };
    totalsOf(0, true);
  }
  return credits;
}

/** The trees, and each example's votes from those that never saw its match. */
export function growForest(
  examples: Examples,
  times: readonly number[],
  random: Random,
): { trees: DecisionTree[]; heldOut: Float64Array[] } {
  const { features, matches, classes } = examples;
  const grower = new TreeGrower(examples, times, random);
  const count = 1 + matches.reduce((a, b) => Math.max(a, b));
  // Few matches are all used in full, so that a tree has enough to split.
  const share = Math.max(MOMENTS_A_MATCH * count, 1500) / matches.length;
  const heldOut = features.map(() => new Float64Array(classes));
  const profiles = thinned(profilesOf(examples, matches.keys()), MAX_PROFILES);
  const trees = Array.from({ length: TREES }, () => {
    const order = random.permutation(count);
    const isIn = (match: number): boolean => order[match] < 0.7 * count - 0.5;
    const tree = grower.grow(
      [...matches.keys()].filter((i) => isIn(matches[i]) && random.chance(share)),
      relevanceOf(
        profiles.filter(({ match }) => isIn(match)),
        features[0].length,
      ),
    );
    for (let i = 0; i < features.length; i++)
      if (!isIn(matches[i])) addLeaf(tree, leafOf(tree, features[i]), heldOut[i]);
    return tree;
  });
  for (const votes of heldOut) {
    const total = votes.reduce((sum, part) => sum + part);
    for (let c = 0; c < classes; c++) votes[c] = total > 0 ? votes[c] / total : 1 / classes;
  }
  return { trees, heldOut };
}

class TreeGrower {
  readonly #columns: Float32Array[];
  readonly #zeros: Float32Array;
  /** The features that are not the same in every example. */
  readonly #varied: number[];
  #drawList: number[] = [];
  readonly #labels: Int32Array;
  readonly #all: Int32Array;
  readonly #above: Int32Array;

  constructor(
    { features, labels, classes }: Examples,
    private readonly times: readonly number[],
    private readonly random: Random,
  ) {
    this.#zeros = new Float32Array(features.length);
    this.#columns = Array.from(features[0], (_, f) => this.#zeros.map((_, i) => features[i][f]));
    this.#varied = [...this.#columns.keys()].filter((f) =>
      this.#columns[f].some((value) => value !== features[0][f]),
    );
    this.#labels = Int32Array.from(labels);
    [this.#all, this.#above] = [new Int32Array(classes), new Int32Array(classes)];
  }

  grow(rows: number[], relevance: Float64Array): DecisionTree {
    const most = Math.max(...relevance) || 1;
    this.#drawList = this.#varied.flatMap((f) => {
      const part = relevance[f] / most;
      return new Array<number>(1 + Math.round((MAX_DRAW_WEIGHT - 1) * part * part)).fill(f);
    });
    const tree: number[] = [];
    this.#branch(Int32Array.from(this.random.shuffled(rows)), tree, 0);
    return tree;
  }

  #branch(rows: Int32Array, tree: number[], depth: number): void {
    const labels = this.#labels;
    const mixed = rows.length >= MIN_SPLIT && rows.some((row) => labels[row] !== labels[rows[0]]);
    const split =
      mixed && depth < MAX_DEPTH && this.#choose(rows.subarray(0, SPLIT_SAMPLE << +(depth < 4)));
    if (!split) {
      const counts = this.#tally(rows);
      const pairs = [...counts.entries()].filter(([, count]) => count > 0);
      // An empty tree abstains with a leaf of its own, since 0 would open a split.
      if (pairs.length === 0) pairs.push(...Array.from(counts, (_, c): [number, number] => [c, 1]));
      tree.push(-pairs.length, ...pairs.flat());
      return;
    }
    const [plus, minus, threshold] = [
      this.#columns[split[0]],
      this.#columns[split[1]] ?? this.#zeros,
      split[2],
    ];
    const node = tree.push(...split, 0) - 4;
    this.#branch(
      rows.filter((row) => plus[row] - minus[row] <= threshold),
      tree,
      depth + 1,
    );
    tree[node + 3] = tree.length;
    this.#branch(
      rows.filter((row) => plus[row] - minus[row] > threshold),
      tree,
      depth + 1,
    );
  }

  #tally(rows: Int32Array): Int32Array {
    this.#all.fill(0);
    for (let i = 0; i < rows.length; i++) this.#all[this.#labels[rows[i]]]++;
    return this.#all;
  }

  /** The best of some random splits by Gini's impurity. Some ask which of two things came first. */
  #choose(rows: Int32Array): number[] | undefined {
    const [all, above, labels, varied] = [
      this.#tally(rows),
      this.#above,
      this.#labels,
      this.#drawList,
    ];
    const { times, random } = this;
    const size = rows.length;
    const draw = (count: number): number => Math.floor(random.next() * count);
    const orderShare = (0.5 * times.length) / this.#varied.length;
    let best: number[] | undefined;
    let purest = 0;
    for (
      let tries = 0, draws = 0;
      tries < TRIES && draws < 3 * TRIES && varied.length > 0;
      draws++
    ) {
      const isOrder = random.next() < orderShare;
      const first = isOrder ? times[draw(times.length)] : varied[draw(varied.length)];
      const second = isOrder ? times[draw(times.length)] : -1;
      const plus = this.#columns[first];
      const minus = isOrder ? this.#columns[second] : this.#zeros;
      const one = rows[draw(size)];
      const other = rows[draw(size)];
      const from = plus[one] - minus[one];
      const to = plus[other] - minus[other];
      if (from === to) continue;
      tries++;
      const threshold = isOrder
        ? from + to > 0
          ? 1e-9
          : -1e-9
        : from + random.next() * (to - from);
      for (let c = 0; c < above.length; c++) above[c] = 0;
      for (let i = 0; i < size; i++) {
        const row = rows[i];
        above[labels[row]] += +(plus[row] - minus[row] > threshold);
      }
      let count = 0;
      let high = 0;
      let low = 0;
      for (let c = 0; c < above.length; c++) {
        count += above[c];
        high += above[c] * above[c];
        low += (all[c] - above[c]) * (all[c] - above[c]);
      }
      const purity = high / count + low / (size - count);
      if (purity > purest) [purest, best] = [purity, [first, second, threshold]];
    }
    if (!best) return undefined;
    // Rounding must leave examples on both sides.
    const [plus, minus, short] = [
      this.#columns[best[0]],
      this.#columns[best[1]] ?? this.#zeros,
      rounded(best[2]),
    ];
    const exact = best[2];
    const same = rows.every(
      (row) => plus[row] - minus[row] > short === plus[row] - minus[row] > exact,
    );
    return same ? [best[0], best[1], short] : best;
  }
}
