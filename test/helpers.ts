import { model, run } from 'pincer';

/** Calls `work` with a live world in the given space, and returns what it returns. */
export function inWorld(space, work) {
  let result;
  run(model('probe', { space, setup: (world) => void (result = work(world)), stages: [] }), {
    seed: 1,
  });
  return result;
}

/** A run of a model that is written in place. */
export const start = (definition, options = {}) =>
  run(model('test', definition), { seed: 1, ...options });

/** The hash after each of `ticks` steps. */
export const hashes = (running, ticks) => Array.from({ length: ticks }, () => running.step().hash);

export const ids = (agents) => agents.map(({ id }) => id).sort((a, b) => a - b);

/** The least distance between two of these agents. */
export function leastDistance(agents) {
  let least = Infinity;
  agents.forEach(({ position: a }, i) => {
    for (const { position: b } of agents.slice(0, i))
      least = Math.min(least, Math.hypot(a.x - b.x, a.y - b.y));
  });
  return least;
}

/** The same JSON, indented, with the keys of each object in reverse. */
export const reordered = (text) =>
  JSON.stringify(
    JSON.parse(text, (_, value) =>
      value?.constructor === Object ? Object.fromEntries(Object.entries(value).reverse()) : value,
    ),
    null,
    2,
  );
