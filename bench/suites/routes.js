// Routes against the `pathfinding` package and recast-navigation: `npm run bench -- routes`.
// With MAPS set to a folder of Moving AI maps and scenarios, it takes those in place of its own.
// `node bench/suites/routes.js PART…` runs some of: grids, alone (grids with no peers), doors, shapes.
import { continuous, grid } from 'pincer';
import { table } from '../harness.js';
import { raceOn, timeDoor, timeWalkers } from '../routes/grids.js';
import { generatedMaps, mapsIn } from '../routes/maps.js';
import { raceAmong, timeWalkersAmong } from '../routes/shapes.js';

const parts = process.argv.length > 2 ? process.argv.slice(2) : ['grids', 'doors', 'shapes'];

if (parts.includes('grids') || parts.includes('alone')) {
  const rows = [];
  for (const map of process.env.MAPS ? mapsIn(process.env.MAPS) : generatedMaps())
    rows.push(await raceOn(map, parts.includes('grids')));
  table('A route on a grid', rows);
}

if (parts.includes('doors')) {
  table(
    'A tick with a door and a route, in ms',
    [512, 64].map((side) => ({
      side,
      grid: timeDoor(side, grid, (cell) => cell),
      continuous: timeDoor(side, continuous, ({ x, y }) => ({ x: x + 0.5, y: y + 0.5 })),
    })),
  );
  table(
    'moveToward among 256 rooms, over the first 100 ticks',
    [
      [10_000, 1],
      [1000, 1000],
    ].map(([walkers, goals]) => ({ walkers, goals, 'µs a step': timeWalkers(walkers, goals) })),
  );
}

if (parts.includes('shapes')) {
  table(
    'A route among shapes, in ms',
    [1000, 100].flatMap((count) => raceAmong(count, process.env.SEED)),
  );
  table(
    'moveToward among shapes, over the first 100 ticks, in µs a step',
    [1000, 100].map((shapes) => ({
      shapes,
      asking: timeWalkersAmong(shapes, false, process.env.SEED),
      keepRoutes: timeWalkersAmong(shapes, true, process.env.SEED),
    })),
  );
}
