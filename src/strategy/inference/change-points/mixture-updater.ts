import { indexOfMax, sum } from '../../../base/lists.js';
import { exp, log } from '../../../base/math.js';
import type { Library } from '../library/library.js';
import { mixturesOf, priorsOf } from '../library/lineups.js';
import { mergeSegments, type WeighedSegment } from './merge-segments.js';
import {
  NEW_POLICY,
  type SegmentPosterior,
  type Segment,
  type Updater,
  type UpdateTime,
} from './segment.js';

/** Evidence and probabilities stop here, so that they can always be outweighed later. */
const [LEAST_EVIDENCE, LEAST_CHANCE] = [1e-100, 1e-300];
/** A running product goes into its logarithm before it can underflow. */
const FLUSH = 1e-150;
/** A hypothesis less likely than this is left out of the agents' policies. */
const SLIGHT = 1e-12;

/**
 * The filter's arithmetic for large teams. A strategy is a mixture: each agent has each policy with
 * the chance of its share, apart from the others. A fit is then a product over agents, and is kept
 * as a logarithm, since thousands of factors underflow.
 */
export class MixtureUpdater implements Updater {
  readonly #columns: number;
  readonly #priors: number[];
  readonly #mixtures: number[][];
  /** The Dirichlet prior of an unknown strategy's shares, in agents. */
  readonly #urn: number[];

  constructor(
    library: Library<never>,
    private readonly limit = 4,
  ) {
    const policies = Object.keys(library.policies).length;
    this.#columns = policies + 1;
    this.#priors = priorsOf(library);
    this.#mixtures = mixturesOf(library).map((shares) => [...shares, 0]);
    const means = [...new Array<number>(policies).fill((1 - NEW_POLICY) / policies), NEW_POLICY];
    this.#urn = means.map((mean) => mean * this.#columns);
  }

