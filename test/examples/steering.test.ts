import { run, vec } from 'pincer';
import steering, { agent, mark, scenes } from 'pincer/examples/steering';
import { expect, test } from 'vitest';

const mean = (values) => values.reduce((sum, value) => sum + value, 0) / values.length;
const speed = ({ velocity }) => vec.length(velocity);
const pairs = ({ all, gap }) => all.flatMap((a, i) => all.slice(0, i).map((b) => gap(a, b)));
const always = (holds) => (frames) => frames.slice(30).every(holds);
const atLast = (holds) => (frames) => holds(frames.at(-1));
const mostly = (holds) => (frames) => mean(frames.slice(30).map((frame) => +holds(frame))) > 0.8;
const sometime = (holds) => (frames) => frames.some(holds);
const lapped = (frames) =>
  [(p) => p.x > 75, (p) => p.y > 40, (p) => p.x < 30].every((far) =>
    frames.slice(20).some(({ me }) => far(me.position)),
  );
const inRank = (reach) =>
  mostly(
    (now) => Math.min(...pairs(now)) > 2 && now.all.every((one) => now.gap(one, now.it) < reach),
  );

/** What each scene is there to show. */
const OUTCOMES = {
  seek: sometime(({ me, it, gap }) => gap(me, it) < 2 && speed(me) > 10),
  flee: mostly(({ all, it, gap }) => all.every((one) => gap(one, it) > 6)),
  arrive: atLast(({ me, it, gap }) => gap(me, it) + speed(me) < 0.01),
  pursue: sometime(({ me, it, gap }) => gap(me, it) < 1.5),
  evade: always(({ me, it, gap }) => gap(me, it) > 10),
  'offset-pursuit': always(({ me, it, gap }) => Math.abs(gap(me, it) - Math.hypot(4, 5)) < 2),
  interpose: mostly(
    ({ me, it, gap }) =>
      gap(me, { position: { x: (it.position.x + 10) / 2, y: (it.position.y + 30) / 2 } }) < 3,
  ),
  hide: mostly(({ me, it, terrain }) => !!terrain.raycast(it.position, me.position)),
  wander: always(({ all }) => all.every((one) => speed(one) > 11)),
  circle: always(({ all, it, gap }) => all.every((one) => Math.abs(gap(one, it) - 15) < 1)),
  'follow-path': lapped,
  'stay-on-path': lapped,
  navigate: atLast(({ all, gap }) =>
    all.every((one) => gap(one, { position: { x: 90, y: 30 } }) < 0.1),
  ),
  'follow-flow': always(({ all }) => all.every(({ velocity }) => Math.abs(velocity.x - 8) < 0.5)),
  'follow-wall': always(
    ({ me, terrain }) => Math.abs(terrain.near(me.position, 20)[0].distance - 4) < 2,
  ),
  contain: always(({ all }) =>
    all.every(({ position: { x, y } }) => Math.abs(x - 50) < 25 && Math.abs(y - 30) < 20),
  ),
  'follow-leader': mostly(({ all, it, gap }) => all.every((one) => gap(one, it) < 16)),
  queue: (frames) =>
    frames[0].all.every((_, i) => frames.some(({ all }) => all[i].position.x > 65)),
  'avoid-obstacles': always(({ all }) => mean(all.map(speed)) > 5),
  'avoid-agents': mostly((now) => Math.min(...pairs(now)) > 2),
  separation: (frames) =>
    pairs(frames.at(-1)).filter((gap) => gap < 7).length <
    pairs(frames[0]).filter((gap) => gap < 7).length / 20,
  alignment: atLast(({ all, gap }) =>
    all.every((a) => all.every((b) => gap(a, b) > 4 || vec.dot(a.velocity, b.velocity) > 50)),
  ),
  cohesion: atLast((now) => mean(pairs(now).map((gap) => +(gap < 3))) > 0.08),
  face: always(({ all, it }) =>
    all.every(
      ({ position, heading }) =>
        vec.dot(vec.fromAngle(heading), vec.subtract(it.position, position)) > 0,
    ),
  ),
  'match-velocity': mostly(
    ({ me, it }) => vec.dot(me.velocity, it.velocity) > 0.8 * speed(it) ** 2,
  ),
  line: inRank(14),
  column: inRank(20),
  wedge: inRank(15),
  ring: inRank(9),
  claw: inRank(10),
};

test.each(Object.keys(scenes))(
  'the %s scene shows its behaviour, and nobody enters an obstacle',
  (scene) => {
    const gallery = run(steering, { seed: 'test', params: { scene } });
    const { space } = gallery.snapshot;
    const gap = (a, b) => space.distance(a.position, b.position);
    const frames = Array.from({ length: 150 }, () => {
      const world = gallery.step(6);
      const all = world.all(agent);
      return { all, me: all[0], it: world.all(mark)[0], gap, terrain: space.terrain };
    });
    expect(OUTCOMES[scene](frames)).toBe(true);
    expect(
      frames.flatMap(({ all }) => all).filter(({ position }) => space.terrain.contains(position)),
    ).toEqual([]);
  },
);
