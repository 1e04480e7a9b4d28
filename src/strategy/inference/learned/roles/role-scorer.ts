/**
 * A naive Bayes score of each strategy, with the agents' roles summed out by the permanent of the
 * agent-by-role matrix.
 */
import { indexOfMax } from '../../../../base/lists.js';
import { exp, log } from '../../../../base/math.js';
import { exactRoleSum } from '../../roles/exact-role-sum.js';
import type { RoleSum } from '../../roles/role-sum.js';
import type { RoleTables } from './role-tables.js';

/** The most roles in a strategy. In a larger team, agents share roles. */
export const MAX_LEARNED_ROLES = 12;
/** Small enough to rule a role out, and large enough that a product over a team stays above 0. */
const LEAST = 1e-25;

/** One guess at when the team took up its strategy, with the evidence since. Saved beliefs hold its keys. */
export interface Hypothesis {
  readonly since: number;
  /**
   * If the strategy was joined under way: the tick from which phases count, and the number and the
   * log likelihood of the sightings from then until `since`.
   */
  readonly joined?: { readonly origin: number; readonly seen: number; readonly fit: number };
  /** The evidence for all that came before, less the penalty for a switch. */
  readonly base: number;
  /** The strategy that led until then, or −1. */
  readonly after: number;
  /** How many sightings it has taken. */
  seen: number;
  /** For each slot, its agent's sightings, and their log likelihood under each role. */
  readonly counts: number[];
  readonly fits: number[][];
  /** For each strategy, the evidence of agents that have been forgotten. */
  readonly banked: number[];
  /** The running sums of a `RunningFeatures`. */
  readonly sums: number[];
}

/** The ticks by which a hypothesis's phase is reckoned at `tick`. */
export const ageOf = ({ since, joined }: Hypothesis, tick: number): number =>
  tick - (joined?.origin ?? since);

/** A copy that can be changed in place. */
export const copyOf = (hypothesis: Hypothesis): Hypothesis => ({
  ...hypothesis,
  counts: [...hypothesis.counts],
  fits: hypothesis.fits.map((own) => [...own]),
  banked: [...hypothesis.banked],
  sums: [...hypothesis.sums],
});

/** The slots of the agents that have been seen, the most often seen first. */
export const slotsBySightings = (counts: readonly number[]): number[] =>
  [...counts.keys()].filter((slot) => counts[slot] > 0).sort((a, b) => counts[b] - counts[a]);

/** Adds sightings to hypotheses, and scores each strategy under them. */
export class RoleScorer {
  readonly #roleSum: RoleSum;
  readonly #evidence: Float64Array;
  readonly #fit = new Float64Array(1);

  constructor(private readonly tables: RoleTables) {
    const { size } = tables;
    this.#roleSum = exactRoleSum([[...new Array(size).keys()]], size, Infinity) as RoleSum;
    this.#evidence = new Float64Array(size * size);
  }

  /** A hypothesis that starts at the tick `since`, with no evidence yet. */
  open(since: number, sums: number[], base = 0, after = -1): Hypothesis {
    const banked = new Array<number>(this.tables.strategies).fill(0);
    return { since, base, after, seen: 0, counts: [], fits: [], banked, sums };
  }

  /** Adds, in place, the sighting that the tables weighed last. */
  enter(hypothesis: Hypothesis, slot: number, fresh: boolean, phase: number): void {
    const { counts, fits, banked } = hypothesis;
    hypothesis.seen++;
    if (slot < 0) return;
    while (counts.length <= slot) {
      counts.push(0);
      fits.push(new Array<number>(this.tables.roles).fill(0));
    }
    if (fresh && counts[slot] > 0) {
      for (let s = 0; s < banked.length; s++) banked[s] += this.#alone(fits[slot], s, 1);
      fits[slot].fill((counts[slot] = 0));
    }
    counts[slot]++;
    this.tables.credit(fits[slot], phase);
  }

  /** For each strategy, the logarithm of its mean likelihood over assignments of agents to roles. */
  scores(hypothesis: Hypothesis): number[] {
    const order = slotsBySightings(hypothesis.counts);
    return hypothesis.banked.map((banked, s) => banked + this.#sumOverRoles(hypothesis, order, s));
  }

  /** For each slot, the probability of each of one strategy's roles. */
  shares(hypothesis: Hypothesis, strategy: number, slots: number): number[][] {
    const { size } = this.tables;
    const order = slotsBySightings(hypothesis.counts);
    const assigned = new Float64Array(size * size);
    this.#sumOverRoles(hypothesis, order, strategy);
    this.#roleSum.attribute(this.#evidence, [1], assigned);
    return Array.from({ length: slots }, (_, slot) => {
      const rank = order.indexOf(slot);
      if (rank < 0) return new Array<number>(size).fill(1 / size);
      const row = assigned.slice(rank * size, (rank + 1) * size);
      const own = rank < this.#exclusive(order) ? row : new Float64Array(size);
      if (own !== row)
        this.#scale(hypothesis.fits[slot], strategy, temperOf(hypothesis, order), own, 0);
      const total = own.reduce((sum, share) => sum + share);
      return Array.from(own, (share) => share / total);
    });
  }

  /** How many agents hold a role alone. The rest, and all of a crowd, may take any. */
  #exclusive({ length }: readonly number[]): number {
    return length > 1.5 * this.tables.size ? 0 : Math.min(length, this.tables.size);
  }

  /** The log likelihood of one strategy, with its roles summed out. */
  #sumOverRoles(hypothesis: Hypothesis, order: readonly number[], strategy: number): number {
    const [exclusive, temper] = [this.#exclusive(order), temperOf(hypothesis, order)];
    const evidence = this.#evidence.fill(1);
    let score = 0;
    for (let i = 0; i < order.length; i++) {
      const fits = hypothesis.fits[order[i]];
      score +=
        i < exclusive
          ? this.#scale(fits, strategy, temper, evidence, i * this.tables.size)
          : this.#alone(fits, strategy, temper);
    }
    this.#roleSum.weigh(evidence, this.#fit);
    return score + log(this.#fit[0]) / temper;
  }

  /** The log likelihood of an agent that may take any of a strategy's roles. */
  #alone(fits: readonly number[], strategy: number, temper: number): number {
    const row = new Float64Array(this.tables.size);
    const best = this.#scale(fits, strategy, temper, row, 0);
    return best + log(row.reduce((sum, part) => sum + part) / row.length) / temper;
  }

  /** Writes an agent's likelihoods under a strategy's roles, over the best, whose logarithm it returns. */
  #scale(
    fits: readonly number[],
    strategy: number,
    temper: number,
    row: Float64Array,
    at: number,
  ): number {
    const { size } = this.tables;
    let best = -Infinity;
    for (let r = 0; r < size; r++) best = Math.max(best, fits[strategy * size + r]);
    for (let r = 0; r < size; r++)
      row[at + r] = LEAST + exp(temper * (fits[strategy * size + r] - best));
    return best;
  }
}

/**
 * The power that tempers the likelihood. An agent's sightings repeat one another, so their worth
 * grows only as the root of their number.
 */
const temperOf = ({ seen }: Hypothesis, { length }: readonly number[]): number =>
  Math.min(1, 2 * Math.sqrt((length || 1) / seen));

/** The log likelihood if each agent could take any role of any strategy. */
export function freeFit({ fits, banked }: Hypothesis): number {
  return fits.reduce((sum, own) => sum + own[indexOfMax(own)], Math.max(...banked));
}
