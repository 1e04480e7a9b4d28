// Behaviours of a user's own against the built-in ones: `npm run bench -- own-behaviour`.
import { near, nearest, vec } from 'pincer';
import * as s from 'pincer/steering';
import { race, table } from '../harness.js';
import { agent, inPincer, mark } from '../steering/contenders.js';
import { SIGHT } from '../steering/scenes.js';

const mates = near(agent, SIGHT);
const findMark = s.findTarget(nearest(mark));
const findMates = s.findNeighbours(mates);

const SCENES = {
  seek: {
    marks: 1,
    builtIn: s.seek(nearest(mark)),
    kernel: s.steeringBehaviour('ownSeek', (me, force) => {
      const found = findMark(me);
      return found !== undefined && me.reach(force.copy(found.offset).resize(me.maxSpeed));
    }),
    plain: (self) =>
      s.forceToward(vec.scale(vec.normalize(self.nearest(mark).offset), s.steered().maxSpeed)),
  },
  separation: {
    sight: SIGHT,
    builtIn: s.separation(mates),
    kernel: s.steeringBehaviour('ownSeparation', (me, force) => {
      const { count, offsets } = findMates(me);
      force.set(0, 0, 0);
      for (let i = 0; i < count; i++) {
        const push = (2 * me.radius) / offsets[4 * i + 3];
        force.x -= offsets[4 * i] * push;
        force.y -= offsets[4 * i + 1] * push;
      }
      force.scale(me.maxForce);
      return count > 0;
    }),
    plain: (self) => {
      const { radius, maxForce } = s.steered();
      const force = { x: 0, y: 0 };
      for (const { offset, distance } of mates(self)) {
        const push = (2 * radius * maxForce) / (distance * distance);
        force.x -= offset.x * push;
        force.y -= offset.y * push;
      }
      return force;
    },
  },
  alignment: {
    sight: SIGHT,
    builtIn: s.alignment(mates),
    kernel: s.steeringBehaviour('ownAlignment', (me, force) => {
      const others = findMates(me);
      return others.count > 0 && me.reach(others.column('velocity').mean(0, others.count, force));
    }),
    plain: (self) => s.forceToward(self.mean(agent, 'velocity', SIGHT)),
  },
};

const rows = [];
for (const [behaviour, { builtIn, kernel, plain, ...scene }] of Object.entries(SCENES))
  for (const agents of [400, 10_000]) {
    const ticks = Math.ceil((scene.sight ? 20_000 : 80_000) / agents);
    const laps = Object.entries({ builtIn, kernel, plain }).map(([name, ours]) => {
      const world = inPincer({ ...scene, ours }, agents);
      return [name, () => world.step(ticks)];
    });
    const times = await race(Object.fromEntries(laps), { rounds: 11, warmUp: 4 });
    const each = (name) => (times[name].ms * 1e6) / ticks / agents;
    rows.push({
      behaviour,
      agents,
      'built-in': each('builtIn'),
      'own kernel': each('kernel'),
      'plain function': each('plain'),
    });
  }
table('Own behaviours: nanoseconds for one agent in one tick', rows);
