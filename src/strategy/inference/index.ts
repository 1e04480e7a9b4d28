export type { Belief, Matcher, MatcherState } from './belief.js';
export { bayesFilter, type FilterOptions, type FilterState } from './filter.js';
export { aimedAt, type AimOptions } from './heading.js';
export { library, UNKNOWN, type Library, type Likelihood, type MoveTable } from './library.js';
export { inferStrategy, noticeSwitches, type NoticedSwitch } from './operators.js';
export type { Frame, Seen, Sighting } from './sighting.js';
