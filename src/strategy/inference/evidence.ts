import { munkres } from 'munkres';
import { dot } from '../../base/lists.js';
import { exp, log } from '../../base/math.js';
import { indexOfMax, type MatcherState } from './belief.js';
import type { Chains } from './chains.js';
import { lineupsOf, MAX_ROLES, mixturesOf, teamSizeOf, type Library } from './library.js';
import { movesSince, partsOf } from './tracker.js';

/** Something that was seen, and how far it moved the odds between the two likeliest strategies. */
export interface Evidence {
  /** In words. */
  readonly about: string;
  readonly favours: string;
  readonly over: string;
  /** Roughly, the natural logarithm of the factor by which it changed those odds. */
  readonly weight: number;
}

type Clue = readonly [about: string, weight: number];

const SHOWN = 5;
/** Keeps the weight of an impossible move finite. */
const LEAST = 1e-4;

/** The indexes of the two greatest values. */
export const leadersOf = (values: readonly number[]): number[] =>
  [...values.keys()].sort((a, b) => values[b] - values[a]).slice(0, 2);

/** Adds up the clues about each thing, and keeps the weightiest. Above 0, a clue favours `leader`. */
export function weightiest(clues: Iterable<Clue>, [leader, rival]: readonly string[]): Evidence[] {
  const sums = new Map<string, number>();
  for (const [about, weight] of clues) sums.set(about, (sums.get(about) ?? 0) + weight);
  return [...sums]
    .filter(([, weight]) => Math.abs(weight) > 1e-6)
    .sort(([, a], [, b]) => Math.abs(b) - Math.abs(a))
    .slice(0, SHOWN)
    .map(([about, weight]) =>
      weight > 0
        ? { about, favours: leader, over: rival, weight }
        : { about, favours: rival, over: leader, weight: -weight },
    );
}

/** For tables: each remembered move, under the policy that its agent would have in each strategy. */
export function moveEvidence(
  library: Library<never>,
  chains: Chains,
): (state: MatcherState) => Evidence[] {
  const [names, size] = [Object.keys(library.strategies), teamSizeOf(library)];
  const [listed, mixtures] = [lineupsOf(library), mixturesOf(library)];
  const policyNames = Object.keys(library.policies);
  const policies = policyNames.length;
  return ({ strategies, trails, since }) => {
    const pair = leadersOf(strategies.slice(0, -1));
    if (pair.length < 2 || trails.length === 0) return [];
    const moves = trails.map((trail) =>
      [...movesSince(trail, since)]
        .map(([move, times]) => ({ ...partsOf(move), times }))
        .filter(({ from, to }) => Math.max(from, to) < chains.states.length),
    );
    const fitOf = ({ from, to, gap, times }: (typeof moves)[0][0], policy: number): number =>
      times * log(LEAST + chains.after(from, gap)[to * policies + policy]);
    const fitsOf = (own: (typeof moves)[0], among: number[]): number[] =>
      among.map((policy) => own.reduce((sum, move) => sum + fitOf(move, policy), 0));
    const byRoles = (s: number): Clue[] => {
      const lineup = (trails.length > size ? lineupsOf(library, trails.length) : listed)[s];
      const costs = moves.map((own) => fitsOf(own, lineup).map((fit) => 0 - fit));
      return munkres(costs).flatMap(([agent, role]) =>
        moves[agent].map((move): Clue => {
          const [from, to] = [chains.states[move.from], chains.states[move.to]];
          const what = from === to ? `staying in ${to}` : `going from ${from} to ${to}`;
          return [`agent ${trails[agent].agent} ${what}`, fitOf(move, lineup[role])];
        }),
      );
    };
    const byShares = (s: number): Clue[] =>
      moves.map((own) => {
        const fits = fitsOf(own, [...mixtures[s].keys()]);
        const best = indexOfMax(fits);
        const chance = dot(
          mixtures[s],
          fits.map((fit) => exp(fit - fits[best])),
        );
        return [`the agents that move like ${policyNames[best]}`, log(LEAST + chance)];
      });
    const cluesOf = Math.max(size, trails.length) > MAX_ROLES ? byShares : byRoles;
    const clues = pair.flatMap((s, side) =>
      cluesOf(s).map(([about, weight]): Clue => [about, (1 - 2 * side) * weight]),
    );
    return weightiest(
      clues,
      pair.map((s) => names[s]),
    );
  };
}
