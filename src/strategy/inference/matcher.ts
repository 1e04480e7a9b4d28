/** What a matcher is. The built-in ones are in `matchers/` and `learned/`. */
import type { Belief, Evidence } from './belief.js';
import type { Library } from './library/library.js';
import type { Trails } from './moves/tracker.js';
import type { Frame, Seen, Sighting } from './sighting.js';

/** A way to turn sightings into beliefs, as pure functions of plain data. */
export interface Matcher<
  S extends Sighting = Sighting,
  State = MatcherState<S>,
  Known = Library<S>,
> {
  readonly name: 'filter' | 'graph' | 'learned';
  readonly library: Known;
  readonly initial: State;
  /** The state after a frame. The state that was passed in is unchanged. */
  step(state: State, seen: Seen<S>): State;
  belief(state: State): Belief;
  /** What moved the odds between the two likeliest strategies most, the weightiest first. */
  evidence(state: State): Evidence[];
}

/** A matcher that was learned or loaded. Its library and its state are plain data of its own. */
export type AnyMatcher = Matcher<Sighting | (Sighting & Record<string, unknown>), object, object>;

/** What every matcher's state has. It is plain data. */
export interface MatcherState<S extends Sighting = Sighting> extends Trails<S> {
  /** The latest tick, or null before the first frame. */
  readonly tick: number | null;
  readonly since: number;
  /** The probability of each strategy, and last of `unknown`. */
  readonly strategies: readonly number[];
  /** For each agent in turn, the probability of each policy, and last of a new one. */
  readonly shares: readonly number[];
}

/** The test of whether a state, such as one that a game saved before a patch, can be this matcher's. */
export function stateTest(matcher: Matcher<never, unknown, unknown>): (state: unknown) => boolean {
  type Marks = Partial<MatcherState & { library: string }> | null | undefined;
  const own = matcher.initial as Marks;
  if (matcher.name === 'learned') return (state) => (state as Marks)?.library === own?.library;
  // Nothing is known of the state of a user's own matcher.
  if (!own?.strategies || !own.shares || !matcher.library) return () => true;
  const columns = Object.keys((matcher.library as Library).policies).length + 1;
  return (state) => {
    const { strategies, shares, trails = [] } = (state as Marks) ?? {};
    return (
      strategies?.length === own.strategies?.length && shares?.length === trails.length * columns
    );
  };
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
