/**
 * Naive Bayes tables: how often each role gave each token, in each phase of a match, smoothed by
 * Jelinek-Mercer interpolation. A likelihood is a ratio to that over all roles and phases, so 1
 * means that a sighting tells nothing.
 */
import { log } from '../../../../base/math.js';
import type { Tokeniser, Tokens } from '../features/tokens.js';
import { between } from '../numerics/quantile-grid.js';

/** Phases at which tables are kept. One between two of them interpolates. */
const KNOTS = 4;
/** Each count is kept for each knot, and last for all together. */
const CELL = KNOTS + 1;
/** A token has a ratio for the role, its strategy and everyone in this phase, and for the first two in any. */
export const RATIOS = 5;
/** Counts are saved as whole numbers of this part of one. */
const GRAIN = 20;
/** For each ratio, the mixture that has it alone. */
const PURE = Array.from({ length: RATIOS }, (_, k) =>
  Array.from({ length: RATIOS }, (_, j) => +(j === k)),
);

/**
 * The counts, and the likelihoods that they give. Call `weigh` for a sighting, and then `credit`
 * for each hypothesis.
 */
export class RoleTables {
  /** The number of roles in all strategies together. */
  readonly roles: number;
  readonly families: string[];
  readonly #owners: number;
  /** By token or group, then by owner (roles, strategies, everyone), then by knot. */
  readonly #counts: Float64Array;
  readonly #totals: Float64Array;
  readonly #groupSizes: Int32Array;
  /** By token, role and knot: the mixed ratios, less 1. A token's are worked out when first needed. */
  readonly #mixed: Float32Array;
  readonly #known: Uint8Array;
  /** By family, role and knot: the likelihood of the latest sighting. */
  readonly #latest: Float64Array;
  /** For each token, where its family starts in `#latest`. */
  readonly #targets: Int32Array;
  readonly #shared = new Float64Array(KNOTS);
  #mixture: readonly number[];
  #stale = false;
  #from = 0;
  #to: number;

