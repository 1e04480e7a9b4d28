import { munkres } from 'munkres';
import { groups } from '../../../../base/groups.js';
import { indexOfMax, sum } from '../../../../base/lists.js';
import type { EncodedEpisode } from '../features/encoded-episode.js';
import { rounded, thinned } from '../numerics/compact.js';
import { familyWeights, type FamilyScores } from './family-weights.js';
import { slotsBySightings } from './role-scorer.js';
import { RATIOS, type RoleTables } from './role-tables.js';

const SWEEPS = 3;
const FOLDS = 5;
const MIXTURE_SAMPLE = 6000;
const FAMILY_SAMPLE = 300;
const MIXTURE_ROUNDS = 25;
/** The least weight of the constant, which bounds what one odd sighting can do. */
const FLOOR = 0.05;

/**
 * Finds each agent's role in labelled episodes, and fills the tables with them. It is hard
 * expectation maximisation: an episode's agents are matched to roles by the Hungarian method, under
 * the counts of all the others.
 */
export class RoleAssigner {
  /** For each episode, the role of each of its agents. */
  readonly roles: number[][] = [];

  constructor(
    private readonly tables: RoleTables,
    private readonly encoded: readonly EncodedEpisode[],
    private readonly labels: readonly number[],
    private readonly matches: readonly number[],
  ) {
    const all = [...encoded.keys()];
    this.#assignAfresh(all, 0);
    this.#fitMixture();
    if (tables.size > 1) {
      this.#sweep(all, SWEEPS);
      this.#fitMixture();
    }
    if (tables.families.length > 1) this.#weighFamilies();
  }

