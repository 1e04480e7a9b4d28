// Random libraries, and teams that follow them. `random` is one of Pincer's streams.

const names = (prefix, count) => Array.from({ length: count }, (_, i) => `${prefix}${i}`);

/** A policy on a ring of places: it stays, or goes one or two places either way, by its own odds. */
export function randomTable(random, states) {
  const rows = names('s', states).map((from, i) => {
    const row = {};
    const odds = [-2, -1, 0, 1, 2].map(() => random.exponential());
    const total = odds.reduce((sum, odd) => sum + odd);
    odds.forEach((odd, k) => {
      const to = `s${(i + k - 2 + 2 * states) % states}`;
      row[to] = Math.min(1, (row[to] ?? 0) + odd / total);
    });
    return [from, row];
  });
  return Object.fromEntries(rows);
}

/** No two strategies have the same roles. With `distinct`, no strategy uses a policy twice. */
export function randomLibrary(random, { states = 12, policies, strategies, agents, distinct }) {
  const known = names('p', policies);
  const lineups = new Map();
  while (lineups.size < strategies) {
    const roles = distinct
      ? random.shuffled(known).slice(0, agents)
      : Array.from({ length: agents }, () => random.pick(known));
    lineups.set(roles.sort().join(), roles);
  }
  return {
    policies: Object.fromEntries(known.map((name) => [name, randomTable(random, states)])),
    strategies: Object.fromEntries([...lineups.values()].map((roles, i) => [`t${i}`, roles])),
  };
}

/**
 * The frames of one match, each with the true `strategy`. `plan(tick)` names a strategy to take up,
 * with its roles dealt afresh. An agent is seen with chance `seen`, and wrongly with chance `noise`.
 */
export function play(random, library, { ticks, plan, seen = 1, noise = 0 }) {
  const states = Object.keys(Object.values(library.policies)[0]);
  const places = [];
  let strategy, roles;
  return Array.from({ length: ticks }, (_, tick) => {
    const next = plan(tick);
    if (next) [strategy, roles] = [next, random.shuffled(library.strategies[next])];
    const sightings = roles.flatMap((policy, agent) => {
      const row = library.policies[policy][places[agent]];
      places[agent] = row
        ? Object.keys(row)[random.weighted(Object.values(row))]
        : random.pick(states);
      const state = random.chance(noise) ? random.pick(states) : places[agent];
      return random.chance(seen) ? [{ agent, state, policy }] : [];
    });
    return { tick, sightings, strategy };
  });
}

/** A plan that holds one strategy throughout. */
export const holding = (strategy) => (tick) => (tick === 0 ? strategy : undefined);

/** A plan that draws a strategy at the start, and again with `chance` in each tick. */
export const drifting = (random, library, chance) => (tick) =>
  tick === 0 || random.chance(chance) ? random.pick(Object.keys(library.strategies)) : undefined;

/** The labelled rows of some frames. */
export const rowsOf = (frames, match) =>
  frames.flatMap(({ tick, sightings, strategy }) =>
    sightings.map((sighting) => ({ ...sighting, tick, strategy, match })),
  );

/** A matcher's belief after each frame. */
export function beliefsOf(matcher, frames) {
  let state = matcher.initial;
  return frames.map((frame) => matcher.belief((state = matcher.step(state, frame))));
}

export const stateAfter = (matcher, frames) =>
  frames.reduce((state, frame) => matcher.step(state, frame), matcher.initial);
