/** What is believed of one team. */
export interface Belief {
  /** The latest tick that was seen. */
  readonly tick: number;
  /** The probability of each strategy, and of `unknown`. They add up to 1. */
  readonly belief: Readonly<Record<string, number>>;
  /** For each agent, the probability of each policy, given that it follows one of them. */
  readonly policies: Readonly<Record<string, Readonly<Record<string, number>>>>;
  /** For each agent, the probability that it follows none of the library's policies. */
  readonly novelty: Readonly<Record<string, number>>;
  /** The likeliest entry of `belief`, which may be `unknown`. */
  readonly best: string;
  /** Its probability. */
  readonly confidence: number;
  /** The most probability that any known strategy can get, if that is below 1, as after learning from few matches. */
  readonly ceiling?: number;
  /** The tick at which the team most likely took it up. */
  readonly since: number;
  /** What moved it most, if that was asked for. */
  readonly evidence?: readonly Evidence[];
}

/** The name, in a belief, of any strategy that the library lacks. */
export const UNKNOWN = 'unknown';

/** The confidence at which a belief's `best` is announced by default: 0.9 of the most that it can get. */
export const sureAt = ({ best, ceiling = 1 }: Belief): number =>
  0.9 * (best === UNKNOWN ? 1 : ceiling);

/** Something that was seen, and how far it moved the odds between the two likeliest strategies. */
export interface Evidence {
  /** In words. */
  readonly about: string;
  /** The strategy that it made likelier. */
  readonly favours: string;
  /** The strategy that it made less likely. */
  readonly over: string;
  /** Roughly, the natural logarithm of the factor by which it changed those odds. */
  readonly weight: number;
}
