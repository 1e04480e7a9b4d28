import { fail, show } from '../../../base/errors.js';
import { groupBy, groups } from '../../../base/groups.js';
import { keyed } from '../../../base/options.js';
import { checkMapping, library, type Library } from '../library/library.js';
import { mapperOf } from '../library/state-mapping.js';
import { count, difference, grouped, pooled, type MoveCounts } from '../moves/move-counts.js';
import { isMove, MAX_STATES, moveOf } from '../moves/move.js';
import { agentOf, byTeam, checkTick, type LabelledRow, type Sighting } from '../sighting.js';
import { stepsOf, tableOf } from './estimate-table.js';

type RoleList = readonly string[];
/** All of a library that is not learned. */
export type LibrarySettings<S extends Sighting> = Omit<Library<S>, 'policies' | 'strategies'>;

/** One agent's time under one label. */
interface Stint {
  readonly agent: string;
  readonly first: number;
  last: number;
  policy: string | undefined;
  readonly tally: MoveCounts;
}

/** One team's time under one strategy. */
interface LabelledStretch {
  readonly strategy: string | undefined;
  readonly stints: Stint[];
}

/**
 * Learns a table for each policy, and the roles of each strategy, from labelled tracks in any order.
 * Without `policy` labels, the roles are found by matching agents across matches. Without
 * `strategy` labels, each line-up is a strategy. `settings` go into the library, mappings included.
 *
 * @example learnLibrary(rows, { cell: 10 })
 */
export function learnLibrary<S extends Sighting>(
  rows: Iterable<LabelledRow<S>>,
  settings: LibrarySettings<S> & Required<Pick<Library<S>, 'stateOf'>>,
): Library<Omit<S, keyof LabelledRow> & Sighting, RoleList>;
export function learnLibrary(
  rows: Iterable<LabelledRow>,
  settings?: LibrarySettings<Sighting>,
): Library<Sighting, RoleList>;
export function learnLibrary(
  rows: Iterable<LabelledRow>,
  settings: LibrarySettings<Sighting> = {},
): Library {
  keyed(settings, 'The settings of learnLibrary()');
  for (const key of ['policies', 'strategies'])
    if (key in settings) fail(`learnLibrary() learns the ${key}. Leave them out of its settings.`);
  checkMapping(settings);
  const states = new Map<string, number>();
  const episodes = byTeam(rows).flatMap((track) => episodesOf(track, mapperOf(settings), states));
  const stints = episodes.flatMap((episode) => episode.stints);
  if (stints.every(({ tally }) => tally.size === 0))
    fail('There is no move to learn from. Give at least two sightings of an agent.');
  findRoles(episodes.filter((episode) => episode.stints.some(({ policy }) => !policy)));
  const steps = [...groupBy(stints, ({ policy }) => policy)].flatMap(([name, all]) =>
    name ? [[name, stepsOf(pooled(all.map(({ tally }) => tally)), states.size)] as const] : [],
  );
  const [names, all] = [[...states.keys()], steps.map(([, edges]) => edges)];
  const policies = Object.fromEntries(steps.map(([name, own]) => [name, tableOf(own, all, names)]));
  const defaults = { version: 1, noise: 0.005, newStates: true } as const;
  const strategies = strategiesOf(episodes);
  // Each list is as long as the team that was seen to play it.
  const sizes = new Set(Object.values(strategies).map(({ length }) => length));
  const counting = sizes.size > 1 && { headCount: true };
  return library({ ...defaults, ...counting, ...settings, strategies, policies });
}

function episodesOf(
  track: readonly LabelledRow[],
  stateOf: ReturnType<typeof mapperOf<Sighting>>,
  states: Map<string, number>,
): LabelledStretch[] {
  const episodes: LabelledStretch[] = [];
  const latest = new Map<
    string,
    { row: Sighting; state: number; stint: Stint; episode: LabelledStretch }
  >();
  for (const [i, row] of track.entries()) {
    const previous = i > 0 ? track[i - 1] : undefined;
    const { tick, policy, strategy } = row;
    const agent = agentOf(row);
    checkTick(tick);
    if (!policy && !strategy)
      fail(`Agent ${agent} at tick ${tick} has no "policy" or "strategy" label. Give it either.`);
    if (tick === previous?.tick && strategy !== previous.strategy)
      fail(
        `At tick ${tick}, one team is labelled both ${show(previous.strategy)} and ${show(strategy)}. ` +
          'Tell teams and matches apart with "team" and "match".',
      );
    const before = latest.get(agent);
    if (before?.stint.last === tick) continue;
    if (!previous || previous.strategy !== strategy) episodes.push({ strategy, stints: [] });
    const episode = episodes[episodes.length - 1];
    const goesOn = before?.episode === episode && before.stint.policy === policy;
    const stint = goesOn
      ? before.stint
      : { agent, first: tick, last: tick, policy, tally: new Map() };
    if (!goesOn) episode.stints.push(stint);
    const state = numberOf(stateOf(row, before?.row), states);
    const gap = tick - stint.last;
    if (goesOn && isMove(before.state, state, gap))
      count(stint.tally, moveOf(before.state, state, gap));
    stint.last = tick;
    latest.set(agent, { row, state, stint, episode });
  }
  return episodes;
}

