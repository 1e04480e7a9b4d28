import type { MoveTable } from './library.js';
import { count, type Tally } from './tally.js';
import { partsOf } from './tracker.js';

/** For each state, a weight for each state that follows it. */
export type Edges = Map<number, number>[];

/** Longer gaps say little of single steps, so they are used only if there is nothing else. */
const USEFUL_GAP = 12;
const MAX_ROUNDS = 60;

/**
 * The expected number of single steps along each edge. Moves across gaps are shared out among the
 * paths that they may have taken, by expectation maximisation.
 */
export function stepsOf(tally: Tally, states: number): Edges {
  const moves = [...tally].map(([move, times]) => ({ ...partsOf(move), times }));
  const shortest = moves.reduce((least, { gap }) => Math.min(least, gap), Infinity);
  const edges: Edges = Array.from({ length: states }, () => new Map<number, number>());
  const leaps: (typeof moves)[] = edges.map(() => []);
  const used = moves.filter(({ gap }) => gap <= Math.max(USEFUL_GAP, shortest));
  for (const move of used) {
    count(edges[move.from], move.to, move.times / (move.gap * move.gap));
    leaps[move.from].push(move);
  }
  if (used.every(({ gap }) => gap === 1)) return edges;
  // An agent may have waited anywhere, even if it was never seen to.
  for (const { from, to } of used) for (const at of [from, to]) count(edges[at], at, 0.01);
  const targets = edges.map((row) => Int32Array.from(row.keys()));
  let steps = edges.map((row) => Float64Array.from(row.values()));
  for (let round = 0, change = 1; round < MAX_ROUNDS && change > 1e-3; round++) {
    const chances = steps.map(normalised);
    steps = chances.map((row) => new Float64Array(row.length));
    for (const leap of leaps) if (leap.length > 0) shareOut(leap, targets, chances, steps);
    change = 0;
    for (const [from, row] of steps.entries())
      for (const [k, chance] of normalised(row).entries())
        change = Math.max(change, Math.abs(chance - chances[from][k]));
  }
  return steps.map((row, from) => new Map(Array.from(row, (n, k) => [targets[from][k], n])));
}

function normalised(row: Float64Array): Float64Array {
  const total = row.reduce((sum, n) => sum + n, 0);
  return row.map((n) => n / (total || 1));
}

/** The forward-backward recursion for all the moves that start from one state. */
function shareOut(
  moves: readonly { from: number; to: number; gap: number; times: number }[],
  targets: Int32Array[],
  chances: Float64Array[],
  steps: Float64Array[],
): void {
  const longest = moves.reduce((most, { gap }) => Math.max(most, gap), 0);
  const blanks = (): Float64Array[] =>
    Array.from({ length: longest + 1 }, () => new Float64Array(targets.length));
  const [reach, worth] = [blanks(), blanks()];
  reach[0][moves[0].from] = 1;
  for (let t = 0; t < longest; t++)
    for (let at = 0; at < targets.length; at++) {
      const [mass, to, chance, next] = [reach[t][at], targets[at], chances[at], reach[t + 1]];
      if (mass > 0) for (let k = 0; k < to.length; k++) next[to[k]] += mass * chance[k];
    }
  for (const { to, gap, times } of moves)
    if (reach[gap][to] > 0) worth[gap][to] += times / reach[gap][to];
  for (let t = longest - 1; t >= 0; t--)
    for (let at = 0; at < targets.length; at++) {
      const [mass, to, chance, next] = [reach[t][at], targets[at], chances[at], worth[t + 1]];
      if (mass > 0)
        for (let k = 0; k < to.length; k++) {
          const onward = chance[k] * next[to[k]];
          worth[t][at] += onward;
          steps[at][k] += mass * onward;
        }
    }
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

const totalOf = (row: Map<number, number>): number =>
  [...row.values()].reduce((sum, n) => sum + n, 0);
