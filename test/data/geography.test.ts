import fc from 'fast-check';
import { checkpoint, kind, model, Random, resume, run, vec, vec2 } from 'pincer';
import { geography } from 'pincer/data';
import { describe, expect, test } from 'vitest';
import { inWorld } from '../helpers.js';

const feature = (type, coordinates, properties = {}) => ({
  type: 'Feature',
  properties,
  geometry: { type, coordinates },
});
const collection = (...features) => ({ type: 'FeatureCollection', features });
const box = (left, bottom, right, top) => [
  [left, bottom],
  [right, bottom],
  [right, top],
  [left, top],
  [left, bottom],
];
const inMetres = (file) => geography(file, { projected: true });
const gap = (a, b) => vec.length(vec.subtract(a, b));
const forAll = (arbitraries, check, numRuns = 100) =>
  fc.assert(fc.property(...arbitraries, check), { seed: 3, numRuns });

describe('the projection', () => {
  const centred = (longitude, latitude) =>
    geography({ type: 'Point', coordinates: [longitude, latitude] });
  const degrees = (most) =>
    fc.integer({ min: -most * 1000, max: most * 1000 }).map((n) => n / 1000);

  test("keeps the ellipsoid's distances across a city to a part in a hundred thousand", () => {
    const radians = Math.PI / 180;
    forAll(
      [degrees(180), degrees(80), degrees(0.1), degrees(0.1)],
      (longitude, latitude, east, north) => {
        const map = centred(longitude, latitude);
        const from = { longitude: (longitude + east + 360) % 360, latitude: latitude + north };
        const step = (more) => gap(map.project(from), map.project({ ...from, ...more }));
        // The two radii of curvature of WGS 84.
        const w = 1 - 0.00669437999014 * Math.sin(from.latitude * radians) ** 2;
        const [meridian, parallel] = [
          6335439.327 / w ** 1.5,
          (6378137 / Math.sqrt(w)) * Math.cos(from.latitude * radians),
        ];
        expect(step({ latitude: from.latitude + 1e-4 }) / (1e-4 * radians * meridian)).toBeCloseTo(
          1,
          5,
        );
        expect(
          step({ longitude: from.longitude - 1e-4 }) / (1e-4 * radians * parallel),
        ).toBeCloseTo(1, 5);
      },
    );
  });

  test('is undone across a continent', () => {
    forAll(
      [degrees(140), degrees(55), degrees(28), degrees(28)],
      (longitude, latitude, east, north) => {
        const map = centred(longitude, latitude);
        const place = { longitude: longitude + east, latitude: latitude + north };
        const back = map.unproject(map.project(place));
        expect(
          Math.hypot(back.longitude - place.longitude, back.latitude - place.latitude),
        ).toBeLessThan(1e-9);
      },
    );
  });

  test('can leave out a far feature', () => {
    const file = collection(feature('Point', [2, 48]), feature('Point', [165, -21], { far: true }));
    expect(() => geography(file)).toThrow(/over 5,000 km/);
    expect(geography(file, { where: ({ far }) => !far }).sites(file)).toHaveLength(1);
  });

  test('has east along x and north along y, even across the 180th meridian', () => {
    const file = {
      type: 'MultiPoint',
      coordinates: [
        [179.99, 0],
        [-179.99, 0.02],
      ],
    };
    const [west, east] = geography(file).sites(file);
    expect(vec.subtract(east.position, west.position)).toEqual({
      x: expect.closeTo(2226.4, 1),
      y: expect.closeTo(2211.5, 1),
    });
  });
});

