export type { Watch } from './team/engines/watch.js';
export { movementDiagram, type MovementDiagram, type Moves } from './team/diagram.js';
export { evaluate } from './evaluation/evaluation.js';
export type { EvaluateOptions, Evaluation, Results } from './evaluation/evaluation.js';
export { oracle } from './team/engines/oracle.js';
export { follow } from './team/follow.js';
export { ordersOf, report, reward } from './team/member.js';
export { type Orders } from './team/orders.js';
export type { PayoffEstimate, PayoffTable } from './selection/payoffs.js';
export { teamsIn, type TeamEvent, type TeamView } from './team/team-state.js';
export type { Features } from './selection/payoff-model/inputs.js';
export type { Knowledge } from './selection/knowledge.js';
export { learnPayoffs } from './selection/payoff-model/learn-payoffs.js';
export type { LearnPayoffsOptions, Practice } from './selection/payoff-model/learn-payoffs.js';
export type { PayoffModel } from './selection/payoff-model/payoff-model.js';
export { loadPayoffModel, savePayoffModel } from './selection/payoff-model/saved-model.js';
export { loadScouting, saveScouting } from './scouting/saved.js';
export { rollouts, type RolloutOptions } from './selection/rollouts.js';
export { scouting, type Scouting, type ScoutingOptions } from './scouting/scouting.js';
export { select } from './selection/selection.js';
export type { Decision } from './selection/decision.js';
export type { SelectOptions } from './selection/selection.js';
export type { Chances, Rival, Situation } from './selection/situation.js';
export { libraryOf, type LibraryOfOptions } from './team/library-of.js';
export type { Playbook } from './playbook.js';
export { loadPlaybook, savePlaybook } from './saved-playbook.js';
export type { Strategies, Strategy, WrittenStrategy } from './strategies.js';
export type { TeamBelief, TeamDecision } from './team/streams.js';
export { team, type Team } from './team/team.js';
export { type TeamOptions } from './team/team.js';
export { loadPayoffs, savePayoffs, type PayoffRecord } from './selection/saved-payoffs.js';
export type { AnyMatcher, Matcher, MatcherState } from './inference/matcher.js';
export type { Belief } from './inference/belief.js';
export { discover } from './inference/estimation/discover.js';
export type { Evidence } from './inference/belief.js';
export {
  bayesFilter,
  type FilterOptions,
  type FilterState,
} from './inference/matchers/bayes-filter.js';
export { graphMatcher, type GraphOptions } from './inference/matchers/graph-matcher.js';
export { aimedAt, type AimOptions } from './inference/library/aimed-at.js';
export { learnLibrary } from './inference/estimation/learn-library.js';
export { type LabelledRow } from './inference/sighting.js';
export { crossValidate } from './inference/learned/cross-validate.js';
export type { Validation, ValidationOptions } from './inference/learned/cross-validate.js';
export { groupMatches, type MatchGroup } from './inference/learned/group-matches.js';
export { learnMatcher } from './inference/learned/learn-matcher.js';
export { library, type Library, type Likelihood } from './inference/library/library.js';
export { inferStrategy, inferTeams, noticeSwitches } from './inference/operators.js';
export type { InferOptions, NoticedSwitch } from './inference/operators.js';
export { loadBeliefs, saveBeliefs } from './inference/saved/saved-beliefs.js';
export { loadLibrary, saveLibrary } from './inference/saved/saved-library.js';
export { loadMatcher, saveMatcher } from './inference/saved/saved-matcher.js';
export {
  framesOf,
  type Frame,
  type Seen,
  type Sighting,
  type TrackRow,
  type Whose,
} from './inference/sighting.js';
export { parseTracks, type ParseTracksOptions } from './tracks/tracks.js';
