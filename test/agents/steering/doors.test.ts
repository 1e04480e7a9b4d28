import { continuous, kind, level, model, obstacles, run, vec2 } from 'pincer';
import * as s from 'pincer/steering';
import { expect, test } from 'vitest';

const at = (x, y) => ({ x, y });
const box = (x0, y0, x1, y1) => ({ points: [at(x0, y0), at(x1, y0), at(x1, y1), at(x0, y1)] });
const guard = kind('guard', { position: vec2(), velocity: vec2() });
const legs = s.pointMass({ maxSpeed: 3, maxForce: 15, radius: 0.3 });
const goal = at(17, 5);
const posts = [box(10, 0, 11, 4.5), box(10, 5.5, 11, 10)];
const gate = box(10, 4.5, 11, 5.5);

function start(terrain, steering, position = at(2, 5), meddle = () => {}) {
  const space = continuous({ size: terrain.size ?? [20, 10], terrain });
  const setup = (world) => world.spawn(guard, { position });
  const stages = [meddle, guard.does(({ act }) => act(s.drive(legs, steering)))];
  return run(model('yard', { space, step: 0.05, setup, stages }));
}

/** Where the guard ends, having never been inside anything. */
function endOf(running, ticks = 300) {
  for (let tick = 0; tick < ticks; tick++) {
    const snapshot = running.step();
    expect(snapshot.space.terrain.contains(snapshot.all(guard)[0].position)).toBe(false);
  }
  return running.snapshot.all(guard)[0].position;
}
const near = ({ x, y }) => at(expect.closeTo(x, 1), expect.closeTo(y, 1));

test.each([at(2, 5), at(2, 1), at(9, 9), at(9.4, 2)])(
  'avoidObstacles lets navigate through a door, from %j',
  (from) => {
    const steering = s.priority(s.avoidObstacles(), s.navigate(goal));
    expect(endOf(start(obstacles(posts, { clearance: 0.35 }), steering, from))).toEqual(near(goal));
  },
);

test.each([
  ['alone', (steering) => steering],
  ['in a blend', (steering) => s.blend(steering, () => at(0, 0))],
])('navigate %s stops when its door closes, says why, and goes on when it opens', (_, combined) => {
  const terrain = obstacles(posts, { clearance: 0.35, doors: { gate: { ...gate, open: true } } });
  const swing = ({ tick }) => void terrain[tick < 30 || tick > 200 ? 'open' : 'close']('gate');
  const running = start(terrain, combined(s.navigate(goal)), at(2, 5), swing);
  expect(endOf(running, 190).x).toBeLessThan(8);
  const reasons = [];
  running.inspect(0).subscribe((trace) => reasons.push(...trace.reasons));
  running.step();
  expect(reasons[0].summary).toMatch(/no route to \(17, 5\): every way is closed/);
  expect(endOf(running)).toEqual(near(goal));
});

test('navigate stops when it loses its target', () => {
  const steering = s.navigate((self) => (self.world.tick < 30 ? at(9, 5) : undefined));
  expect(endOf(start(obstacles([...posts, gate]), steering)).x).toBeLessThan(8);
});

test('with no route, a priority turns to its next behaviour, unhindered', () => {
  const terrain = obstacles([...posts, gate]);
  const home = s.arrive(at(8, 8));
  const ends = [s.priority(s.navigate(goal), home), home].map((one) =>
    endOf(start(terrain, one), 20),
  );
  expect(ends[0]).toEqual(ends[1]);
});

test('navigate opens the doors that it may, and only those on its way', () => {
  const keep = level(['#########', '#A..L..B#', '##1###2##', '#.......#', '####3####'], {
    legend: {
      AB: 'floor',
      L: { door: 'locked' },
      1: { door: 'one' },
      2: { door: 'two' },
      3: { door: 'out' },
    },
  });
  const [[from], [to]] = [keep.centresOf('A'), keep.centresOf('B')];
  const running = start(keep, s.navigate(to, { opens: ['one', 'two', 'out'] }), from);
  expect(endOf(running)).toEqual(near(to));
  const { doors } = running.snapshot.space.terrain;
  expect(doors.flatMap(({ name, open }) => (open ? name : []))).toEqual(['one', 'two']);
});