describe('regions', () => {
  const disc = Array.from({ length: 200 }, (_, i) => vec.fromAngle((i * Math.PI) / 100, 10));
  const file = collection(
    feature('MultiPolygon', [[box(0, 0, 10, 10), box(2, 2, 6, 6)], [box(20, 0, 24, 4)]], {
      NAME: 'Harbour',
    }),
    feature('Polygon', [box(10, 0, 20, 10).reverse()], { NAME: 'Hill', people: 7 }),
    feature('Polygon', [box(12, 2, 14, 4)], { NAME: 'Park' }),
    feature('Polygon', [disc.map(({ x, y }) => [x + 50, y])], { NAME: 'Round' }),
    feature('Point', [1, 1]),
    { type: 'Feature', properties: null, geometry: null },
  );
  const map = inMetres(file);
  const wards = map.regions(file);

  test('say which of them holds a place', () => {
    const names = [
      [1, 1],
      [3, 3],
      [21, 1],
      [10, 5],
      [13, 3],
      [30, 30],
    ].map(([x, y]) => wards.at({ x, y })?.name);
    expect(names).toEqual(['Harbour', undefined, 'Harbour', 'Hill', 'Park', undefined]);
    const random = new Random(1);
    for (let i = 0; i < 500; i++) {
      const [angle, radius] = [random.angle(), random.pick([3, 9.99, 10.01])];
      const position = vec.add({ x: 50, y: 0 }, vec.fromAngle(angle, radius));
      expect(wards.named('round').contains({ position })).toBe(radius < 10);
    }
  });

  test('have an area, a centre and properties', () => {
    expect(wards.named('Harbour')).toMatchObject({
      area: 100,
      centre: { x: expect.closeTo(7.88), y: expect.closeTo(4.68) },
    });
    expect(wards.named('Hill').properties.people).toBe(7);
    expect(() => wards.named('Hil')).toThrow(/Did you mean "Hill"/);
  });

  test('take agents evenly, outside obstacles', () => {
    const person = kind('person', { position: vec2() });
    const harbour = wards.named('Harbour');
    const obstacles = map.obstacles(file, { where: ({ NAME }) => NAME === 'Park' });
    inWorld(map.space({ regions: wards, obstacles }), (world) => {
      for (const ward of [harbour, wards.named('Hill')])
        world.populate(person, 4000, () => ({ position: world.randomPlace(ward) }));
      expect(world.count(person, { where: harbour.contains })).toBe(4000);
      expect(world.count(person, { where: wards.named('Park').contains })).toBe(0);
      const mean = world.mean(person, 'position', { where: harbour.contains });
      expect(gap(mean, harbour.centre)).toBeLessThan(0.3);
    });
  });

  test.each([
    ['{"type":"FeatureCollection"', /not valid JSON/],
    [{ type: 'Topology' }, /TopoJSON/],
    [
      collection(feature('Point', [1, 1]), feature('Polygon', box(0, 0, 1, 1))),
      /feature 2: .*brackets/,
    ],
    [feature('Point', [530000, 180000]), /feature 1: .*projected: true/],
    [
      feature('MultiPoint', [
        [0, 0],
        [120, 0],
      ]),
      /over 5,000 km/,
    ],
    [feature('Circle', [0, 0]), /no geometry of the type "Circle"/],
    [feature('Point', [0, 0]), /has no polygons/],
    [collection(), /no points, lines or polygons/],
  ])('are refused with the cause (%#)', (given, message) => {
    expect(() => geography(given).regions(given)).toThrow(message);
  });
});