  /**
   * Visits each episode while its whole match is out of the tables. Teams' roles are found afresh for
   * each fold, since a match that helped to shape them would fit them too well.
   */
  holdOut(visit: (episode: number) => void): void {
    if (this.tables.size === 1) return this.#leaveOneOut(visit);
    const [all, roles] = [[...this.encoded.keys()], [...this.roles]];
    for (const fold of groups(all, (l) => this.matches[l] % FOLDS)) {
      this.#assignAfresh(
        all.filter((l) => this.matches[l] % FOLDS !== this.matches[fold[0]] % FOLDS),
        SWEEPS - 1,
      );
      for (const l of fold) visit(l);
    }
    this.tables.clear();
    for (const l of all) {
      this.roles[l] = roles[l];
      this.#count(l, 1);
    }
  }

  /** Starts the tables afresh, and adds episodes one by one, each by its best assignment of agents to roles. */
  #assignAfresh(some: readonly number[], sweeps: number): void {
    this.tables.clear();
    for (const l of some) {
      this.roles[l] = this.#assign(l);
      this.#count(l, 1);
    }
    this.#sweep(some, sweeps);
  }

  /** Takes each episode out, assigns it again and puts it back. */
  #sweep(some: readonly number[], sweeps: number): void {
    for (let sweep = 0; sweep < sweeps; sweep++)
      for (const l of some) {
        this.#count(l, -1);
        this.roles[l] = this.#assign(l);
        this.#count(l, 1);
      }
    this.tables.focus();
  }

  #leaveOneOut(visit: (episode: number) => void): void {
    for (const own of groups(this.encoded.keys(), (l) => this.matches[l])) {
      for (const l of own) this.#count(l, -1);
      for (const l of own) visit(l);
      for (const l of own) this.#count(l, 1);
    }
  }

  #count(l: number, sign: number): void {
    const { tokens, phases, agents } = this.encoded[l];
    for (let i = 0; i < agents.length; i++)
      if (agents[i] >= 0) this.tables.count(tokens, i, this.roles[l][agents[i]], phases[i], sign);
  }

  #assign(l: number): number[] {
    const { tables } = this;
    const { tokens, phases, agents, policies } = this.encoded[l];
    const first = this.labels[l] * tables.size;
    if (tables.size === 1) return policies.map(() => first);
    const sums = policies.map(() => new Array<number>(tables.roles).fill(0));
    const counts = policies.map(() => 0);
    tables.focus(this.labels[l]);
    for (const [i, agent] of agents.entries()) {
      if (agent < 0) continue;
      tables.weigh(tokens, i);
      tables.credit(sums[agent], phases[i]);
      counts[agent]++;
    }
    const fits = sums.map((own) => own.slice(first, first + tables.size));
    const roles = fits.map((own) => first + indexOfMax(own));
    // A crowd is matched a few at a time, so that every role has members.
    const order = slotsBySightings(counts);
    for (let from = 0; from < order.length; from += tables.size) {
      const some = order.slice(from, from + tables.size);
      const costs = some.map((agent) => fits[agent].map((fit) => -fit));
      for (const [i, role] of munkres(costs)) roles[some[i]] = first + role;
    }
    return roles;
  }

  /** Shrinks the ratios of each family by how little it helps to name held-out matches. */
  #weighFamilies(): void {
    const { tables, encoded } = this;
    const { families, size, strategies } = tables;
    const tried = new Set(thinned([...encoded.keys()], FAMILY_SAMPLE));
    const trials: FamilyScores[] = [];
    this.#leaveOneOut((l) => {
      if (!tried.has(l)) return;
      const { tokens, phases, agents, policies } = encoded[l];
      const fits = families.map(() => policies.map(() => new Array<number>(tables.roles).fill(0)));
      const scoresOf = (own: number[][], seen: number): number[] =>
        Array.from({ length: strategies }, (_, s) => {
          const bests = own.map((roles) => Math.max(...roles.slice(s * size, (s + 1) * size)));
          return (2 * sum(bests)) / Math.sqrt(seen);
        });
      for (const [i, agent] of agents.entries()) {
        if (agent >= 0) {
          tables.weigh(tokens, i);
          fits.forEach((own, family) => tables.credit(own[agent], phases[i], family));
        }
        if (i === agents.length >> 2 || i === agents.length - 1)
          trials.push({ scores: fits.map((own) => scoresOf(own, i + 1)), label: this.labels[l] });
      }
    });
    const shares = familyWeights(trials, families.length);
    tables.mixture = tables.mixture.map((weight, k) => {
      const { family } = tables.tokeniser.channels[Math.floor(k / RATIOS)];
      return rounded(weight * shares[families.indexOf(family)]);
    });
  }

  /** Weighs each family's ratios by expectation maximisation, on held-out sightings. */
  #fitMixture(): void {
    const { tables, encoded } = this;
    const stride = encoded.reduce((sum, { agents }) => sum + agents.length, 0) / MIXTURE_SAMPLE;
    const sample: Float64Array[] = [];
    let passed = 0;
    this.#leaveOneOut((l) => {
      const { tokens, phases, agents } = encoded[l];
      for (const [i, agent] of agents.entries())
        if (++passed >= stride * sample.length && agent >= 0)
          sample.push(tables.components(tokens, i, this.roles[l][agent], phases[i]));
    });
    const mixture = [...tables.mixture];
    for (const family of tables.families) {
      const own = [...mixture.keys()].filter(
        (k) => tables.tokeniser.channels[Math.floor(k / RATIOS)].family === family,
      );
      let weights = Float64Array.from(own, () => 0.9 / own.length);
      for (let round = 0; round < MIXTURE_ROUNDS; round++) {
        const constant = 1 - weights.reduce((total, weight) => total + weight);
        const shares = new Float64Array(own.length);
        for (const components of sample) {
          let sum = constant;
          for (let k = 0; k < own.length; k++) sum += weights[k] * components[own[k]];
          for (let k = 0; k < own.length; k++) shares[k] += (weights[k] * components[own[k]]) / sum;
        }
        const total = shares.reduce((sum, share) => sum + share);
        weights = shares.map((share) => share / Math.max(sample.length, total / (1 - FLOOR), 1));
      }
      own.forEach((at, k) => (mixture[at] = rounded(weights[k])));
    }
    tables.mixture = mixture;
  }
}