  update(
    before: readonly Segment[],
    { tick, switched, agents }: UpdateTime,
    likelihoods: Float64Array,
  ): SegmentPosterior | undefined {
    const fresh = { since: tick, weights: this.#priors, evidence: [] };
    const grown = [...before, fresh].flatMap((old: Segment) => {
      const chance = old === fresh ? switched : 1 - switched;
      if (chance === 0) return [];
      const { evidence, logScale } = this.#multiply(old.evidence, likelihoods, agents);
      if (logScale === -Infinity) return [];
      const logFits = this.#logFits(evidence);
      const logs = old.weights.map(
        (weight, s) => log(chance) + log(weight) + logScale + logFits[s] - (old.logFits?.[s] ?? 0),
      );
      return { since: old.since, evidence, logFits, logs };
    });
    const top = grown.reduce((most, { logs }) => Math.max(most, logs[indexOfMax(logs)]), -Infinity);
    if (top === -Infinity) return undefined;
    const total = sum(grown.map(({ logs }) => sum(logs.map((value) => exp(value - top)))));
    const weighed = grown.map(({ since, evidence, logFits, logs }) => {
      const weights = logs.map((value) =>
        value === -Infinity ? 0 : Math.max(LEAST_CHANCE, exp(value - top) / total),
      );
      const fits = Float64Array.from(logFits, (value) => +(value > -Infinity));
      return { since, weights, evidence, logFits: logFits.map(storable), fits, mass: sum(weights) };
    });
    const masses = this.#priors.map((_, s) => sum(weighed.map(({ weights }) => weights[s])));
    const all = sum(masses);
    const best = indexOfMax(masses);
    const { since } = weighed[indexOfMax(weighed.map(({ weights }) => weights[best]))];
    const shares = this.#attribute(weighed);
    while (weighed.length > this.limit) mergeSegments(weighed);
    return {
      segments: weighed.map(({ since, weights, evidence, logFits }) => ({
        since,
        weights,
        evidence,
        logFits,
      })),
      since,
      strategies: masses.map((mass) => mass / all),
      shares,
    };
  }

  carry(segments: readonly Segment[], replaced: readonly number[]): readonly Segment[] {
    if (!segments[0]?.logFits) return [];
    if (replaced.length === 0) return segments;
    const columns = this.#columns;
    return segments.map((segment) => {
      const evidence = segment.evidence.slice();
      for (const agent of replaced) evidence.fill(1, agent * columns, (agent + 1) * columns);
      return { ...segment, evidence, logFits: this.#logFits(evidence).map(storable) };
    });
  }

  /** Each agent's evidence times its likelihoods, scaled so that its best is 1. */
  #multiply(
    past: readonly number[],
    likelihoods: Float64Array,
    agents: number,
  ): { evidence: number[]; logScale: number } {
    const columns = this.#columns;
    const evidence = new Array<number>(agents * columns).fill(0.5);
    const scale = new LogProduct();
    for (let row = 0; row < evidence.length; row += columns) {
      let best = 0;
      for (let c = row; c < row + columns; c++)
        best = Math.max(best, (evidence[c] = (c < past.length ? past[c] : 1) * likelihoods[c]));
      scale.times(best);
      for (let c = row; c < row + columns; c++)
        if (evidence[c] > 0) evidence[c] = Math.max(LEAST_EVIDENCE, evidence[c] / best);
    }
    return { evidence, logScale: scale.log };
  }

  /** The logarithm of each strategy's fit, and last of an unknown one's. */
  #logFits(evidence: readonly number[]): number[] {
    const known = this.#mixtures.map((mixture) => {
      const fit = new LogProduct();
      for (let row = 0; row < evidence.length; row += mixture.length)
        fit.times(chanceOf(mixture, evidence, row));
      return fit.log;
    });
    return [...known, this.#estimate(evidence).logFit];
  }

  /**
   * Unknown shares, by a Pólya urn: each agent is predicted from those before it, and then adds its
   * own chances to the counts. That is the Dirichlet's exact integral once each agent's policy is clear.
   */
  #estimate(evidence: readonly number[]): { mixture: number[]; logFit: number } {
    const counts = this.#urn.slice();
    const fit = new LogProduct();
    let total = sum(counts);
    for (let row = 0; row < evidence.length; row += counts.length) {
      const chance = chanceOf(counts, evidence, row);
      fit.times(chance / total++);
      for (let p = 0; p < counts.length; p++) counts[p] += (counts[p] * evidence[row + p]) / chance;
    }
    return { mixture: counts.map((count) => count / total), logFit: fit.log };
  }

  /** Each agent's chance of each policy, over all segments and strategies. */
  #attribute(segments: readonly WeighedSegment[]): number[] {
    const shares = segments[0].evidence.map(() => 0);
    for (const { weights, evidence } of segments)
      weights.forEach((weight, s) => {
        if (weight < SLIGHT) return;
        const mixture = this.#mixtures[s] ?? this.#estimate(evidence).mixture;
        for (let row = 0; row < evidence.length; row += mixture.length) {
          const part = weight / chanceOf(mixture, evidence, row);
          for (let p = 0; p < mixture.length; p++)
            shares[row + p] += part * mixture[p] * evidence[row + p];
        }
      });
    return shares;
  }
}

function chanceOf(mixture: readonly number[], evidence: readonly number[], row: number): number {
  let chance = 0;
  for (let p = 0; p < mixture.length; p++) chance += mixture[p] * evidence[row + p];
  return chance;
}

/** JSON has no infinity. A strategy that is ruled out has the weight 0, so its fit is never used. */
const storable = (logFit: number): number => (logFit === -Infinity ? 0 : logFit);

/** The logarithm of a long product, with one call of `log` for many factors. */
class LogProduct {
  #product = 1;
  #log = 0;

  times(factor: number): void {
    if (factor < FLUSH) this.#log += log(factor);
    else if ((this.#product *= factor) < FLUSH) [this.#log, this.#product] = [this.log, 1];
  }

  get log(): number {
    return this.#log + log(this.#product);
  }
}