describe('roads', () => {
  const roadsOf = (lines, options = {}) => {
    const file = collection(
      ...lines.map(([points, oneway]) => feature('LineString', points, { oneway })),
    );
    const map = inMetres(file);
    const roads = map.roads(file, { oneWay: 'oneway', ...options });
    return { roads, space: map.space({ roads }) };
  };
  const lengthOf = (from, route) =>
    route?.reduce((sum, point, i) => sum + gap(point, route[i - 1] ?? from), 0) ?? Infinity;

  /** Streets on a lattice, so that many ways are equally short. */
  const SIDE = 4;
  const corner = (node) => ({ x: 100 * (node % SIDE), y: 100 * Math.floor(node / SIDE) });
  const blocks = Array.from({ length: SIDE * SIDE }, (_, node) => [
    ...(node % SIDE < SIDE - 1 ? [[node, node + 1]] : []),
    ...(node < SIDE * (SIDE - 1) ? [[node, node + SIDE]] : []),
  ]).flat();
  const towns = fc
    .array(fc.constantFrom('no', 'no', 'yes', -1, 'gone'), {
      minLength: blocks.length,
      maxLength: blocks.length,
    })
    .map((ways) =>
      blocks.map((ends, i) => [...ends, ways[i]]).filter(([, , way]) => way !== 'gone'),
    );
  const linesOf = (town) =>
    town.map(([a, b, way]) => [[a, b].map((node) => Object.values(corner(node))), way]);

  /** Floyd and Warshall's distances between all the corners, and then the middles of all the streets. */
  function naive(town) {
    const places = [
      ...Array.from({ length: SIDE * SIDE }, (_, node) => corner(node)),
      ...town.map(([a, b]) => vec.scale(vec.add(corner(a), corner(b)), 0.5)),
    ];
    const far = places.map((_, i) => places.map((_, j) => (i === j ? 0 : Infinity)));
    town.forEach(([a, b, way], i) => {
      const middle = SIDE * SIDE + i;
      if (way !== -1) far[a][middle] = far[middle][b] = 50;
      if (way !== 'yes') far[b][middle] = far[middle][a] = 50;
    });
    for (const via of places.keys())
      for (const row of far)
        row.forEach((direct, j) => (row[j] = Math.min(direct, row[via] + far[via][j])));
    const used = [...places.keys()].filter(
      (i) => i >= SIDE * SIDE || town.some(([a, b]) => a === i || b === i),
    );
    return { places, far, used };
  }

  test('give the shortest way, and the same one whatever was asked before', () => {
    forAll(
      [towns],
      (town) => {
        const { places, far, used } = naive(town);
        const pairs = used.flatMap((i) => used.map((j) => [i, j]));
        const [first, second] = [0, 1].map(() => roadsOf(linesOf(town)).roads);
        const routes = pairs.map(([i, j]) => first.route(places[i], places[j]));
        expect(pairs.map(([i], k) => lengthOf(places[i], routes[k]))).toEqual(
          pairs.map(([i, j]) => far[i][j]),
        );
        const backward = pairs.toReversed().map(([i, j]) => second.route(places[i], places[j]));
        expect(JSON.stringify(backward.reverse())).toBe(JSON.stringify(routes));
      },
      20,
    );
  });

  test('can be cut down to the longest part that is connected', () => {
    forAll(
      [towns],
      (town) => {
        const { far, used } = naive(town);
        const together = (i, j) => far[i][j] + far[j][i] < Infinity;
        const sizes = used.map(
          (i) => town.filter(([a, b]) => together(i, a) && together(i, b)).length,
        );
        expect(roadsOf(linesOf(town), { connected: true }).roads.length).toBe(
          100 * Math.max(...sizes),
        );
      },
      30,
    );
  });

  const walker = kind('walker', { position: vec2(), goal: vec2(), steps: 0, there: false });
  const walk = walker.does(({ act }) =>
    act((self) => {
      if (!self.there) self.steps++;
      self.there = self.moveToward(self.goal, 17);
    }),
  );

  test('take walkers from door to door in the time that the route needs, across a save', () => {
    forAll(
      [towns, fc.nat()],
      (town, seed) => {
        const walking = () =>
          model('walk', {
            space: roadsOf(linesOf(town), { connected: true }).space,
            setup: (world) => world.populate(walker, 12, () => ({ goal: world.randomPlace() })),
            stages: [walk],
          });
        const running = run(walking(), { seed });
        const { space } = running.snapshot;
        const needed = running.snapshot
          .all(walker)
          .map(({ position, goal }) =>
            Math.ceil(lengthOf(position, space.route(position, goal)) / 17),
          );
        running.step(7);
        const resumed = resume(walking(), checkpoint(running));
        const last = running.step(110);
        expect(last.all(walker).map(({ steps }) => steps)).toEqual(needed);
        expect(resumed.step(110).hash).toBe(last.hash);
      },
      12,
    );
  });

  test('join where a line ends on or near another, and not where one passes over', () => {
    const main = [
      [
        [0, 0],
        [100, 0],
      ],
    ];
    const way = (side, options?) =>
      roadsOf([main, [side]], options).roads.route({ x: 0, y: 0 }, { x: 50, y: 50 });
    expect(
      way([
        [50, 50],
        [50, 0],
      ]),
    ).toEqual([
      { x: 50, y: 0 },
      { x: 50, y: 50 },
    ]);
    expect(
      way([
        [50, 50],
        [50, 0.25],
      ]),
    ).toHaveLength(3);
    expect(
      way([
        [50, 50],
        [50, 2],
      ]),
    ).toBeUndefined();
    expect(
      way(
        [
          [50, 50],
          [50, 2],
        ],
        { snap: 3 },
      ),
    ).toHaveLength(3);
    expect(
      way([
        [50, 50],
        [50, -50],
      ]),
    ).toBeUndefined();
  });

  test('know the nearest road, and refuse a direction that they cannot read', () => {
    const line = [
      [0, 0],
      [100, 0],
    ];
    expect(roadsOf([[line, 'yes']]).roads.nearest({ x: 25, y: 4 })).toEqual({
      position: { x: 25, y: 0 },
      distance: 4,
      properties: { oneway: 'yes' },
    });
    expect(() => roadsOf([[line, 'north']])).toThrow(/feature 1: its oneway is "north"/);
    expect(() => roadsOf([[line, 'no']], { oneWay: 'oneWay' })).toThrow(/Did you mean "oneway"/);
  });
});

