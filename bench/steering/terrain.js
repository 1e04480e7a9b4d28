// What a question to the obstacles costs, among few and many at one density.
import { continuous, obstacles, Random, vec } from 'pincer';
import { race } from '../harness.js';

/** Circles, walls and triangles in a square, and a function that draws a place in it. */
export function scatter(count, seed = 'terrain') {
  const side = 20 * Math.sqrt(count);
  const random = new Random(seed);
  const place = () => ({ x: random.next() * side, y: random.next() * side });
  const shapes = Array.from({ length: count }, (_, i) => {
    const centre = place();
    const corner = (turn) => vec.add(centre, vec.fromAngle(i + turn, 5));
    return [
      { centre, radius: 3 },
      { from: corner(0), to: corner(3) },
      { points: [0, 2, 4].map(corner) },
    ][i % 3];
  });
  return { side, shapes, place };
}

export async function timeTerrain(count) {
  const { side, shapes, place } = scatter(count);
  const { terrain } = continuous({
    size: [side, side],
    terrain: obstacles(shapes, { clearance: 1 }),
  });
  const free = Array.from({ length: 1200 }, place).filter((point) => !terrain.contains(point));
  const each = (times, ask) => (round) => {
    for (let i = round * times; i < (round + 1) * times; i++)
      ask(free[i % free.length], free[(i + 1) % free.length]);
  };
  const { near, ray } = await race(
    {
      near: each(5000, (from) => terrain.near(from, 10)),
      ray: each(5000, (from, to) => terrain.raycast(from, to)),
    },
    { rounds: 5, warmUp: 1 },
  );
  return {
    shapes: count,
    'near, µs': near.ms / 5,
    'ray across the world, µs': ray.ms / 5,
  };
}
