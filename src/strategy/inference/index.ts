export type { AnyMatcher, Belief, Matcher, MatcherState } from './belief.js';
export { discover } from './discover.js';
export type { Evidence } from './evidence.js';
export { bayesFilter, type FilterOptions, type FilterState } from './filter.js';
export { graphMatcher, type GraphOptions } from './graph-matcher.js';
export { aimedAt, type AimOptions } from './heading.js';
export { learnLibrary, type LabelledRow } from './learn.js';
export { crossValidate } from './learned/cross-validate.js';
export type { Validation, ValidationOptions } from './learned/cross-validate.js';
export { groupMatches, type MatchGroup } from './learned/group-matches.js';
export { learnMatcher } from './learned/learn-matcher.js';
export { library, type Library, type Likelihood } from './library.js';
export { inferStrategy, inferTeams, noticeSwitches } from './operators.js';
export type { InferOptions, NoticedSwitch } from './operators.js';
export {
  loadBeliefs,
  loadLibrary,
  loadMatcher,
  loadPayoffs,
  saveBeliefs,
  saveLibrary,
  saveMatcher,
  savePayoffs,
  type PayoffRecord,
} from './saved.js';
export {
  framesOf,
  type Frame,
  type Seen,
  type Sighting,
  type TrackRow,
  type Whose,
} from './sighting.js';
