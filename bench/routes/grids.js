// Routes and doors on grids.
import { grid, kind, level, model, run, vec2 } from 'pincer';
import { movingAi } from 'pincer/data';
import { mean, median, race } from '../harness.js';
import { isFree, rooms, textOf } from './maps.js';
import { arrives, inPathfinding, inRecast, lengthOf, timed } from './peers.js';

/** Evenly spread, since a scenario file is in order of length. */
const some = (pairs, count) => pairs.filter((_, i) => i % Math.ceil(pairs.length / count) === 0);

export async function raceOn({ name, rows, pairs }, withPeers) {
  const [width, height] = [rows[0].length, rows.length];
  const free = (x, y) => isFree(rows, x, y);
  const prepare = () => {
    const terrain = movingAi(textOf(rows));
    const space = grid({ size: terrain.size, terrain });
    space.route(pairs[0].from, pairs[0].to);
    return space;
  };
  const [preparing, space] = timed(prepare);
  const lengthFor = ({ from, to }) => lengthOf([from, ...(space.route(from, to) ?? [])]);
  const sample = some(pairs, 200);
  const [cold] = timed(() => sample.forEach(({ from, to }) => space.route(from, to)));
  // Warm is after 8,000 routes the other way, which are enough for the landmarks. No timed route is kept.
  for (let i = 0; i < 8000; i++)
    space.route(pairs[i % pairs.length].to, pairs[i % pairs.length].from);
  const lengths = new Map(pairs.map((pair) => [pair, lengthFor(pair)]));
  const published = pairs.filter(({ length }) => length !== undefined);
  // Some files give only six significant digits, or two decimals.
  const same = published.filter((pair) => Math.abs(lengths.get(pair) - pair.length) < 0.0051);
  const recast = withPeers && inRecast(width, height, 1, -0.5, free);
  const each = (route) => sample.forEach(({ from, to }) => route(from, to));
  const times = await race(
    {
      pincer: () => each((from, to) => space.route(from, to)),
      ...(recast && { recast: () => each(recast.route) }),
    },
    { rounds: 5, warmUp: 2 },
  );
  const pincer = times.pincer.ms / sample.length;
  const row = {
    map: name,
    'published lengths met': published.length > 0 ? `${same.length} of ${published.length}` : '',
    'preparing, ms': preparing,
    'cold, ms': cold / sample.length,
    'warm, ms': pincer,
  };
  if (!withPeers) return row;
  const pathfinding = Math.min(
    ...['AStarFinder', 'JumpPointFinder'].map((method) => {
      const { reset, route } = inPathfinding(width, height, free, method);
      const lap = ({ from, to }) => (reset(), timed(() => route(from, to))[0]);
      some(pairs, 5).forEach(lap);
      return mean(some(sample, 40).map(lap));
    }),
  );
  const found =
    recast && sample.filter(({ from, to }) => arrives(recast.points(recast.route(from, to)), to));
  return {
    ...row,
    'pathfinding, ms': pathfinding,
    '× pincer': pathfinding / pincer,
    'recast, ms': recast ? times.recast.ms / sample.length : 'no mesh',
    'recast arrives': found ? `${found.length} of ${sample.length}` : '',
  };
}

/** A tick that opens or closes a door and then finds a route. No two ticks leave the same doors open. */
export function timeDoor(side, makeSpace, place) {
  const { rows: plain, pairs } = rooms(side, side / 8);
  const rows = plain.map((row, y) => (y % (side / 8) === 0 ? row.replaceAll('.', '+') : row));
  const terrain = level(rows, { legend: { '@': 'wall', '+': { door: true, open: true } } });
  const swing = (world) => {
    const door = terrain.doors[world.random.int(terrain.doors.length)];
    terrain[door.open ? 'close' : 'open'](door);
    const { from, to } = pairs[world.tick];
    world.at(place(from)).routeTo(place(to));
  };
  const space = makeSpace({ size: terrain.size, terrain });
  const running = run(model('doors', { space, setup() {}, stages: [swing] }));
  return median(Array.from({ length: 120 }, () => timed(() => running.step())[0]).slice(40));
}

/** Microseconds for a step of each of many walkers, with every search and the snapshots. */
export function timeWalkers(count, goals) {
  const { rows, pairs } = rooms(512, 32);
  const terrain = movingAi(textOf(rows));
  const walker = kind('walker', { position: vec2() });
  const walk = walker.does(({ act }) => act((self) => self.moveToward(pairs[self.id % goals].to)));
  const space = grid({ size: terrain.size, terrain });
  const setup = (world) => world.populate(walker, count);
  const running = run(model('walkers', { space, setup, stages: [walk] }));
  return (timed(() => running.step(100))[0] * 1000) / 100 / count;
}