function numberOf(state: string | number | undefined, states: Map<string, number>): number {
  if (state === undefined) return -1;
  const name = String(state);
  if (!states.has(name)) states.set(name, states.size);
  if (states.size > MAX_STATES)
    fail(`The tracks have over ${MAX_STATES} states, the last ${show(name)}. Map to coarser ones.`);
  return states.get(name) as number;
}

/** The stints that overlap when the team is at its fullest. */
function fullest({ stints }: LabelledStretch): Stint[] {
  const changes = stints.flatMap(({ first, last }) => [
    [first, 1],
    [last + 0.5, -1],
  ]);
  let [present, most, peak] = [0, 0, 0];
  for (const [tick, change] of changes.sort(([a], [b]) => a - b))
    if ((present += change) > most) [most, peak] = [present, tick];
  return stints.filter(({ first, last }) => first <= peak && peak <= last);
}

/**
 * Labels stints with roles, as k-means would: it matches each team's agents to its strategy's
 * roles, pools their moves, and repeats. Roles that a G-test cannot tell apart share a policy.
 */
function findRoles(episodes: readonly LabelledStretch[]): void {
  const roles = [...groupBy(episodes, ({ strategy }) => strategy)].flatMap(([strategy, all]) => {
    const teams = all.map(fullest).sort((a, b) => b.length - a.length);
    let members = teams[0].map((stint) => [stint]);
    for (let round = 0; round < 4; round++) {
      const tallies = members.map((stints) => pooled(stints.map(({ tally }) => tally)));
      members = members.map(() => []);
      for (const team of teams) matchGreedily(team, tallies, members);
    }
    return members.map((stints) => ({ strategy, stints }));
  });
  const { groupOf } = grouped(roles.map(({ stints }) => pooled(stints.map(({ tally }) => tally))));
  // Strategies that would get one line-up keep roles of their own, or they could never be told apart.
  const lineups = groups(roles.keys(), (r) => roles[r].strategy);
  for (const alike of groups(lineups, (own) =>
    own
      .map((r) => groupOf[r])
      .sort()
      .join(),
  ))
    if (alike.length > 1) for (const r of alike.flat()) groupOf[r] = roles.length + r;
  const names = new Map<number, string>();
  for (const [r, { strategy, stints }] of roles.entries()) {
    if (!names.has(groupOf[r])) names.set(groupOf[r], `${strategy}-${names.size + 1}`);
    for (const stint of stints) stint.policy ||= names.get(groupOf[r]);
  }
}

/** Gives each role one of the stints, the closest pair first. */
function matchGreedily(
  team: readonly Stint[],
  roles: readonly MoveCounts[],
  members: Stint[][],
): void {
  const pairs = team.flatMap((stint) =>
    roles.map((tally, role) => ({ stint, role, cost: difference(stint.tally, tally) })),
  );
  const taken = new Set<Stint | number>();
  for (const { stint, role } of pairs.sort((a, b) => a.cost - b.cost))
    if (!taken.has(stint) && !taken.has(role)) {
      taken.add(stint).add(role);
      members[role].push(stint);
    }
}

/** Each strategy has the commonest of the fullest line-ups that it was seen with. */
function strategiesOf(episodes: readonly LabelledStretch[]): Record<string, RoleList> {
  const lineups = episodes.map((episode) => {
    const roles = fullest(episode)
      .flatMap(({ policy }) => policy ?? [])
      .sort();
    return { name: episode.strategy || roles.join('+'), roles };
  });
  const chosen = [...groupBy(lineups, ({ name }) => name)].map(([name, all]) => {
    const votes = groups(all, ({ roles }) => JSON.stringify(roles));
    votes.sort((a, b) => b[0].roles.length - a[0].roles.length || b.length - a.length);
    return [name, votes[0][0].roles] as const;
  });
  return Object.fromEntries(chosen);
}