describe('a file as mapping programs save it', () => {
  test('keeps a long border to its parallel', () => {
    const file = collection(
      feature('Polygon', [box(-109, 37, -102, 41)], { name: 'Colorado' }),
      feature('Polygon', [box(-111, 41, -104, 45)], { name: 'Wyoming' }),
    );
    const map = geography(file);
    const states = map.regions(file);
    for (let longitude = -108.9; longitude < -104; longitude += 0.37)
      expect(
        [37.0002, 40.9998, 41.0002, 45.0002].map(
          (latitude) => states.at(map.project({ longitude, latitude }))?.name,
        ),
      ).toEqual(['Colorado', 'Colorado', 'Wyoming', undefined]);
  });

  test('takes a side the short way over the 180th meridian', () => {
    const areaOf = (west, east) => {
      const file = feature('Polygon', [box(west, 60, east, 61)]);
      return geography(file).regions(file).all[0].area;
    };
    expect(areaOf(179, -178) / areaOf(9, 12)).toBeCloseTo(1, 8);
  });

  test('may have empty geometries and collapsed rings, but no hole outside its polygon', () => {
    const sliver = box(1, 1, 2, 2).slice(0, 2);
    const file = collection(
      { type: 'Feature', properties: null },
      feature('Polygon', [[]]),
      feature('MultiPolygon', [[box(0, 0, 4, 4), sliver], [sliver]]),
    );
    expect(inMetres(file).regions(file).all).toMatchObject([{ area: 16 }]);
    expect(() => inMetres(feature('Polygon', [sliver]))).toThrow(/under three corners/);
    expect(() => inMetres(feature('Polygon', [box(0, 0, 4, 4), box(5, 5, 6, 6)]))).toThrow(
      /MultiPolygon/,
    );
  });

  test('is not taken for metres against its crs', () => {
    const within = (name, corner = 500_000) => ({
      ...collection(feature('Polygon', [box(0, 0, corner, corner)])),
      crs: { type: 'name', properties: { name: `urn:ogc:def:crs:${name}` } },
    });
    expect(() => inMetres(within('EPSG::3857'))).toThrow(/Mercator/);
    expect(() => inMetres(within('OGC:1.3:CRS84', 5))).toThrow(/in degrees/);
    expect(() => inMetres([within('EPSG::27700'), within('EPSG::28992')])).toThrow(/in one/);
    const mislabelled = within('OGC:1.3:CRS84');
    expect(inMetres([within('EPSG::27700'), mislabelled]).regions(mislabelled).all).toHaveLength(1);
  });
});