  /** `size` is the number of roles in each strategy. */
  constructor(
    readonly tokeniser: Tokeniser,
    readonly strategies: number,
    readonly size: number,
  ) {
    const { channels, channelOf, groupOf, groups } = tokeniser;
    this.#to = this.roles = strategies * size;
    this.#owners = this.roles + strategies + 1;
    this.#counts = new Float64Array(groupOf.length * this.#owners * CELL);
    this.#totals = new Float64Array(groups * this.#owners * CELL);
    this.#groupSizes = new Int32Array(groups);
    for (const group of groupOf) this.#groupSizes[group]++;
    this.#mixed = new Float32Array(groupOf.length * this.roles * KNOTS);
    this.#known = new Uint8Array(groupOf.length);
    this.families = [...new Set(channels.map(({ family }) => family))];
    this.#targets = Int32Array.from(
      channelOf,
      (c) => this.families.indexOf(channels[c].family) * this.roles * KNOTS,
    );
    this.#latest = new Float64Array(this.families.length * this.roles * KNOTS);
    this.#mixture = channels.flatMap(({ family }) => {
      const peers = channels.filter((other) => other.family === family);
      return new Array<number>(RATIOS).fill(0.9 / RATIOS / peers.length);
    });
  }

  /** The weight of each ratio of each channel. What a family's weights lack of 1 goes to a constant. */
  get mixture(): readonly number[] {
    return this.#mixture;
  }

  set mixture(weights: readonly number[]) {
    this.#mixture = weights;
    this.#stale = true;
  }

  clear(): void {
    this.#counts.fill(0);
    this.#totals.fill(0);
    this.#stale = true;
  }

  /** Confines `weigh` and `credit` to one strategy's roles, or frees them. */
  focus(strategy?: number): void {
    this.#from = (strategy ?? 0) * this.size;
    this.#to = strategy === undefined ? this.roles : this.#from + this.size;
    this.#stale = true;
  }

  /** Counts a sighting, or with a `sign` of −1 takes it back. */
  count({ ids, weights }: Tokens, row: number, role: number, phase: number, sign: number): void {
    const { width, channels, groupOf } = this.tokeniser;
    const [knot, part] = between(phase, KNOTS);
    for (const { column, spread } of channels) {
      const first = row * width + column;
      let total = 0;
      for (let cell = first; cell < first + spread; cell++) {
        if (weights[cell] === 0) continue;
        this.#add(this.#counts, ids[cell], role, knot, part, sign * weights[cell]);
        total += weights[cell];
      }
      if (total > 0) this.#add(this.#totals, groupOf[ids[first]], role, knot, part, sign * total);
    }
    this.#stale = true;
  }

  /** Works out the likelihoods of the sighting in `row`, for `credit`. */
  weigh({ ids, weights }: Tokens, row: number): void {
    const { width } = this.tokeniser;
    if (this.#stale) this.#known.fill(0);
    this.#stale = false;
    const latest = this.#latest;
    const mixed = this.#mixed;
    const span = this.roles * KNOTS;
    const from = this.#from * KNOTS;
    const to = this.#to * KNOTS;
    for (let target = 0; target < latest.length; target += span)
      for (let at = from; at < to; at++) latest[target + at] = 1;
    for (let cell = row * width; cell < (row + 1) * width; cell++) {
      const weight = weights[cell];
      if (weight === 0) continue;
      const token = ids[cell];
      if (this.#known[token] === 0) {
        const first = this.tokeniser.channelOf[token] * RATIOS;
        this.#mix(token, this.#from, this.#to, this.#mixture, first, mixed, token * span + from);
        this.#known[token] = 1;
      }
      const target = this.#targets[token];
      const source = token * span;
      for (let at = from; at < to; at++) latest[target + at] += weight * mixed[source + at];
    }
  }

  /** Adds to `fits` the logarithm of that sighting's likelihood under each role, in this phase, by all families or one. */
  credit(fits: number[], phase: number, family?: number): void {
    const latest = this.#latest;
    const span = this.roles * KNOTS;
    const start = (family ?? 0) * span;
    const end = family === undefined ? latest.length : start + span;
    const [knot, part] = between(phase, KNOTS);
    for (let r = this.#from; r < this.#to; r++) {
      let product = 1;
      for (let at = start + r * KNOTS + knot; at < end; at += span)
        product *= latest[at] + part * (latest[at + 1] - latest[at]);
      fits[r] += log(product);
    }
  }

  /** Each ratio of each channel, for the sighting in `row` under one role. */
  components({ ids, weights }: Tokens, row: number, role: number, phase: number): Float64Array {
    const { width, channelOf } = this.tokeniser;
    const components = new Float64Array(this.#mixture.length).fill(1);
    const [knot, part] = between(phase, KNOTS);
    const own = new Float32Array(KNOTS);
    for (let cell = row * width; cell < (row + 1) * width; cell++)
      for (let k = 0; k < RATIOS && weights[cell] > 0; k++) {
        this.#mix(ids[cell], role, role + 1, PURE[k], 0, own, 0);
        components[channelOf[ids[cell]] * RATIOS + k] +=
          weights[cell] * (own[knot] + part * (own[knot + 1] - own[knot]));
      }
    return components;
  }

  /** For each role, its counts that are not 0, each after the number of cells since the last. */
  save(): number[][] {
    return Array.from({ length: this.roles }, (_, role) => {
      const saved: number[] = [];
      for (let cell = 0, last = 0; cell < this.#known.length * KNOTS; cell++) {
        const at = (Math.floor(cell / KNOTS) * this.#owners + role) * CELL + (cell % KNOTS);
        const count = Math.round(GRAIN * this.#counts[at]);
        if (count <= 0) continue;
        saved.push(cell - last, count);
        last = cell;
      }
      return saved;
    });
  }

  load(saved: readonly (readonly number[])[]): void {
    for (const [role, counts] of saved.entries())
      for (let i = 0, cell = 0; i < counts.length; i += 2) {
        cell += counts[i];
        const [token, count] = [Math.floor(cell / KNOTS), counts[i + 1] / GRAIN];
        this.#add(this.#counts, token, role, cell % KNOTS, 0, count);
        this.#add(this.#totals, this.tokeniser.groupOf[token], role, cell % KNOTS, 0, count);
      }
  }

  /** Adds to the counts of a role, of its strategy and of everyone. */
  #add(
    sums: Float64Array,
    row: number,
    role: number,
    knot: number,
    part: number,
    weight: number,
  ): void {
    const owners = this.#owners;
    const next = part * weight;
    for (let level = 0; level < 3; level++) {
      const owner =
        level === 0 ? role : level === 1 ? this.roles + ((role / this.size) | 0) : owners - 1;
      const at = (row * owners + owner) * CELL;
      sums[at + knot] += weight - next;
      sums[at + knot + 1] += next;
      sums[at + KNOTS] += weight;
    }
  }

  /**
   * Writes, for some roles and each knot, a token's ratios less 1, mixed by the weights at `first`.
   * Each estimate backs off to a broader one, with one pseudo-count.
   */
  #mix(
    token: number,
    from: number,
    to: number,
    weights: readonly number[],
    first: number,
    into: Float32Array,
    at: number,
  ): void {
    const counts = this.#counts;
    const totals = this.#totals;
    const group = this.tokeniser.groupOf[token];
    const shift = (group - token) * this.#owners * CELL;
    const all = ((token + 1) * this.#owners - 1) * CELL;
    const usual =
      (counts[all + KNOTS] + 1) / (totals[all + shift + KNOTS] + this.#groupSizes[group]);
    const scale = 1 / usual;
    let sum = 0;
    for (let k = 0; k < RATIOS; k++) sum += weights[first + k];
    const shared = this.#shared;
    for (let role = from, ofTeam = 0; role < to; role++) {
      if (role === from || role % this.size === 0) {
        const team = (token * this.#owners + this.roles + ((role / this.size) | 0)) * CELL;
        ofTeam = (counts[team + KNOTS] + usual) / (totals[team + shift + KNOTS] + 1);
        for (let knot = 0; knot < KNOTS; knot++)
          shared[knot] =
            (weights[first + 1] * (counts[team + knot] + ofTeam)) /
              (totals[team + shift + knot] + 1) +
            (weights[first + 2] * (counts[all + knot] + usual)) / (totals[all + shift + knot] + 1) +
            weights[first + 4] * ofTeam;
      }
      const own = (token * this.#owners + role) * CELL;
      const ofRole = (counts[own + KNOTS] + ofTeam) / (totals[own + shift + KNOTS] + 1);
      for (let knot = 0; knot < KNOTS; knot++) {
        const now = (counts[own + knot] + ofRole) / (totals[own + shift + knot] + 1);
        into[at++] =
          (weights[first] * now + weights[first + 3] * ofRole + shared[knot]) * scale - sum;
      }
    }
  }
}
