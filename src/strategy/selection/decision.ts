import type { LearnedPayoffs } from './payoffs.js';
import type { Chances } from './situation.js';

/** Keep on; take the other team's strategy; change one policy; or take the best reply. */
export type Choice = 'ignore' | 'adopt' | 'adapt' | 'counter';

/** What a selection engine gives, and its team carries out. */
export interface Decision {
  /** What sort of change it is. */
  readonly choice: Choice;
  /** Policies if the choice is `adapt`, and otherwise strategies. */
  readonly from: string;
  /** What takes the place of `from`. */
  readonly to: string;
  /** Why, in words. */
  readonly reason: string;
  /** The expected payoff of each strategy of which anything is known. */
  readonly expected?: Chances;
  /** The payoffs that the engine has learned in play. */
  readonly learned?: LearnedPayoffs;
}
