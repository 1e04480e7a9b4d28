import type { Evidence } from './evidence.js';
import { UNKNOWN, type Library } from './library.js';
import type { Seen, Sighting } from './sighting.js';
import type { Trails } from './tracker.js';

/** What is believed of one team. */
export interface Belief {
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
  /** The tick at which the team most likely took it up. */
  readonly since: number;
  /** What moved it most, if that was asked for. */
  readonly evidence?: readonly Evidence[];
}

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

/** The function that puts a library's names to a state's numbers. */
export function beliefReader(library: Library<never>): (state: MatcherState) => Belief {
  const names = [...Object.keys(library.strategies), UNKNOWN];
  const policyNames = Object.keys(library.policies);
  const count = policyNames.length;
  const blank = (keys: string[]): Record<string, number> =>
    Object.fromEntries(keys.map((key) => [key, 0.5]));
  const [blankBelief, blankPolicies] = [blank(names), blank(policyNames)];
  return ({ tick, since, strategies, shares, trails }) => {
    const belief = { ...blankBelief };
    for (let s = 0; s < names.length; s++) belief[names[s]] = strategies[s];
    const policies: Record<string, Record<string, number>> = {};
    const novelty: Record<string, number> = {};
    for (let i = 0; i < trails.length; i++) {
      const row = i * (count + 1);
      let known = 0;
      for (let p = 0; p < count; p++) known += shares[row + p];
      const chances = { ...blankPolicies };
      for (let p = 0; p < count; p++)
        chances[policyNames[p]] = known > 0 ? shares[row + p] / known : 1 / count;
      policies[trails[i].agent] = chances;
      novelty[trails[i].agent] = shares[row + count] / (known + shares[row + count]) || 0;
    }
    const best = indexOfMax(strategies);
    const confidence = strategies[best];
    return { tick: tick ?? 0, belief, policies, novelty, best: names[best], confidence, since };
  };
}

export function indexOfMax(values: ArrayLike<number>): number {
  let best = 0;
  for (let i = 1; i < values.length; i++) if (values[i] > values[best]) best = i;
  return best;
}
