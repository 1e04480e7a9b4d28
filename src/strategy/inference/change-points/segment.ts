/** Bayesian online change-point detection (Adams and MacKay, 2007), with a bounded number of guesses at the last switch. */

/**
 * One guess at when the team last switched. The probability of "strategy s, since then" is
 * `weights[s]` times the fit of s to `evidence`.
 */
export interface Segment {
  readonly since: number;
  readonly weights: readonly number[];
  /** Each agent's likelihood since then under each policy, scaled so that its best is 1. */
  readonly evidence: readonly number[];
  /** In a large team, the logarithm of each fit. `weights` are then the probabilities themselves. */
  readonly logFits?: readonly number[];
}

/** The segments after an update, and what they say together. The last three are as in `MatcherState`. */
export interface SegmentPosterior {
  readonly segments: readonly Segment[];
  readonly since: number;
  readonly strategies: readonly number[];
  readonly shares: readonly number[];
}

/** When an update happens. */
export interface UpdateTime {
  readonly tick: number;
  /** The chance of a switch just before it. */
  readonly switched: number;
  /** How many agents are being followed. */
  readonly agents: number;
}

/** Bayes' rule for a team of one size. */
export interface Updater {
  /**
   * The posterior after `likelihoods`, which has a row for each agent and a column for each policy.
   * It is `undefined` if they rule out everything.
   */
  update(
    before: readonly Segment[],
    now: UpdateTime,
    likelihoods: Float64Array,
  ): SegmentPosterior | undefined;
  /** Earlier segments in this updater's form, with nothing known of the agents in `replaced`. */
  carry(segments: readonly Segment[], replaced: readonly number[]): readonly Segment[];
}

/** In an unknown strategy, the chance that an agent's policy is new too. */
export const NEW_POLICY = 0.3;
