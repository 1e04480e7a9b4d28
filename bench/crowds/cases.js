// The standard checks of a pedestrian model. Lengths are in metres.
import { continuous, kind, model, obstacles, run, solid, vec2 } from 'pincer';
import { drive, matchVelocity, navigate, pedestrian } from 'pincer/steering';

export const RADIUS = 0.15;
const person = kind('person', { position: vec2(), velocity: vec2(), goal: vec2() });
const at = (x, y) => ({ x, y });
const box = (left, bottom, right, top) => ({
  points: [at(left, bottom), at(right, bottom), at(right, top), at(left, top)],
});

/** `count` people at random in a box, each with the goal that `goalOf` gives for its place. */
const group = (world, count, [left, bottom, right, top], goalOf) =>
  world.populate(person, count, () => {
    const position = at(world.random.between(left, right), world.random.between(bottom, top));
    return { position, goal: goalOf(position) };
  });

/** Runs until all have left, or for two minutes after the last one did. Gives the times at which they left. */
function walk({ walls = [], setup, isOut, seed, step = 0.05, watch, ...space }) {
  const times = [];
  const definition = {
    space: continuous({ ...space, terrain: obstacles(walls) }),
    step,
    solids: [solid(person, { radius: RADIUS })],
    setup,
    stages: [
      person.does(({ act }) =>
        act(
          drive(
            pedestrian(),
            navigate((self) => self.goal),
          ),
        ),
      ),
      person.does(({ act }) => act((self) => isOut(self.position, self) && self.die())),
    ],
  };
  const running = run(model('walk', definition), { seed });
  const people = running.snapshot.count(person);
  while (times.length < people && running.snapshot.time < (times.at(-1) ?? 0) + 120) {
    const snapshot = running.step();
    watch?.(snapshot.all(person));
    while (times.length < people - snapshot.count(person)) times.push(snapshot.time);
  }
  return { times, stuck: people - times.length, seconds: times.at(-1) };
}

/** RiMEA 1: one person walks a corridor of 40 × 2. */
export const corridor = (options) =>
  walk({
    size: [45, 2],
    setup: (world) => world.spawn(person, { position: at(1, 1), goal: at(44, 1) }),
    isOut: ({ x }) => x > 41,
    ...options,
  });

/** RiMEA 6: 20 people round a corner. `closest` is the least distance from a centre to its inner walls. */
export function corner(options) {
  let closest = Infinity;
  const away = ({ position: { x, y } }) => Math.hypot(Math.max(x - 10, 0), Math.max(2 - y, 0));
  const result = walk({
    size: [12, 16],
    walls: [box(0, 2, 10, 16)],
    setup: (world) => group(world, 20, [0, 0, 6, 2], () => at(11, 15.5)),
    isOut: ({ y }) => y > 12,
    watch: (people) => (closest = Math.min(closest, ...people.map(away))),
    ...options,
  });
  return { ...result, closest };
}

/** IMO 8: 100 people cross from one room to another by a corridor of 10 × 2, as `against` come the other way. */
export const counterflow = (against, options) =>
  walk({
    size: [30, 10],
    walls: [box(10, 0, 20, 4), box(10, 6, 20, 10)],
    setup(world) {
      group(world, 100, [0, 0, 2.5, 10], () => at(29, 5));
      group(world, against, [27.5, 0, 30, 10], () => at(1, 5));
    },
    isOut: ({ x }, { goal }) => (goal.x > 15 ? x > 21 : x < 9),
    ...options,
  });

/** IMO 9: 1,000 people leave a hall of 30 × 20 by the nearest of its 4 or 2 exits, each 1 wide. */
export function hall(exits, { people = 1000, ...options }) {
  const wall = (y, open) =>
    (open
      ? [
          [0, 7],
          [8, 22],
          [23, 30],
        ]
      : [[0, 30]]
    ).map(([from, to]) => box(from, y, to, y + 0.3));
  const goalOf = ({ x, y }) => at(x < 15 ? 7.5 : 22.5, exits === 4 && y > 10 ? 25 : -5);
  return walk({
    size: [30, 32],
    origin: [0, -6],
    walls: [...wall(-0.3, true), ...wall(20, exits === 4)],
    setup: (world) => group(world, people, [2, 2, 28, 18], goalOf),
    isOut: ({ y }) => y < -1.5 || y > 21.5,
    ...options,
  });
}

/** The mean speed in a corridor 2 wide that wraps, at `density` people to a square metre. */
export function speedAt(density, seed) {
  const onward = drive(pedestrian(), matchVelocity(at(1.34, 0)));
  const definition = {
    space: continuous({ size: [20, 2], wrap: [true, false] }),
    step: 0.05,
    solids: [solid(person, { radius: RADIUS })],
    setup: (world) => world.populate(person, Math.round(40 * density)),
    stages: [person.does(({ act }) => act(onward))],
  };
  const running = run(model('loop', definition), { seed });
  const speeds = [];
  for (let tick = 1; tick <= 1200; tick++) {
    const snapshot = running.step();
    if (tick > 600 && tick % 20 === 0)
      speeds.push(...snapshot.all(person).map(({ velocity }) => velocity.x));
  }
  return speeds.reduce((sum, speed) => sum + speed) / speeds.length;
}
