/** What a matcher is. The built-in ones are in `matchers/` and `learned/`. */
import type { Belief, Evidence } from './belief.js';
import type { Library } from './library/library.js';
import type { Trails } from './moves/tracker.js';
import type { Frame, Seen, Sighting } from './sighting.js';

/**
 * A way to turn sightings into beliefs, as pure functions of plain data. Write your own, and
 * `inferStrategy`, `inferTeams` and `saveBeliefs` take it as they take a built-in one.
 */
export interface Matcher<
  S extends Sighting = Sighting,
  State = MatcherState<S>,
  Known = Library<S>,
> {
  /** Saved beliefs bear it. Pincer's own are `filter`, `graph` and `learned`. */
  readonly name: string;
  /** What it knows, as plain data. Saved beliefs open only with the same. */
  readonly library: Known;
  /** The state before anything is seen. */
  readonly initial: State;
  /** Whether it takes only whole ticks, as tables of moves do. Default false. */
  readonly wholeTicks?: boolean;
  /** The state after a frame. The state that was passed in is unchanged. */
  step(state: State, seen: Seen<S>): State;
  /** What a state says of the team. */
  belief(state: State): Belief;
  /** What moved the odds between the two likeliest strategies most, the weightiest first. */
  evidence(state: State): Evidence[];
  /**
   * Whether it can go on from a state, such as one that a game saved before a patch. If not,
   * `inferStrategy` starts afresh. By default it can.
   */
  accepts?(state: unknown): boolean;
  /** The tick at which each agent was last seen, by which `inferStrategy` tells a late sighting. */
  lastSeen?(state: State): ReadonlyMap<string, number>;
}

/** A matcher that was learned or loaded. Its library and its state are plain data of its own. */
export type AnyMatcher = Matcher<Sighting | (Sighting & Record<string, unknown>), object, object>;

/** What the state of a matcher of tables has. It is plain data. */
export interface MatcherState<S extends Sighting = Sighting> extends Trails<S> {
  /** The latest tick, or null before the first frame. */
  readonly tick: number | null;
  /** The tick at which the team most likely took up its strategy. */
  readonly since: number;
  /** The probability of each strategy, and last of `unknown`. */
  readonly strategies: readonly number[];
  /** For each agent in turn, the probability of each policy, and last of a new one. */
  readonly shares: readonly number[];
}

/** A matcher's state at each of `ticks`, which rise, whether or not anything was seen then. */
export function* statesAt<State>(
  initial: State,
  step: (state: State, frame: Frame) => State,
  frames: readonly Frame[],
  ticks: readonly number[],
): Generator<State> {
  let [state, next] = [initial, 0];
  for (const tick of ticks) {
    while (frames[next]?.tick <= tick) state = step(state, frames[next++]);
    yield frames[next - 1]?.tick === tick ? state : step(state, { tick, sightings: [] });
  }
}
