/** Reading the state of a matcher that works from tables of moves: the Bayesian filter or the graph matcher. */
import { indexOfMax } from '../../../base/lists.js';
import { UNKNOWN, type Belief } from '../belief.js';
import { lastSeen } from '../late-sightings.js';
import type { Library } from '../library/library.js';
import type { Matcher, MatcherState } from '../matcher.js';
import type { MarkovChains } from '../moves/markov-chains.js';
import { moveEvidence } from './move-evidence.js';

/** The function that puts a library's names to a state's numbers. */
function beliefReader(library: Library<never>): (state: MatcherState) => Belief {
  const names = [...Object.keys(library.strategies), UNKNOWN];
  const policyNames = Object.keys(library.policies);
  const count = policyNames.length;
  const blank = (keys: string[]): Record<string, number> =>
    Object.fromEntries(keys.map((key) => [key, 0.5]));
  const [blankBelief, blankPolicies] = [blank(names), blank(policyNames)];
  return ({ tick, since, strategies, shares, trails }) => {
    const belief = { ...blankBelief };
    for (let s = 0; s < names.length; s++) belief[names[s]] = strategies[s];
    const policies: Record<string, Record<string, number>> = {};
    const novelty: Record<string, number> = {};
    for (let i = 0; i < trails.length; i++) {
      const row = i * (count + 1);
      let known = 0;
      for (let p = 0; p < count; p++) known += shares[row + p];
      const chances = { ...blankPolicies };
      for (let p = 0; p < count; p++)
        chances[policyNames[p]] = known > 0 ? shares[row + p] / known : 1 / count;
      policies[trails[i].agent] = chances;
      novelty[trails[i].agent] = shares[row + count] / (known + shares[row + count]) || 0;
    }
    const best = indexOfMax(strategies);
    const confidence = strategies[best];
    return { tick: tick ?? 0, belief, policies, novelty, best: names[best], confidence, since };
  };
}

/** The methods that both such matchers share. Each adds its name, its first state and its step. */
export function tableReaders(
  library: Library<never>,
  chains: MarkovChains,
): Pick<
  Matcher<never, MatcherState>,
  'wholeTicks' | 'belief' | 'evidence' | 'accepts' | 'lastSeen'
> {
  const columns = Object.keys(library.policies).length + 1;
  const rows = Object.keys(library.strategies).length + 1;
  return {
    wholeTicks: true,
    belief: beliefReader(library),
    evidence: moveEvidence(library, chains),
    accepts(state) {
      const { strategies, shares, trails = [] } = (state ?? {}) as Partial<MatcherState>;
      return strategies?.length === rows && shares?.length === trails.length * columns;
    },
    lastSeen,
  };
}
