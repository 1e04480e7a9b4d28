/** What a team knows when it chooses. */
import { fail } from '../../base/errors.js';
import type { Advice, Score } from '../evaluation/evaluation.js';
import type { Sighting } from '../inference/sighting.js';
import type { Strategy } from '../strategies.js';

/** A number, most often a probability, for each name. */
export type Chances = Readonly<Record<string, number>>;

/** What a team believes of another. */
export interface Rival {
  /** The probability of each strategy, and of `unknown`. */
  readonly belief: Chances;
  /** For each of its agents, the probability of each policy. */
  readonly policies?: Readonly<Record<string, Chances>>;
  /** The latest sighting of each of its agents, with its tick. */
  readonly seen?: Readonly<Record<string, Sighting>>;
}

/** All that a team knows when it chooses. A team fills in every field. */
export interface Situation {
  /** In seconds. */
  readonly time: number;
  readonly strategy: string;
  readonly rivals?: Readonly<Record<string, Rival>>;
  /** The strategies to choose from. By default, the rows of the payoff table. */
  readonly strategies?: readonly string[];
  /** What each of them is made of. */
  readonly playbook?: Readonly<Record<string, Strategy>>;
  /** The members and their policies, by role, and every policy that they could follow. */
  readonly members?: readonly (number | string)[];
  readonly policies?: readonly string[];
  readonly repertoire?: readonly string[];
  /** From evaluation. */
  readonly scores?: Readonly<Record<string, Score>>;
  readonly advice?: Advice | null;
  /** The team's running score, and those that it sees of others. */
  readonly score?: number;
  readonly scoreboard?: Readonly<Record<string, number | undefined>>;
}

/** The team's strategies in full. Throws if the situation lacks them. */
export const playbookOf = ({ playbook }: Situation): NonNullable<Situation['playbook']> =>
  playbook ??
  fail(
    'A payoff model, like "heed", needs a situation to have a "playbook", such as { rush: { policies } }.',
  );
