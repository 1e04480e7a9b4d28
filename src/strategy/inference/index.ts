/**
 * Recognising a team's strategy from sightings. `matcher.ts` is the contract, and `operators.ts` runs any matcher.
 *
 * - `library/`: policies and strategies as users write them.
 * - `moves/`: sightings as moves between states, and tables as Markov chains.
 * - `roles/`: sums over who has which role.
 * - `change-points/`: Bayes' rule over strategy and the time of the last switch.
 * - `matchers/`: the Bayesian filter and the graph matcher, which are built from those four.
 * - `estimation/`: tables from labelled tracks.
 * - `learned/`: a matcher that needs no tables, learned from labelled tracks. Start at `train.ts`.
 * - `saved/`: all of these as files.
 */
export type { AnyMatcher, Matcher, MatcherState } from './matcher.js';
export type { Belief } from './belief.js';
export { discover } from './estimation/discover.js';
export type { Evidence } from './belief.js';
export { bayesFilter, type FilterOptions, type FilterState } from './matchers/bayes-filter.js';
export { graphMatcher, type GraphOptions } from './matchers/graph-matcher.js';
export { aimedAt, type AimOptions } from './library/aimed-at.js';
export { learnLibrary } from './estimation/learn-library.js';
export { type LabelledRow } from './sighting.js';
export { crossValidate } from './learned/cross-validate.js';
export type { Validation, ValidationOptions } from './learned/cross-validate.js';
export { groupMatches, type MatchGroup } from './learned/group-matches.js';
export { learnMatcher } from './learned/learn-matcher.js';
export { library, type Library, type Likelihood } from './library/library.js';
export { inferStrategy, inferTeams, noticeSwitches } from './operators.js';
export type { InferOptions, NoticedSwitch } from './operators.js';
export { loadBeliefs, saveBeliefs } from './saved/saved-beliefs.js';
export { loadLibrary, saveLibrary } from './saved/saved-library.js';
export { loadMatcher, saveMatcher } from './saved/saved-matcher.js';
export {
  framesOf,
  type Frame,
  type Seen,
  type Sighting,
  type TrackRow,
  type Whose,
} from './sighting.js';
