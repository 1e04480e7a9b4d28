/** How a scripted thief finds its way. Like a person at the screen, it sees every guard. */
import { vec, type Vec2 } from 'pincer';
import { guard, SIGHT, type Thief } from './cast.js';
import { FLOOR, museum } from './museum.js';

// A tile is known here by its index in FLOOR.
const tileAt = ({ x, y }: Vec2): number =>
  FLOOR.findIndex((tile) => tile.x === Math.floor(x) + 0.5 && tile.y === Math.floor(y) + 0.5);
const NEIGHBOURS = FLOOR.map((tile) =>
  FLOOR.flatMap((other, i) => (vec.distance(tile, other) === 1 ? [i] : [])),
);

/** Where to go next toward one of `goals`, with the danger here and the worst within three tiles. */
export function safestWay(self: Thief, goals: readonly Vec2[]) {
  const danger = dangers(self);
  const costs = costsTo(goals, danger);
  const through = (tile: number) => costs[tile] + danger[tile];
  const way = [tileAt(self.position)];
  for (let at = way[0]; way.length < 4 && costs[at] > 0; way.push(at))
    at = NEIGHBOURS[at].reduce((a, b) => (through(b) < through(a) ? b : a));
  return {
    next: FLOOR[way[Math.min(2, way.length - 1)]],
    here: danger[way[0]],
    ahead: Math.max(...way.map((tile) => danger[tile])),
  };
}

/** From each tile, the least sum of length and danger on the way to a goal (Bellman-Ford, with a queue). */
function costsTo(goals: readonly Vec2[], danger: number[]): number[] {
  const costs = FLOOR.map(() => Infinity);
  const queue = goals.map(tileAt);
  for (const tile of queue) costs[tile] = 0;
  for (const tile of queue)
    for (const next of NEIGHBOURS[tile]) {
      const cost = costs[tile] + 1 + danger[tile];
      if (cost >= costs[next]) continue;
      costs[next] = cost;
      queue.push(next);
    }
  return costs;
}

/** For each tile, the metres of detour that it is worth to keep off it. */
function dangers(self: Thief): number[] {
  const danger = FLOOR.map(() => 0);
  for (const { position, heading } of self.near(guard)) {
    const facing = vec.fromAngle(heading);
    FLOOR.forEach((tile, i) => {
      const [x, y] = [tile.x - position.x, tile.y - position.y];
      const distance = Math.sqrt(x * x + y * y);
      const watched = distance < SIGHT.within + 1 && x * facing.x + y * facing.y > 0.5 * distance;
      if (distance < 2) danger[i] += 40 * (2 - distance);
      if ((watched || distance < 3.5) && !museum.raycast(position, tile))
        danger[i] += (watched ? 5 : 0) + 4 * Math.max(0, 3.5 - distance);
    });
  }
  return danger;
}
