import { munkres } from 'munkres';
import { dot, indexOfMax } from '../../../base/lists.js';
import { exp, log } from '../../../base/math.js';
import type { Evidence } from '../belief.js';
import { leadersOf, weightiest, type Contribution } from '../evidence.js';
import type { Library } from '../library/library.js';
import { lineupsOf, MAX_ROLES, mixturesOf, teamSizeOf } from '../library/lineups.js';
import type { MatcherState } from '../matcher.js';
import type { MarkovChains } from '../moves/markov-chains.js';
import { describeMove, partsOf } from '../moves/move.js';
import { movesSince } from '../moves/tracker.js';

/** Keeps the weight of an impossible move finite. */
const LEAST = 1e-4;

/** Evidence for tables: each remembered move, under the policy that the Hungarian method gives its agent in each strategy. */
export function moveEvidence(
  library: Library<never>,
  chains: MarkovChains,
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
    const byRoles = (s: number): Contribution[] => {
      const lineup = (trails.length > size ? lineupsOf(library, trails.length) : listed)[s];
      const costs = moves.map((own) => fitsOf(own, lineup).map((fit) => 0 - fit));
      return munkres(costs).flatMap(([agent, role]) =>
        moves[agent].map((move): Contribution => {
          const [from, to] = [chains.states[move.from], chains.states[move.to]];
          const what = describeMove(from, to);
          return [`agent ${trails[agent].agent} ${what}`, fitOf(move, lineup[role])];
        }),
      );
    };
    const byShares = (s: number): Contribution[] =>
      moves.map((own) => {
        const fits = fitsOf(own, [...mixtures[s].keys()]);
        const best = indexOfMax(fits);
        const chance = dot(
          mixtures[s],
          fits.map((fit) => exp(fit - fits[best])),
        );
        return [`the agents that move like ${policyNames[best]}`, log(LEAST + chance)];
      });
    const contributionsOf = Math.max(size, trails.length) > MAX_ROLES ? byShares : byRoles;
    const contributions = pair.flatMap((s, side) =>
      contributionsOf(s).map(([about, weight]): Contribution => [about, (1 - 2 * side) * weight]),
    );
    return weightiest(
      contributions,
      pair.map((s) => names[s]),
    );
  };
}
