/** Finds the strategies in unlabelled tracks: Viterbi training of a hidden Markov model of moves. */
import { indexOfMax } from '../../base/lists.js';
import { log } from '../../base/math.js';
import type { Random } from '../../base/random.js';

/** The moves that were seen at each step of a match, as the states that they left and reached. */
export type Steps = readonly (readonly (readonly [from: string, to: string])[])[];

/** For each match and step, the number of the strategy. */
export type Labels = readonly (readonly number[])[];

interface Segmentation {
  readonly labels: Labels;
  readonly count: number;
  /** The log-likelihood, less a penalty for each strategy. */
  readonly score: number;
}

const MAX_STRATEGIES = 24;
/** The log-likelihood that a switch within a match must gain. */
const SWITCH_PENALTY = 6;
/** How much it counts where agents are. In full, it would split each strategy into its phases. */
const OCCUPANCY = 0.4;
/** The share of the log-likelihood that a strategy must explain, beyond the cost of its table. */
const WORTH = 0.04;
/** How many seeds for one more strategy may fail in a row. */
const TRIES = 6;

/** Labels each step of some matches with a strategy, and chooses how many there are. */
export class StrategyFinder {
  /** Each move is a number, and `#origins` holds the number of the state that it left. */
  readonly #matches: number[][][];
  readonly #origins: number[] = [];
  readonly #states: number;
  /** The chance of each move and of each state, over all strategies. */
  readonly #usual: { moves: number[]; states: number[] };
  readonly #strategyPenalty: number;

  constructor(matches: readonly Steps[]) {
    const [moves, states] = [new Map<string, number>(), new Map<string, number>()];
    const numberIn = (known: Map<string, number>, name: string): number =>
      known.get(name) ?? known.set(name, known.size).size - 1;
    this.#matches = matches.map((steps) =>
      steps.map((step) =>
        step.map(([from, to]) => {
          const move = numberIn(moves, `${from}\0${to}`);
          this.#origins[move] = numberIn(states, from);
          return move;
        }),
      ),
    );
    this.#states = states.size;
    const [all] = this.#tally(this.#undivided(), 1);
    this.#usual = {
      moves: Array.from(all.moves, (n, move) => n / all.states[this.#origins[move]]),
      states: Array.from(all.states, (n) => n / all.total),
    };
    this.#strategyPenalty =
      -WORTH * all.moves.reduce((sum, n, m) => sum + n * log(this.#usual.moves[m]), 0);
  }

  /** Labels the last match by the strategies of the others, which have the labels `known`. */
  label(known: Labels): number[] {
    const count = 1 + known.flat().reduce((most, label) => Math.max(most, label), 0);
    const tables = this.#tally(known, count).map((tally) => this.#logChances(tally));
    return viterbi(this.#matches[known.length], tables).path;
  }

  /** Adds strategies one at a time, each seeded with a stretch of a match, for as long as each raises the penalised likelihood. */
  find(random: Random): Labels {
    let best = this.#refine(this.#undivided(), 1);
    for (let failed = 0; failed < TRIES && best.count < MAX_STRATEGIES; failed++) {
      const fit = this.#refine(this.#seeded(best, random), best.count + 1);
      if (fit.score > best.score + 1) [best, failed] = [fit, -1];
    }
    return best.labels;
  }

  #undivided(): Labels {
    return this.#matches.map((steps) => steps.map(() => 0));
  }

  /** The labels, with a new one on part of a match. Those that are explained worst are likeliest. */
  #seeded({ labels, count }: Segmentation, random: Random): Labels {
    const tables = this.#tally(labels, count).map((tally) => this.#logChances(tally));
    const misfits = this.#matches.map((steps, m) => {
      const misfit = steps.reduce((sum, step, t) => sum - fitOf(step, tables[labels[m][t]]), 0);
      return misfit * misfit + 1e-9;
    });
    const m = random.weighted(misfits);
    const cut = random.int(labels[m].length + 1);
    const [start, end] = random.pick([
      [0, Infinity],
      [0, cut],
      [cut, Infinity],
    ]);
    return labels.with(
      m,
      labels[m].map((label, t) => (t >= start && t < end ? count : label)),
    );
  }

  #refine(labels: Labels, count: number): Segmentation {
    let score = -Infinity;
    for (let round = 0; round < 12; round++) {
      const tallies = this.#tally(labels, count).filter(({ total }, k) => total > 0 || k === 0);
      const tables = tallies.map((tally) => this.#logChances(tally));
      const paths = this.#matches.map((steps) => viterbi(steps, tables));
      const cells = tallies.reduce((sum, { moves }) => sum + moves.filter(Boolean).length, 0);
      const before = score;
      [labels, count] = [paths.map(({ path }) => path), tables.length];
      score =
        paths.reduce((sum, { fit }) => sum + fit, 0) - cells / 2 - this.#strategyPenalty * count;
      if (score < before + 0.5) break;
    }
    return { labels, count, score };
  }

  #tally(labels: Labels, count: number): TransitionCounts[] {
    const origins = this.#origins;
    const tallies = Array.from({ length: count }, () => ({
      moves: new Float64Array(origins.length),
      states: new Float64Array(this.#states),
      total: 0,
    }));
    labels.forEach((path, m) =>
      path.forEach((label, t) => {
        const tally = tallies[label];
        for (const move of this.#matches[m][t]) {
          tally.moves[move]++;
          tally.states[origins[move]]++;
          tally.total++;
        }
      }),
    );
    return tallies;
  }

  /** Each row gets one more move, spread as usual, so that nothing is impossible. */
  #logChances({ moves, states, total }: TransitionCounts): Float64Array {
    const usual = this.#usual;
    return moves.map((n, move) => {
      const from = this.#origins[move];
      const there = (states[from] + usual.states[from]) / (total + 1);
      return log((n + usual.moves[move]) / (states[from] + 1)) + OCCUPANCY * log(there);
    });
  }
}

interface TransitionCounts {
  readonly moves: Float64Array;
  readonly states: Float64Array;
  total: number;
}

function fitOf(step: readonly number[], table: Float64Array): number {
  let fit = 0;
  for (let i = 0; i < step.length; i++) fit += table[step[i]];
  return fit;
}

/** The likeliest strategy at each step, and the log-likelihood of that path. */
function viterbi(steps: number[][], tables: Float64Array[]): { path: number[]; fit: number } {
  const { length: count } = tables;
  const fits = new Float64Array(count).fill(-log(count));
  const cameFrom = new Uint8Array(steps.length * count);
  for (let t = 0; t < steps.length; t++) {
    const leader = indexOfMax(fits);
    const switched = fits[leader] - SWITCH_PENALTY;
    for (let k = 0; k < count; k++) {
      cameFrom[t * count + k] = fits[k] >= switched ? k : leader;
      fits[k] = Math.max(fits[k], switched) + fitOf(steps[t], tables[k]);
    }
  }
  const path = new Array<number>(steps.length);
  const last = indexOfMax(fits);
  for (let t = steps.length - 1, k = last; t >= 0; k = cameFrom[t-- * count + k]) path[t] = k;
  return { path, fit: fits[last] };
}
