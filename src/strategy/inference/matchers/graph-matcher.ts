import { fail, inRange, positive } from '../../../base/errors.js';
import { groups } from '../../../base/groups.js';
import { indexOfMax } from '../../../base/lists.js';
import { exp } from '../../../base/math.js';
import { checkOptions } from '../../../base/options.js';
import { updaters } from '../change-points/updaters.js';
import { inTimeOrder } from '../late-sightings.js';
import { library as checked, type Library } from '../library/library.js';
import { priorsOf } from '../library/lineups.js';
import type { Matcher, MatcherState } from '../matcher.js';
import type { MarkovChains } from '../moves/markov-chains.js';
import { count, type MoveCounts } from '../moves/move-counts.js';
import { MAX_STATES, partsOf } from '../moves/move.js';
import { MoveTracker } from '../moves/tracker.js';
import { frameOf, type Seen, type Sighting } from '../sighting.js';
import { tableReaders } from './table-state.js';

/** How `graphMatcher()` forgets moves, and turns distances into beliefs. */
export interface GraphOptions {
  /** The number of an agent's moves after which an edge has half its weight. Default 20. */
  halfLife?: number;
  /** How steeply belief falls with distance. Default 2. */
  sharpness?: number;
  /** The distance per move, beyond what chance explains, at which a policy is new. Default 0.05. */
  slack?: number;
}

/**
 * Approximate graph matching. Each agent's moves grow a weighted graph, in which old edges fade.
 * Its distance from a policy's graph is the squared difference of their edges' shares, summed over
 * nodes in proportion to their visits. Strategies are scored by matching agents to roles.
 */
export function graphMatcher<S extends Sighting = Sighting>(
  library: Library<S>,
  options: GraphOptions = {},
): Matcher<S> {
  const {
    halfLife = 20,
    sharpness = 2,
    slack = 0.05,
  } = checkOptions(options, 'graphMatcher()', {
    halfLife: (value, what) => inRange(value, what, 1, 10_000),
    sharpness: positive,
    slack: (value, what) => inRange(value, what, 0, 2),
  });
  for (const [name, policy] of Object.entries(checked(library).policies))
    if (typeof policy === 'function')
      fail(
        `Policy "${name}" is a function, and so has no graph. Use the filter, or learn a table.`,
      );
  const fade = exp(-Math.LN2 / halfLife);
  const tracker = new MoveTracker(library, Math.ceil(6 * halfLife));
  const updaterFor = updaters(library, tracker, 1);
  const columns = Object.keys(library.policies).length + 1;
  let closeness = new Float64Array(tracker.isLarge(0) ? 0 : tracker.size * columns);

  function step(state: MatcherState<S>, seen: Seen<S>): MatcherState<S> {
    const frame = inTimeOrder(frameOf(seen));
    const tick = Math.max(frame.tick, state.tick ?? frame.tick);
    const { trails, newStates } = tracker.follow(state, frame);
    if (closeness.length < trails.length * columns)
      closeness = new Float64Array(trails.length * columns);
    closeness.fill(1);
    for (const [i, { moves }] of trails.entries()) {
      const far = distances(graphOf(moves, fade), tracker.chains, columns - 1, slack);
      const least = Math.min(...far);
      for (let p = 0; p < columns; p++)
        closeness[i * columns + p] = exp(sharpness * (least - far[p]));
    }
    const match = updaterFor(trails.length).update(
      [],
      { tick, switched: 1, agents: trails.length },
      closeness,
    );
    const { strategies } = match ?? state;
    const held = state.tick !== null && indexOfMax(strategies) === indexOfMax(state.strategies);
    const shares =
      match?.shares ?? Array.from({ length: trails.length * columns }, () => 1 / columns);
    return { tick, trails, newStates, strategies, shares, since: held ? state.since : tick };
  }

  const nothing = { trails: [], newStates: [], shares: [] };
  const initial = { tick: null, since: 0, strategies: priorsOf(library), ...nothing };
  return { name: 'graph', library, initial, step, ...tableReaders(library, tracker.chains) };
}

/** An agent's moves as weighted edges, each older one lighter by the factor `fade`. */
function graphOf(moves: readonly number[], fade: number): MoveCounts {
  const edges: MoveCounts = new Map();
  for (let i = moves.length - 1, weight = 1; i >= 0; i--, weight *= fade)
    count(edges, moves[i], weight);
  return edges;
}

/** The distance from each policy's graph, and last the distance at which none of them matches. */
function distances(
  graph: MoveCounts,
  chains: MarkovChains,
  policies: number,
  slack: number,
): number[] {
  const far = new Array<number>(policies + 1).fill(0);
  const states = chains.states.length;
  for (const edges of groups(graph, ([move]) => Math.floor(move / MAX_STATES))) {
    const { from, gap } = partsOf(edges[0][0]);
    if (from >= states) continue;
    // A move across a gap is compared with the policy's walks of that length.
    const walks = chains.after(from, gap);
    const visits = edges.reduce((sum, [, weight]) => sum + weight, 0);
    const own = edges.reduce((sum, [, weight]) => sum + (weight * weight) / visits, 0);
    let scatter = 0;
    for (let p = 0; p < policies; p++) {
      let [square, overlap] = [0, 0];
      for (let c = p; c < walks.length; c += policies) square += walks[c] * walks[c];
      for (const [move, weight] of edges)
        overlap += weight * (walks[(move % MAX_STATES) * policies + p] ?? 0);
      far[p] += own - 2 * overlap + visits * square;
      scatter += (1 - square) / policies;
    }
    far[policies] += Math.min(1, visits) * scatter + slack * visits;
  }
  return far;
}
