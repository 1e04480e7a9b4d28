import fc from 'fast-check';
import {
  continuous,
  kind,
  level,
  obstacles,
  Random,
  sequential,
  solid,
  teleport,
  vec2,
} from 'pincer';
import { drive, pointMass, seek } from 'pincer/steering';
import { expect, it } from 'vitest';
import { start } from '../helpers.js';

const SIDE = 12;
const person = kind('person', { position: vec2(), velocity: vec2(), size: 0.2, side: 0 });
const crate = kind('crate', { position: vec2(), size: 0.5, side: 0 });
const solids = [solid(person, { radius: 'size' }), solid(crate, { radius: 0.5 })];

/** The distance from a point to a line, written apart from the engine's. */
function toLine(p, { from, to }) {
  const [dx, dy] = [to.x - from.x, to.y - from.y];
  const along = ((p.x - from.x) * dx + (p.y - from.y) * dy) / (dx * dx + dy * dy);
  const t = Math.max(0, Math.min(1, along));
  return Math.hypot(p.x - from.x - t * dx, p.y - from.y - t * dy);
}

/** A pen of walls with no thickness, which nobody can leave or enter, and some loose walls and posts. */
function scenery(random, low) {
  const at = (x, y) => ({ x: low + x, y: low + y });
  const corners = [at(3, 3), at(9, 3.5), at(8.5, 9), at(3, 8)];
  const pen = corners.map((from, i) => ({ from, to: corners[(i + 1) % 4] }));
  const anywhere = () => at(random.between(0, SIDE), random.between(0, SIDE));
  const loose = Array.from({ length: 3 }, () => {
    const from = anywhere();
    const to = { x: from.x + random.between(-1, 1), y: from.y + random.between(-1, 1) };
    return { from, to, thickness: random.pick([0, 0.3]) };
  });
  const inPen = (p) =>
    pen.every(
      ({ from, to }) => (to.x - from.x) * (p.y - from.y) > (to.y - from.y) * (p.x - from.x),
    );
  return { walls: [...pen, ...loose], inPen, anywhere };
}

function worstOverlap(bodies, walls, low, wraps) {
  const lap = (d, axis) => (wraps[axis] ? d - SIDE * Math.round(d / SIDE) : d);
  const [xs, ys] = wraps.map((wraps) => (wraps ? [-SIDE, 0, SIDE] : [0]));
  let worst = -Infinity;
  bodies.forEach(({ position: { x, y }, size }, i) => {
    for (const { position: q, size: theirs } of bodies.slice(0, i))
      worst = Math.max(worst, size + theirs - Math.hypot(lap(x - q.x, 0), lap(y - q.y, 1)));
    for (const wall of walls)
      for (const dx of xs)
        for (const dy of ys)
          worst = Math.max(
            worst,
            size + (wall.thickness ?? 0) / 2 - toLine({ x: x + dx, y: y + dy }, wall),
          );
    [x, y].forEach((at, axis) => {
      if (!wraps[axis]) worst = Math.max(worst, size - (at - low), size - (low + SIDE - at));
    });
  });
  return worst;
}

const cases = fc.record({
  seed: fc.nat(),
  wraps: fc.tuple(fc.boolean(), fc.boolean()),
  low: fc.constantFrom(0, -5, 4_000_000),
  inTurn: fc.boolean(),
  speed: fc.constantFrom(0.05, 0.5, 30),
  crowded: fc.boolean(),
  people: fc.constantFrom(10, 90),
});

