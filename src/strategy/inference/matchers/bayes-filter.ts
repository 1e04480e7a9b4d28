import { whole } from '../../../base/errors.js';
import { indexOfMax } from '../../../base/lists.js';
import { pow } from '../../../base/math.js';
import { checkOptions } from '../../../base/options.js';
import type { Segment } from '../change-points/segment.js';
import { updaters } from '../change-points/updaters.js';
import { inTimeOrder } from '../late-sightings.js';
import { library as checked, type Library } from '../library/library.js';
import { priorsOf } from '../library/lineups.js';
import type { Matcher, MatcherState } from '../matcher.js';
import { MoveTracker } from '../moves/tracker.js';
import { frameOf, type Seen, type Sighting } from '../sighting.js';
import { Likelihoods } from './likelihoods.js';
import { tableReaders } from './table-state.js';

/** How much `bayesFilter()` remembers. */
export interface FilterOptions {
  /** How many guesses at the time of the last switch to keep. Default 8, or 3 for huge libraries. */
  segments?: number;
  /** How many of each agent's moves to keep, for telling and learning a new policy. Default 200. */
  window?: number;
}

/** The state of `bayesFilter()`. It is plain data, which `saveBeliefs` can store. */
export interface FilterState<S extends Sighting = Sighting> extends MatcherState<S> {
  /** The guesses at the time of the last switch, each with its evidence. */
  readonly segments: readonly Segment[];
}

/**
 * The Bayesian filter: a belief about a team's strategy, with unknown roles summed out, and switches
 * found by online change-point detection.
 *
 * @example
 * const filter = bayesFilter(playbook);
 * const state = filter.step(filter.initial, { tick: 1, sightings: [{ agent: 7, state: 'mid' }] });
 * filter.belief(state).best;
 */
export function bayesFilter<S extends Sighting = Sighting>(
  library: Library<S>,
  options: FilterOptions = {},
): Matcher<S, FilterState<S>> {
  const { segments: limit, window = 200 } = checkOptions(options, 'bayesFilter()', {
    segments: (value, what) => whole(value, what, 1, 10_000),
    window: (value, what) => whole(value, what, 1, 100_000),
  });
  const { switchProbability = 0.01 } = checked(library);
  const tracker = new MoveTracker(library, window);
  const likelihoods = new Likelihoods(library, tracker);
  const updaterFor = updaters(library, tracker, limit);
  const columns = likelihoods.values.length;
  let evidence = new Float64Array(0);

  function step(state: FilterState<S>, seen: Seen<S>): FilterState<S> {
    const frame = inTimeOrder(frameOf(seen));
    const tick = Math.max(frame.tick, state.tick ?? frame.tick);
    const replaced: number[] = [];
    const known = Math.max(state.trails.length, tracker.isLarge(0) ? 0 : tracker.size);
    const most = (known + frame.sightings.length) * columns;
    if (evidence.length < most) evidence = new Float64Array(2 * most);
    evidence.fill(1, 0, most);
    const { trails, newStates } = tracker.follow(state, frame, {
      replaced: (slot) => replaced.push(slot),
      saw(slot, sighting, at, gap, before) {
        if (!likelihoods.weigh(sighting, at, gap, before)) return;
        const { values } = likelihoods;
        const best = values[indexOfMax(values)];
        if (best > 0)
          for (let p = 0; p < columns; p++) evidence[slot * columns + p] *= values[p] / best;
      },
    });
    const bayes = updaterFor(trails.length);
    const segments = bayes.carry(state.segments, replaced);
    // A team that has just turned out to be large is weighed afresh.
    const afresh = state.tick === null || segments.length < state.segments.length;
    const switched = afresh ? 1 : 1 - pow(1 - switchProbability, tick - state.tick);
    const now = { tick, switched, agents: trails.length };
    // What no standing hypothesis explains is a switch; what none at all explains is passed over.
    const posterior =
      bayes.update(segments, now, evidence) ??
      bayes.update([], { ...now, switched: 1 }, evidence) ??
      bayes.update(segments, now, evidence.fill(1)) ??
      bayes.update([], { ...now, switched: 1 }, evidence);
    return { tick, trails, newStates, ...(posterior as NonNullable<typeof posterior>) };
  }

  const nothing = { trails: [], newStates: [], segments: [], shares: [] };
  const initial = { tick: null, since: 0, strategies: priorsOf(library), ...nothing };
  return { name: 'filter', library, initial, step, ...tableReaders(library, tracker.chains) };
}
