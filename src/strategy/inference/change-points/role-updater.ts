import { indexOfMax } from '../../../base/lists.js';
import type { Library } from '../library/library.js';
import { lineupsOf, priorsOf, teamSizeOf } from '../library/lineups.js';
import { libraryRoleSum, type LibraryRoleSum } from '../roles/library-role-sum.js';
import { mergeSegments, type WeighedSegment } from './merge-segments.js';
import {
  NEW_POLICY,
  type SegmentPosterior,
  type Segment,
  type Updater,
  type UpdateTime,
} from './segment.js';

/** Evidence stops here, so that it can always be outweighed later. */
const FLOOR = 1e-280;
/** A hypothesis is dropped when it is this much less likely than a switch. */
const HOPELESS = 1e-16;

/**
 * The filter's update for a team of up to `MAX_ROLES`: Bayes' rule over the time of the last
 * switch, strategy and roles.
 */
export class RoleUpdater implements Updater {
  readonly columns: number;
  readonly cells: number;
  readonly #priors: number[];
  readonly #sizes: number[];
  readonly #roles: LibraryRoleSum;
  readonly #limit: number;
  readonly #blank: number[];
  /** Scratch space. */
  readonly #evidence: Float64Array;
  readonly #shares: Float64Array;
  readonly #fits: Float64Array[] = [];

  /** With a `size`, each strategy's roles repeat to fill it. */
  constructor(library: Library<never>, limit: number | undefined, size?: number) {
    const lineups = lineupsOf(library, size);
    this.columns = Object.keys(library.policies).length + 1;
    this.cells = (size ?? teamSizeOf(library)) * this.columns;
    this.#priors = priorsOf(library);
    this.#sizes = lineups.map((roles) => roles.length);
    this.#roles = libraryRoleSum(lineups, this.columns);
    this.#limit = limit ?? (this.#roles.cost > 50_000 ? 3 : 8);
    this.#evidence = new Float64Array(this.cells).fill(1);
    this.#shares = new Float64Array(this.cells);
    this.#blank = Array.from(this.#evidence);
  }

  update(
    before: readonly Segment[],
    { tick, switched, agents }: UpdateTime,
    likelihoods: Float64Array,
  ): SegmentPosterior | undefined {
    const shares = this.#shares.fill(0);
    const weighed: WeighedSegment[] = [];
    const fresh = { since: tick, weights: this.#priors, evidence: this.#blank };
    let total = 0;
    for (let k = 0; k <= before.length; k++) {
      const chance = k < before.length ? 1 - switched : switched;
      if (chance === 0) continue;
      const fits = (this.#fits[k] ??= new Float64Array(this.#priors.length));
      const segment = this.#weigh(before[k] ?? fresh, chance, likelihoods, agents, fits, total);
      if (segment.mass > 0) weighed.push(segment);
      total += segment.mass;
    }
    if (!(total > FLOOR && total < Infinity)) return undefined;
    const strategies = this.#priors.map(() => 0);
    for (const { weights, fits } of weighed)
      for (let s = 0; s < weights.length; s++) {
        const mass = (weights[s] /= total) * fits[s];
        strategies[s] += mass;
        if (mass < HOPELESS * switched && before.length > 0) weights[s] = 0;
      }
    // Dividing by their own sum keeps rounding from lifting any above 1.
    const sum = strategies.reduce((a, b) => a + b);
    for (let s = 0; s < strategies.length; s++) strategies[s] /= sum;
    const best = indexOfMax(strategies);
    const { since } = weighed[indexOfMax(weighed.map((w) => w.weights[best] * w.fits[best]))];
    while (weighed.length > this.#limit) mergeSegments(weighed);
    const scaled = this.#blank.slice(0, agents * this.columns);
    for (let c = 0; c < scaled.length; c++) scaled[c] = shares[c] / total;
    return {
      segments: weighed.map(({ since, weights, evidence }) => ({ since, weights, evidence })),
      since,
      strategies,
      shares: scaled,
    };
  }

  carry(segments: readonly Segment[], replaced: readonly number[]): readonly Segment[] {
    const blank = this.#blank;
    if (replaced.length === 0 && segments[0]?.evidence.length === blank.length) return segments;
    return segments.map((segment) =>
      replaced.reduce<Segment>((carried, agent) => this.#forget(carried, agent), {
        ...segment,
        evidence: segment.evidence.concat(blank.slice(segment.evidence.length)),
      }),
    );
  }

  /** `segment` with nothing known of one agent, and with each strategy as likely as before. */
  #forget({ since, weights, evidence }: Segment, agent: number): Segment {
    const less = evidence.slice().fill(1, agent * this.columns, (agent + 1) * this.columns);
    const [was, now] = [evidence, less].map((values) => {
      const fits = new Float64Array(weights.length);
      this.#evidence.set(values);
      this.#fit(weights, fits, Infinity);
      return fits;
    });
    const kept = weights.map((weight, s) => (now[s] > 0 ? (weight * was[s]) / now[s] : 0));
    return { since, weights: kept, evidence: less };
  }

  #weigh(
    old: Segment,
    chance: number,
    likelihoods: Float64Array,
    agents: number,
    fits: Float64Array,
    total: number,
  ): WeighedSegment {
    const { columns } = this;
    const [scratch, sizes, past] = [this.#evidence, this.#sizes, old.evidence];
    const evidence = this.#blank.slice();
    let scale = chance;
    for (let row = 0; row < this.cells; row += columns) {
      let best = 0;
      for (let c = row; c < row + columns; c++) {
        const value = (scratch[c] = past[c] * likelihoods[c]);
        if (value > best) best = value;
      }
      scale *= best;
      const inverse = best > 0 ? 1 / best : 0;
      for (let c = row; c < row + columns; c++) {
        const value = scratch[c] * inverse;
        evidence[c] = scratch[c] = value > FLOOR || value === 0 ? value : FLOOR;
      }
    }
    const weights = this.#priors.slice();
    for (let s = 0; s < weights.length; s++)
      weights[s] = s < sizes.length && sizes[s] < agents ? 0 : old.weights[s] * scale;
    this.#fit(weights, fits, total);
    let mass = 0;
    for (let s = 0; s < weights.length; s++) mass += weights[s] * fits[s];
    this.#attributeUnknown(weights[sizes.length] * fits[sizes.length]);
    return { since: old.since, weights, evidence, fits, mass };
  }

  /** In an unknown strategy, each agent draws its policy by itself. */
  #fit(weights: readonly number[], fits: Float64Array, total: number): void {
    this.#roles.sum(this.#evidence, weights, fits, this.#shares, total);
    let fit = 1;
    for (let row = 0; row < this.cells; row += this.columns) fit *= this.#alone(row);
    fits[fits.length - 1] = fit;
  }

  #alone(row: number): number {
    const [evidence, policies] = [this.#evidence, this.columns - 1];
    let known = 0;
    for (let c = row; c < row + policies; c++) known += evidence[c];
    return ((1 - NEW_POLICY) * known) / policies + NEW_POLICY * evidence[row + policies];
  }

  #attributeUnknown(mass: number): void {
    if (mass === 0) return;
    const [evidence, shares, policies] = [this.#evidence, this.#shares, this.columns - 1];
    for (let row = 0; row < this.cells; row += this.columns) {
      const part = mass / this.#alone(row);
      const known = (part * (1 - NEW_POLICY)) / policies;
      for (let c = row; c < row + policies; c++) shares[c] += known * evidence[c];
      shares[row + policies] += part * NEW_POLICY * evidence[row + policies];
    }
  }
}
