export type { Belief, Matcher, MatcherState } from './belief.js';
export { discover } from './discover.js';
export { bayesFilter, type FilterOptions, type FilterState } from './filter.js';
export { graphMatcher, type GraphOptions } from './graph-matcher.js';
export { aimedAt, type AimOptions } from './heading.js';
export { learnLibrary, type LabelledRow } from './learn.js';
export { library, UNKNOWN, type Library, type Likelihood, type MoveTable } from './library.js';
export { inferStrategy, inferTeams, noticeSwitches, type NoticedSwitch } from './operators.js';
export {
  loadBeliefs,
  loadLibrary,
  loadPayoffs,
  saveBeliefs,
  saveLibrary,
  savePayoffs,
} from './saved.js';
export { framesOf, type Frame, type Seen, type Sighting, type TrackRow } from './sighting.js';
