const permutations = (items) =>
  items.length === 0
    ? [[]]
    : items.flatMap((item, i) =>
        permutations(items.toSpliced(i, 1)).map((rest) => [item, ...rest]),
      );

/** The sum over every path of `gap` steps. */
const walk = (table, from, to, gap) =>
  gap === 0
    ? +(from === to)
    : Object.entries(table[from]).reduce(
        (sum, [next, p]) => sum + p * walk(table, next, to, gap - 1),
        0,
      );

/** The last belief, from a list of every strategy with every order of its roles. Agents are 0, 1, … */
export function bruteForce({ policies, strategies, switchProbability, noise = 0 }, frames) {
  const worlds = Object.entries(strategies).flatMap(([strategy, roles]) =>
    permutations(roles).map((deal, _, all) => {
      const prior = 1 / all.length / Object.keys(strategies).length;
      return { strategy, deal, prior, chance: prior };
    }),
  );
  const total = (test) => worlds.filter(test).reduce((sum, { chance }) => sum + chance, 0);
  const last = new Map();
  const sound = (1 - noise) ** 2;
  for (const { tick, sightings } of frames) {
    for (const world of worlds) world.chance += switchProbability * (world.prior - world.chance);
    for (const { agent, state } of sightings) {
      const before = last.get(agent);
      last.set(agent, { tick, state });
      for (const world of before ? worlds : []) {
        const table = policies[world.deal[agent]];
        const move = walk(table, before.state, state, tick - before.tick);
        world.chance *= sound * move + (1 - sound) / Object.keys(table).length;
      }
    }
    const all = total(() => true);
    for (const world of worlds) world.chance /= all;
  }
  return {
    strategy: (name) => total(({ strategy }) => strategy === name),
    policy: (agent, name) => total(({ deal }) => deal[agent] === name),
  };
}
