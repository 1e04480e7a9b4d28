import { sum } from '../../../base/lists.js';
import type { MoveTable } from '../library/library.js';
import { count, type MoveCounts } from '../moves/move-counts.js';
import { partsOf } from '../moves/move.js';

/** For each state, a weight for each state that follows it. */
export type Edges = Map<number, number>[];

type CountedMove = ReturnType<typeof partsOf> & { readonly times: number };

const MAX_ROUNDS = 60;

/**
 * The expected number of single steps along each edge. Moves across gaps are shared out among the
 * paths that they may have taken, by expectation maximisation.
 */
export function stepsOf(tally: MoveCounts, states: number): Edges {
  const moves = [...tally].map(([move, times]) => ({ ...partsOf(move), times }));
  const edges: Edges = Array.from({ length: states }, () => new Map<number, number>());
  const leaps: (typeof moves)[] = edges.map(() => []);
  const used = shorter(moves);
  for (const move of used) {
    count(edges[move.from], move.to, move.times / (move.gap * move.gap));
    leaps[move.from].push(move);
  }
  if (used.every(({ gap }) => gap === 1)) return edges;
  // An agent may have waited anywhere, even if it was never seen to.
  for (const { from, to } of used) for (const at of [from, to]) count(edges[at], at, 0.01);
  const targets = edges.map((row) => Int32Array.from(row.keys()));
  const levels = used.reduce((most, { gap }) => Math.max(most, gap + 1), 0);
  const blanks = (): Float64Array[] =>
    Array.from({ length: levels }, () => new Float64Array(states));
  const scratch = { reach: blanks(), worth: blanks() };
  let steps = edges.map((row) => Float64Array.from(row.values()));
  const total = used.reduce((sum, { times, gap }) => sum + times * gap, 0);
  for (let round = 0, change = total; round < MAX_ROUNDS && change > 1e-3 * total; round++) {
    const [before, chances] = [steps, steps.map(normalised)];
    steps = chances.map((row) => new Float64Array(row.length));
    for (const leap of leaps) if (leap.length > 0) shareOut(leap, targets, chances, steps, scratch);
    change = 0;
    steps.forEach((row, from) => row.forEach((n, k) => (change += Math.abs(n - before[from][k]))));
  }
  return steps.map((row, from) => new Map(Array.from(row, (n, k) => [targets[from][k], n])));
}

/** Long gaps say little of single steps, and cost the most: the longest fifth are left out. */
function shorter(moves: readonly CountedMove[]): CountedMove[] {
  const sorted = moves.toSorted((a, b) => a.gap - b.gap);
  let wanted = 0.8 * moves.reduce((sum, { times }) => sum + times, 0);
  const longest = sorted.find(({ times }) => (wanted -= times) <= 0)?.gap ?? 0;
  return sorted.filter(({ gap }) => gap <= Math.max(sorted[0].gap, Math.min(longest, 12)));
}

function normalised(row: Float64Array): Float64Array {
  const total = row.reduce((total, n) => total + n, 0);
  return row.map((n) => n / (total || 1));
}

/** The forward-backward recursion for all the moves that start from one state. */
function shareOut(
  moves: readonly CountedMove[],
  targets: Int32Array[],
  chances: Float64Array[],
  steps: Float64Array[],
  { reach, worth }: Record<'reach' | 'worth', Float64Array[]>,
): void {
  const longest = moves.reduce((most, { gap }) => Math.max(most, gap), 0);
  // Only the states that can be reached in t steps are visited, and afterwards wiped.
  const reached = [[moves[0].from]];
  reach[0][moves[0].from] = 1;
  for (let t = 0; t < longest; t++) {
    const [next, found] = [reach[t + 1], (reached[t + 1] = [] as number[])];
    for (const at of reached[t]) {
      const [mass, to, chance] = [reach[t][at], targets[at], chances[at]];
      for (let k = 0; k < to.length; k++) {
        const part = mass * chance[k];
        if (part < 1e-9) continue;
        if (next[to[k]] === 0) found.push(to[k]);
        next[to[k]] += part;
      }
    }
  }
  for (const { to, gap, times } of moves)
    if (reach[gap][to] > 0) worth[gap][to] += times / reach[gap][to];
  for (let t = longest - 1; t >= 0; t--)
    for (const at of reached[t]) {
      const [mass, to, chance, next] = [reach[t][at], targets[at], chances[at], worth[t + 1]];
      for (let k = 0; k < to.length; k++) {
        const onward = chance[k] * next[to[k]];
        worth[t][at] += onward;
        steps[at][k] += mass * onward;
      }
    }
  reached.forEach((found, t) => found.forEach((at) => (reach[t][at] = worth[t][at] = 0)));
}

/**
 * A policy's table. Each row gets one more step, spread as `others` go on average, so that a row
 * with little behind it stays modest.
 */
export function tableOf(
  steps: Edges,
  others: readonly Edges[],
  names: readonly string[],
): MoveTable {
  const rows = names.map((name, from) => {
    const row = new Map(steps[from]);
    const known = others.filter((edges) => totalOf(edges[from]) > 0);
    for (const edges of known) {
      const total = totalOf(edges[from]) * known.length;
      for (const [to, n] of edges[from]) count(row, to, n / total);
    }
    if (totalOf(row) === 0) row.set(from, 1);
    const total = totalOf(row);
    const chances = [...row].filter(([, n]) => n / total > 1e-7).sort(([a], [b]) => a - b);
    return [
      name,
      Object.fromEntries(chances.map(([to, n]) => [names[to], +(n / total).toPrecision(5)])),
    ];
  });
  return Object.fromEntries(rows) as MoveTable;
}

const totalOf = (row: Map<number, number>): number => sum([...row.values()]);
