/** Runs one of the scenes in scenes.ts, each of which shows a steering behaviour. */
import { continuous, model, obstacles, oneOf, simultaneous } from 'pincer';
import { drive, pointMass, vehicle } from 'pincer/steering';
import { agent, mark, scenes, SIZE, type Scene } from './scenes.js';

export { agent, mark, scenes };

const names = Object.keys(scenes) as [keyof typeof scenes];
const params = { scene: oneOf(...names), body: oneOf('point-mass', 'vehicle') };

const LIMITS = { maxSpeed: 12, maxForce: 24, maxTurn: 4, radius: 1 };
const slow = pointMass({ ...LIMITS, maxSpeed: 6, maxForce: 12 });

export default model('steering', params, ({ scene, body }) => {
  const {
    steering,
    agents = 1,
    marks = 0,
    lead,
    shapes = [],
    wrap,
    start,
    spread,
  }: Scene = scenes[scene];
  const chassis = body === 'vehicle' ? vehicle(LIMITS) : pointMass(LIMITS);
  return {
    space: continuous({ size: SIZE, wrap, terrain: obstacles(shapes, { clearance: 3 }) }),
    step: 1 / 30,
    setup: (world) => {
      const { random } = world;
      const scatter =
        (x: number, y: number, reach = 8) =>
        () => ({
          position: { x: x + random.between(-reach, reach), y: y + random.between(-reach, reach) },
          heading: random.angle(),
        });
      world.populate(mark, marks, scatter(60, 30));
      world.populate(agent, agents, scatter(start?.x ?? 14, start?.y ?? 30, spread));
    },
    stages: [
      simultaneous(
        agent.does(({ act }) => act(drive(chassis, steering))),
        ...(lead ? [mark.does(({ act }) => act(drive(slow, lead)))] : []),
      ),
    ],
    until: ({ time }) => time >= 60,
  };
});