it('keeps bodies apart and on their side of thin walls, whatever moves them', () => {
  fc.assert(
    fc.property(cases, ({ seed, wraps, low, inTurn, speed, crowded, people }) => {
      const { walls, inPen, anywhere } = scenery(new Random(seed), low);
      const centre = { x: low + 6, y: low + 6 };
      const run = drive(pointMass({ maxSpeed: speed, maxForce: 10 * speed }), seek(centre));
      const fidget = (self) => {
        const { random, position, world } = self;
        const step = { x: random.between(-speed, speed), y: random.between(-speed, speed) };
        const way = random.int(40);
        if (way < 10) self.moveBy(step);
        else if (way < 14) for (const times of [1, -0.5, 2]) self.moveBy(step, times);
        else if (way < 18) self.position = { x: position.x + step.x, y: position.y + step.y };
        else if (way < 22) self.position.x += step.x;
        else if (way < 26) self.moveTo(anywhere());
        else if (way < 28) self.moveToward(anywhere(), speed);
        else if (self.kind === 'crate') return;
        else if (way < 36) run(self, 0);
        else if (way === 36) self.size = random.between(0.05, 0.35);
        else if (way === 37) world.spawn(person, { position, size: 0.1 });
        else if (way === 38) self.die();
        else {
          teleport(self, centre);
          self.side = 0;
        }
      };
      const parts = [person, crate].map((sort) => sort.does(({ act }) => act(fidget)));
      const running = start(
        {
          space: continuous({
            size: [SIDE, SIDE],
            origin: [low, low],
            wrap: wraps,
            terrain: obstacles(walls),
          }),
          solids,
          setup(world) {
            world.populate(crate, 3);
            world.populate(person, people, () => ({
              size: world.random.between(0.05, 0.3),
              ...(crowded && { position: centre }),
            }));
          },
          commands: { shove: (world) => world.all(crate)[0].moveBy({ x: speed, y: -speed }) },
          stages: [
            (world) =>
              world.all([person, crate]).forEach((it) => (it.side = inPen(it.position) ? 1 : -1)),
            inTurn ? sequential(...parts) : parts,
          ],
        },
        { seed },
      );
      for (let tick = 0; tick < 12; tick++) {
        const bodies = [person, crate].flatMap((sort) => running.snapshot.all(sort));
        expect(worstOverlap(bodies, walls, low, wraps)).toBeLessThan(1e-4);
        expect(bodies.filter(({ side, position }) => side === (inPen(position) ? -1 : 1))).toEqual(
          [],
        );
        running.send('shove');
        running.step();
      }
    }),
    { seed: 20, numRuns: 25, endOnFailure: true },
  );
}, 60_000);

const FLOOR = `
############
#....#.....#
#....+.....#
#....+..#..#
#....#.....#
##+#####++##
#..........#
#.#.#...#..#
#....+.....#
#.####.....#
#..........#
############`.trim();

it('moves bodies aside for doors that close, and for obstacles that are put on them', () => {
  fc.assert(
    fc.property(cases, ({ seed, inTurn, speed, crowded, people }) => {
      const house = level(FLOOR);
      const post = (x) => ({ centre: { x, y: 2 }, radius: 0.6 });
      const fidget = person.does(({ act }) =>
        act((self) => {
          const { random } = self;
          const door = random.pick(house.doors);
          if (random.chance(5 / people)) house[random.pick(['open', 'open', 'close'])](door);
          if (random.chance(1 / people))
            house[random.pick(['add', 'remove'])](post(7 + random.int(3)));
          if (random.chance(0.2)) teleport(self, door.position);
          else self.moveBy(self.offsetTo(door.position), speed);
        }),
      );
      const running = start(
        {
          space: continuous({ size: house.size, terrain: house }),
          solids,
          setup: (world) =>
            world.populate(person, people, () => ({
              size: world.random.between(0.05, 0.25),
              ...(crowded && { position: { x: 7, y: 4 } }),
            })),
          stages: [inTurn ? sequential(fidget) : fidget],
        },
        { seed },
      );
      for (let tick = 0; tick < 12; tick++) {
        const snapshot = running.step();
        const { doors, shapes } = snapshot.space.terrain;
        const bodies = snapshot.all(person);
        const tiles = FLOOR.split('\n')
          .flatMap((row, i) => [...row].map((tile, x) => ({ tile, x: x + 0.5, y: SIDE - i - 0.5 })))
          .filter(({ tile, x, y }) => tile === '#' || (tile === '+' && !nearest(doors, x, y).open));
        const depths = bodies.map(({ position: { x, y }, size }) => {
          const beyond = (a, b) => Math.max(0, Math.abs(a - b) - 0.5);
          return (
            size - Math.min(...tiles.map((it) => Math.hypot(beyond(x, it.x), beyond(y, it.y))))
          );
        });
        const posts = shapes
          .filter(({ type }) => type === 'circle')
          .map(({ centre, radius }) => ({ position: centre, size: radius }));
        expect(Math.max(...depths)).toBeLessThan(1e-4);
        for (const others of [[], ...posts.map((it) => [it])])
          expect(worstOverlap([...bodies, ...others], [], 0, [false, false])).toBeLessThan(1e-4);
      }
    }),
    { seed: 20, numRuns: 15, endOnFailure: true },
  );
}, 60_000);

function nearest(doors, x, y) {
  const away = ({ position }) => Math.hypot(position.x - x, position.y - y);
  return doors.toSorted((a, b) => away(a) - away(b))[0];
}
