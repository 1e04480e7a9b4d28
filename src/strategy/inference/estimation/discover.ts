import { fail } from '../../../base/errors.js';
import { groups } from '../../../base/groups.js';
import { indexOfMax } from '../../../base/lists.js';
import type { WrittenStrategy } from '../../strategies.js';
import { library as checked, type Library } from '../library/library.js';
import { lineupsOf } from '../library/lineups.js';
import type { Matcher, MatcherState } from '../matcher.js';
import { grouped } from '../moves/move-counts.js';
import { movesSince, MoveTracker } from '../moves/tracker.js';
import type { Sighting } from '../sighting.js';
import { stepsOf, tableOf, type Edges } from './estimate-table.js';

/**
 * The matcher's library, with the team that it is watching added as the strategy `name`. An agent
 * that follows a known policy keeps it. The others get new tables, `name-1` and so on, learned from
 * their moves since the last switch; agents that move alike share one.
 *
 * @example if (filter.belief(state).best === 'unknown') playbook = discover(filter, state, 'blitz');
 */
export function discover<S extends Sighting, State extends MatcherState<S>>(
  { library }: Matcher<S, State>,
  { trails, shares, newStates, since }: State,
  name: string,
): Library<S> {
  if ((library.version as number) === 2)
    fail('Only tables can discover a strategy. Label the match, and learn again with it.');
  if (Object.hasOwn(library.strategies, name))
    fail(`The library already has a strategy "${name}". Choose another name.`);
  if (trails.length === 0) fail('No agent has been seen yet, so there is nothing to discover.');
  const policies = { ...library.policies };
  const known = Object.keys(policies);
  const columns = known.length + 1;
  const likeliest = trails.map((_, i) => indexOfMax(shares.slice(i * columns, (i + 1) * columns)));
  const tracker = new MoveTracker(library, 0);
  const { chains, discrete } = tracker;
  const strangers = trails.filter((_, i) => likeliest[i] === known.length);
  if (strangers.length > 0 && !discrete)
    fail(
      `Agent ${strangers[0].agent} follows a new policy, which can be learned only as a table. ` +
        'Map sightings to states with "stateOf", and give the policies as tables.',
    );
  const states = [...chains.states, ...newStates];
  const others = known.map((_, p): Edges => states.map((_, from) => chains.row(p, from)));
  const { groups: tallies, groupOf } = grouped(strangers.map((trail) => movesSince(trail, since)));
  let serial = 0;
  const added = tallies.map((tally) => {
    while (Object.hasOwn(policies, `${name}-${++serial}`));
    policies[`${name}-${serial}`] = tableOf(stepsOf(tally, states.length), others, states);
    return `${name}-${serial}`;
  });
  let stranger = 0;
  const roles = likeliest.map((policy) => known[policy] ?? added[groupOf[stranger++]]);
  const withStrategy = (strategy: WrittenStrategy): Library<S> =>
    checked({ ...library, policies, strategies: { ...library.strategies, [name]: strategy } });
  if (tracker.isLarge(roles.length)) {
    const heads = groups(roles, (policy) => policy);
    return withStrategy({
      shares: Object.fromEntries(heads.map((all) => [all[0], all.length / roles.length])),
    });
  }
  // Strategies seldom differ in size, so members who were never seen get the commonest policy.
  const lineups = lineupsOf(library);
  const uses = known.map((_, p) => lineups.flat().filter((role) => role === p).length);
  while (lineups.every(({ length }) => length > roles.length)) roles.push(known[indexOfMax(uses)]);
  return withStrategy(roles);
}
