import type { OperatorFunction } from 'rxjs';
import type { World } from '../../../world/agent.js';
import type { Evaluation, Results } from '../../evaluation/evaluation.js';
import type { Decision } from '../../selection/decision.js';
import type { Rival, Situation } from '../../selection/situation.js';
import type { Watch } from './watch.js';

/** The engines of a team. Each is an operator, so a user's own takes the place of a built-in one. */
export interface EngineOptions {
  /** For each team to watch, by name: from sightings to a belief. */
  // eslint-disable-next-line @typescript-eslint/no-explicit-any -- Each library reads fields of its own.
  inference?: Readonly<Record<string, OperatorFunction<Watch<any>, Rival>>>;
  /** From the members' rewards to scores and advice. With no selection, advice is always taken. */
  evaluation?: OperatorFunction<Results, Evaluation>;
  /** From beliefs, advice and scores to the final decision. */
  selection?: OperatorFunction<Situation, Decision>;
  /**
   * The running scores that the team can see, by team, for selection to learn from. Its own is
   * otherwise the sum of its members' rewards.
   */
  scoreboard?: (world: World) => Readonly<Record<string, number | undefined>>;
}
