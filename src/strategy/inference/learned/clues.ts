import { log } from '../../../base/math.js';
import type { Account } from './account.js';
import { creditFeatures, discriminate } from './discriminant.js';
import { creditSplits } from './forest.js';
import { FOREST, LEAST_VOTE, LINEAR, PRIOR, ROLES, weightsAt, type Opinions } from './pool.js';
import type { LearnedLibrary } from './train.js';

/** The experts' view of the leading account. */
export interface Verdict extends Opinions {
  readonly account: Account;
  readonly features: Float32Array;
  readonly votes: Float64Array;
  readonly scores: number[];
  readonly logs: number[];
}

/**
 * Shares out each expert's part in the log odds of one strategy over another: that of the roles
 * among the agents, and those of the forest and the discriminant among the features.
 */
export function cluesOf(
  { pool, trees, discriminants }: LearnedLibrary,
  { stage, experts, account, features, votes, scores }: Verdict,
  pair: readonly number[],
): { prior: number; agents: number[]; features: Float64Array } {
  const weights = weightsAt(pool, stage);
  const lead = (values: ArrayLike<number>): number => values[pair[0]] - values[pair[1]];
  const slope = (expert: number, raw: ArrayLike<number>, said = experts[expert]): number =>
    lead(raw) === 0 ? 0 : (weights[expert] * lead(said)) / lead(raw);
  const ofRoles = slope(ROLES, scores);
  const ofForest = slope(
    FOREST,
    votes,
    Array.from(votes, (share) => log(share + LEAST_VOTE)),
  );
  const ofLinear = slope(LINEAR, discriminate(discriminants, features, stage));
  const linear = creditFeatures(discriminants, features, stage, pair);
  const agents = account.fits.map((fits) => {
    const size = fits.length / scores.length;
    return ofRoles * lead(scores.map((_, s) => Math.max(...fits.slice(s * size, (s + 1) * size))));
  });
  return {
    prior: weights[PRIOR] * lead(experts[PRIOR]),
    agents,
    features: creditSplits(trees, features, pair).map(
      (credit, f) => ofForest * credit + ofLinear * linear[f],
    ),
  };
}
