export type { Average } from './evaluation/average.js';
export type { Watch } from './team/engines.js';
export { movementDiagram, type Move, type MovementDiagram, type Moves } from './team/diagram.js';
export { evaluate } from './evaluation/evaluation.js';
export type {
  Advice,
  EvaluateOptions,
  Evaluation,
  Results,
  Score,
} from './evaluation/evaluation.js';
export * from './inference/index.js';
export { oracle } from './team/oracle.js';
export { follow, ordersOf, report, reward, type Orders, type Report } from './team/orders.js';
export type { LearnedPayoffs, PayoffEstimate, PayoffTable } from './selection/payoffs.js';
export { teamsIn, type TeamEvent, type TeamView } from './team/team-state.js';
export type { Features } from './selection/inputs.js';
export type { Knowledge } from './selection/knowledge.js';
export { learnPayoffs } from './selection/learn-payoffs.js';
export type { LearnPayoffsOptions, Practice } from './selection/learn-payoffs.js';
export type { PayoffModel } from './selection/payoff-model.js';
export { loadPayoffModel, savePayoffModel } from './selection/saved.js';
export { loadScouting, saveScouting } from './scouting/saved.js';
export { rollouts, type RolloutOptions } from './selection/rollouts.js';
export { scouting, type Scouting, type ScoutingOptions } from './scouting/scouting.js';
export { select } from './selection/selection.js';
export type { Choice, Decision, SelectOptions } from './selection/selection.js';
export type { Chances, Rival, Situation } from './selection/situation.js';
export { libraryOf, type LibraryOfOptions } from './team/library-of.js';
export type { Playbook } from './team/playbook.js';
export { loadPlaybook, savePlaybook } from './team/saved-playbook.js';
export type { Shares, Strategies, Strategy, WrittenStrategy } from './team/strategies.js';
export type { TeamBelief, TeamDecision } from './team/streams.js';
export { team, Team, type TeamOptions } from './team/team.js';
