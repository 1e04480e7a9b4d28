// Reading real data, and living on a map. The files are made here, at the sizes of a city's.
import { kind, model, oneOf, Random, run, vec2 } from 'pincer';
import { asciiGrid, geography, table as population } from 'pincer/data';
import { table } from '../harness.js';

const random = new Random('data');
const times = (count, make) => Array.from({ length: count }, (_, i) => make(i));
const rows = [];
function timed(work, job, count = 1) {
  const start = performance.now();
  const result = job();
  const ms = performance.now() - start;
  rows.push({ work, ms, 'µs each': count > 1 ? (1000 * ms) / count : undefined });
  return result;
}

const person = kind('person', { position: vec2(), age: 0, job: oneOf('farm', 'shop'), ill: false });
for (const count of [50_000, 500_000]) {
  const row = () => `${random.next()},${random.next()},${random.int(90)},shop,no`;
  const text = `x,y,age,job,ill\n${times(count, row).join('\n')}`;
  const census = population(text);
  const town = model('town', { setup: (world) => world.populate(person, census), stages: [] });
  timed(`Populate from ${count} rows`, () => run(town), count);
  timed('and again, in another run', () => run(town), count);
}

const heights = times(2000, () => times(2000, () => random.int(9000) / 10).join(' ')).join('\n');
timed('Read a 2000 × 2000 ASCII grid', () => asciiGrid(heights), 4e6);

// Blocks of about 100 m with crooked corners, and a tenth of their streets missing.
const SIDE = 200;
const corners = times(SIDE, (x) =>
  times(SIDE, (y) => [x, y].map((n, axis) => 40 * axis + (n + random.between(-0.3, 0.3)) / 1000)),
);
const feature = (type, coordinates) => ({ type: 'Feature', geometry: { type, coordinates } });
const blocks = times(SIDE - 1, (x) => times(SIDE - 1, (y) => [x, y])).flat();
const streets = blocks
  .flatMap(([x, y]) => [corners[x + 1][y], corners[x][y + 1]].map((to) => [corners[x][y], to]))
  .filter(() => random.chance(0.9));
const rings = blocks.map(([x, y]) => [
  [corners[x][y], corners[x + 1][y], corners[x + 1][y + 1], corners[x][y + 1], corners[x][y]],
]);
const file = JSON.stringify({
  type: 'FeatureCollection',
  features: [
    ...streets.map((line) => feature('LineString', line)),
    ...rings.map((polygon) => feature('Polygon', polygon)),
  ],
});
const [city, roads, regions] = timed(
  `Map ${streets.length} streets and ${rings.length} regions`,
  () => {
    const map = geography(file);
    return [map, map.roads(file, { connected: true }), map.regions(file)];
  },
);

const places = times(200_000, () => regions.randomPlace(random));
timed('Find the region of a place', () => places.map((place) => regions.at(place)), places.length);

const COMMUTERS = 5000;
const commuter = kind('commuter', { position: vec2(), work: vec2() });
const drive = commuter.does(({ act }) => act((self) => self.moveToward(self.work, 30)));
const anywhere = () => ({ position: roads.randomPlace(random), work: roads.randomPlace(random) });
const running = run(
  model('morning', {
    space: city.space({ roads }),
    setup: (world) => world.populate(commuter, COMMUTERS, anywhere),
    stages: [drive],
  }),
);
timed('A first move, which finds a route across the city', () => running.step(), COMMUTERS);
timed('Each later move', () => running.step(50), 50 * COMMUTERS);
table('One timing of each', rows);
