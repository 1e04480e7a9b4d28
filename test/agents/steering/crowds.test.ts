import { continuous, kind, near, obstacles, sequential, solid, vec2 } from 'pincer';
import * as s from 'pincer/steering';
import { describe, expect, test } from 'vitest';
import { corner, corridor, counterflow, hall, speedAt } from '../../../bench/crowds/cases.js';
import { leastDistance, start } from '../../helpers.js';

const person = kind('person', { position: vec2(), velocity: vec2(), heading: 0 });
const at = (x, y) => ({ x, y });

describe('pedestrian()', () => {
  const seed = 1;

  test('RiMEA 1: one person walks 40 m in 26 to 34 s', () => {
    expect(corridor({ seed }).seconds).toBeCloseTo(40 / 1.34, 0);
  });

  test('RiMEA 6: 20 people round a corner, and none enters the wall', () => {
    const { stuck, closest } = corner({ seed });
    expect(stuck).toBe(0);
    expect(closest).toBeGreaterThan(0.1499);
  });

  test('IMO 8: counterflow slows a corridor, and all get through', () => {
    const results = [0, 10, 100].map((against) => counterflow(against, { seed, step: 0.1 }));
    const seconds = results.map((result) => result.seconds);
    expect(results.map(({ stuck }) => stuck)).toEqual([0, 0, 0]);
    expect(seconds).toEqual(seconds.toSorted((a, b) => a - b));
    expect(seconds[2]).toBeGreaterThan(1.5 * seconds[0]);
  });

  test('IMO 9, with a quarter of its people: half the exits take about twice the time', () => {
    const [four, two] = [4, 2].map((exits) => hall(exits, { seed, step: 0.1, people: 250 }));
    expect(four.stuck + two.stuck).toBe(0);
    expect(two.seconds / four.seconds).toBeGreaterThan(1.5);
    expect(two.seconds / four.seconds).toBeLessThan(2.5);
  });

  test('a denser crowd is slower', () => {
    const [loose, dense, packed] = [0.5, 2, 4].map((density) => speedAt(density, seed));
    expect(loose).toBeGreaterThan(1.2);
    expect(dense).toBeLessThan(0.95);
    expect(packed).toBeLessThan(0.35);
  });

  const meeting = (steering, activate = (part) => part) =>
    start({
      step: 0.05,
      solids: [solid(person, { radius: 0.15 })],
      setup: (world) =>
        world.populate(person, 2, (i) => ({ position: at(5 * i, 0), velocity: at(1, 0) })),
      stages: [activate(person.does(({ act }) => act(s.drive(s.pedestrian(), steering))))],
    })
      .step(300)
      .all(person);

  test.each([undefined, sequential])('two who meet head on pass each other (%#)', (activate) => {
    const [a, b] = meeting(
      s.arrive(({ id }) => at(id ? 0 : 5, 0)),
      activate,
    );
    expect([a.position.x, b.position.x]).toEqual([expect.closeTo(5, 1), expect.closeTo(0, 1)]);
  });

  test('one walks round another, who has no opinion and stands', () => {
    const [a, b] = meeting(s.arrive(({ id }) => (id ? undefined : at(8, 0))));
    expect([a.position.x, b.position]).toEqual([expect.closeTo(8, 1), at(5, 0)]);
  });
});

test.each([0, 1, 2, 3])('queue() keeps bodies apart at a door, and all pass (seed %d)', (seed) => {
  const post = (y) => ({ points: [at(10, y), at(11, y), at(11, y + 4.5), at(10, y + 4.5)] });
  const legs = s.pointMass({ maxSpeed: 3, maxForce: 15, radius: 0.3 });
  const leastGap = (steering) => {
    const running = start(
      {
        step: 0.05,
        space: continuous({
          size: [20, 10],
          terrain: obstacles([post(0), post(5.5)], { clearance: 0.35 }),
        }),
        setup: (world) =>
          world.populate(person, 8, (i) => ({ position: at(world.random.between(3, 6), 1.5 + i) })),
        stages: [
          person.does(({ act }) => act(s.drive(legs, steering))),
          person.does(({ act }) => act((self) => self.position.x > 13 && self.die())),
        ],
      },
      { seed },
    );
    let least = Infinity;
    for (let tick = 0; tick < 400; tick++)
      least = Math.min(least, leastDistance(running.step().all(person)));
    expect(running.snapshot.count(person)).toBe(0);
    return least;
  };
  expect(leastGap(s.navigate(at(17, 5)))).toBeLessThan(0.3);
  expect(leastGap(s.queue(near(person, 2), s.navigate(at(17, 5))))).toBeGreaterThan(0.6);
});

test.each([0, 1, 2, 3, 4])(
  'queue() keeps its spacing in a line that heads at %d radians',
  (angle) => {
    const along = (distance) => at(distance * Math.cos(angle), distance * Math.sin(angle));
    const legs = s.pointMass({ maxSpeed: 3, maxForce: 15 });
    const line = s.queue(near(person, 8), s.arrive(along(10)), { spacing: 2 });
    const all = start({
      step: 0.05,
      setup: (world) => world.populate(person, 4, (i) => ({ position: along(-4 * i) })),
      stages: [person.does(({ act }) => act(s.drive(legs, line)))],
    })
      .step(400)
      .all(person);
    const reached = all.map(({ position: { x, y } }) => Math.hypot(x, y));
    expect(reached).toEqual([10, 8, 6, 4].map((distance) => expect.closeTo(distance, 1)));
  },
);

test('two in a queue() who meet head on pass each other', () => {
  const legs = s.pointMass({ maxSpeed: 3, maxForce: 15 });
  const onward = s.queue(
    near(person, 3),
    s.seek(({ id }) => at(id ? -99 : 99, 0)),
  );
  const [a, b] = start({
    step: 0.05,
    setup: (world) => world.populate(person, 2, (i) => ({ position: at(10 * i, 0) })),
    stages: [person.does(({ act }) => act(s.drive(legs, onward)))],
  })
    .step(400)
    .all(person);
  expect(a.position.x - b.position.x).toBeGreaterThan(10);
});
