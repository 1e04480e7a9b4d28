import type { Playbook } from '../../../strategy/playbook.js';
import type { StudyOptions } from '../shared/runs.js';

/** Which team a search is for, what it scores by, and how much work it does. */
export interface SearchOptions<P = Record<string, unknown>> extends Omit<
  StudyOptions<P>,
  'ranges'
> {
  /** The team to find strategies for. */
  team: string;
  /** The metric that says how well it did: the model's own, or derived, such as `max(kills)`. */
  score: string;
  /** Whether the team wants a low score. Its rival always wants the opposite. */
  minimise?: boolean;
  /**
   * The team that searches against it. The default is the model's other team, if it has just one.
   * With `false`, the rest of the model plays as it is written, and the search is for a best reply.
   */
  rival?: string | false;
  /** The states whose weights may change. The default, for each team, is those that its strategies weigh. */
  weights?: readonly string[];
  /** The most times that each team looks for a best reply. The default is 10. */
  rounds?: number;
  /** How many new strategies are tried for each reply. The default is 80. */
  candidates?: number;
  /** Runs for each cell of the table, of which all other numbers of runs are multiples. The default is 32. */
  runs?: number;
  /** A gain that is not worth another round. The default is 2% of the range of the payoffs. */
  tolerance?: number;
}

/** A mean, with the ends of its 95% confidence interval. */
export interface Measured {
  readonly mean: number;
  readonly low: number;
  readonly high: number;
}

/** One round of best replies. */
export interface SearchRound {
  readonly round: number;
  /** The score at the equilibrium of the table, as the round began. */
  readonly value: number;
  /** For each team, the name of the best reply that it found, and what the table says that gains. */
  readonly replies: Readonly<Record<string, { readonly strategy: string; readonly gain: number }>>;
}

/** The strategies that a search found, and how good they are. */
export interface SearchResult {
  /** The team's written and found strategies, with the mixed strategy as `start`. */
  readonly playbook: Playbook;
  /** The same for the rival, if one searched. */
  readonly rivalPlaybook?: Playbook;
  /** The mean score, by the team's strategy and then the rival's. */
  readonly payoffs: Readonly<Record<string, Readonly<Record<string, number>>>>;
  /** The score when both play their mixed strategies, on seeds that the search did not use. */
  readonly value: Measured;
  /**
   * What a team gains by changing to the best reply that a further search finds, as the mean over the
   * teams, on fresh seeds too. A reply that was not found may gain more.
   */
  readonly exploitability: Measured;
  /** What each round found. */
  readonly rounds: readonly SearchRound[];
  /** Whether it stopped because little was to be gained, and the exploitability bears that out. */
  readonly converged: boolean;
  /** How many runs it made. */
  readonly runs: number;
  /** The seed that repeats the search. */
  readonly seed: string;
}
