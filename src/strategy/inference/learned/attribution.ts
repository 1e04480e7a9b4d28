/** Feature attribution: which agents and features made one strategy lead another. */
import { log } from '../../../base/math.js';
import { creditSplits } from './classifiers/extra-trees.js';
import { creditFeatures, discriminate } from './classifiers/linear-discriminant.js';
import {
  FOREST,
  LEAST_VOTE,
  LINEAR,
  PRIOR,
  ROLES,
  weightsAt,
  type Opinions,
} from './classifiers/opinion-pool.js';
import type { LearnedLibrary } from './learned-library.js';
import type { Hypothesis } from './roles/role-scorer.js';

/** What the classifiers say of the leading hypothesis. */
export interface Classification extends Opinions {
  readonly hypothesis: Hypothesis;
  readonly features: Float32Array;
  readonly votes: Float64Array;
  readonly scores: number[];
  readonly logs: number[];
}

/**
 * Shares out each expert's part in the log odds of one strategy over another: that of the roles
 * among the agents, and those of the forest and the discriminant among the features.
 */
export function attribute(
  { pool, trees, discriminants }: LearnedLibrary,
  { stage, experts, hypothesis, features, votes, scores }: Classification,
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
  const agents = hypothesis.fits.map((fits) => {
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
