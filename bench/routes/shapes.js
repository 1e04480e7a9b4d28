// Routes among shapes in a continuous space.
import { continuous, kind, model, obstacles, run, vec, vec2 } from 'pincer';
import { mean } from '../harness.js';
import { scatter } from '../steering/terrain.js';
import { arrives, inRecast, lengthOf, timed } from './peers.js';

const CLEARANCE = 1;
const CELL = 0.5;

export function raceAmong(count, seed) {
  const { side, shapes, place } = scatter(count, seed);
  const placed = (some, clearance) =>
    continuous({ size: [side, side], terrain: obstacles(some, { clearance }) });
  const space = placed(shapes, CLEARANCE);
  const fits = (point) => space.terrain.near(point, CLEARANCE).length === 0;
  const free = Array.from({ length: 1500 }, place).filter(fits);
  const pairs = free.slice(1, 1001).map((to, i) => ({ from: free[i], to }));
  const squares = Math.floor(side / CELL);
  const open = new Uint8Array(squares * squares).map(
    (_, i) => +fits({ x: ((i % squares) + 0.5) * CELL, y: (Math.floor(i / squares) + 0.5) * CELL }),
  );
  const [meshing, recast] = timed(() =>
    inRecast(squares, squares, CELL, 0, (x, y) => open[y * squares + x]),
  );
  const pincer = {
    route: (from, to) => space.route(from, to),
    points: (route = [], from) => [from, ...route],
  };
  const laps = [pincer, recast].map(({ route }) =>
    pairs.map(({ from, to }) => timed(() => route(from, to))),
  );
  const inner = placed(shapes.map(inscribed), 0);
  const least = pairs
    .slice(0, 200)
    .map(({ from, to }) => lengthOf([from, ...(inner.route(from, to) ?? [])]));
  return Object.entries({ pincer, recast }).map(([contender, { points }], i) => {
    const ms = (first, end) => mean(laps[i].slice(first, end).map(([time]) => time));
    const ratios = least.flatMap((length, k) => {
      const route = points(laps[i][k][1], pairs[k].from);
      return arrives(route, pairs[k].to) && length > 0 ? [lengthOf(route) / length] : [];
    });
    return {
      shapes: count,
      contender,
      'preparing and route 1, ms': ms(0, 1) + i * meshing,
      'routes 2–100': ms(1, 100),
      '101–200': ms(100, 200),
      '201–1,000': ms(200),
      'worst ÷ shortest': Math.max(...ratios).toFixed(4),
    };
  });
}

/** Microseconds for a step of each of 200 walkers with goals of their own, with their searches and the snapshots. */
export function timeWalkersAmong(count, keepRoutes, seed) {
  const { side, shapes, place } = scatter(count, seed);
  const terrain = obstacles(shapes, { clearance: CLEARANCE, keepRoutes });
  const space = continuous({ size: [side, side], terrain });
  const goals = Array.from({ length: 400 }, place).filter((goal) => !terrain.contains(goal));
  space.route(goals[0], goals[1]);
  const walker = kind('walker', { position: vec2() });
  const walk = walker.does(({ act }) => act((self) => self.moveToward(goals[self.id], side / 500)));
  const setup = (world) => world.populate(walker, 200);
  const running = run(model('walkers', { space, setup, stages: [walk] }));
  return (timed(() => running.step(100))[0] * 1000) / 100 / 200;
}

/** A polygon just inside a convex shape grown by the clearance. No route can be shorter than the one round such polygons. */
function inscribed({ centre, radius = 0, from, to, points = centre ? [centre] : [from, to] }) {
  const ways = Array.from({ length: 48 }, (_, i) => vec.fromAngle((i * Math.PI) / 24));
  const furthest = (way) => points.reduce((a, b) => (vec.dot(b, way) > vec.dot(a, way) ? b : a));
  return { points: ways.map((way) => vec.add(furthest(way), way, radius + CLEARANCE)) };
}
