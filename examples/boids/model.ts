import {
  continuous,
  integer,
  kind,
  math,
  model,
  near,
  oneOf,
  vec,
  vec3,
  type Random,
} from 'pincer';
import { alignment, blend, cohesion, drive, pointMass, separation } from 'pincer/steering';

export const bird = kind('bird', { position: vec3(), velocity: vec3() });

const mates = near(bird, 8);
const wings = pointMass({ minSpeed: 8, maxSpeed: 12, maxForce: 24 });
const flock = blend(separation(mates), alignment(mates), [0.1, cohesion(mates)]);
const fly = bird.does(({ act }) => act(drive(wings, flock)));

const anyWay = (random: Random, dimensions: number) =>
  vec.normalize(
    { x: random.normal(), y: random.normal(), z: dimensions > 2 ? random.normal() : 0 },
    10,
  );

const params = { birds: integer(300, { min: 1 }), dimensions: oneOf(2, 3) };

export default model('boids', params, ({ birds, dimensions }) => {
  const side = dimensions === 2 ? 6 * Math.sqrt(birds) : 7 * math.pow(birds, 1 / 3);
  return {
    space: continuous({ size: Array<number>(dimensions).fill(side), wrap: true }),
    step: 1 / 30,
    setup: (world) =>
      world.populate(bird, birds, () => ({ velocity: anyWay(world.random, dimensions) })),
    stages: [fly],
    until: ({ time }) => time >= 60,
    metrics: {
      polarization: (world) =>
        vec.length(
          world
            .all(bird)
            .reduce((sum, { velocity }) => vec.add(sum, vec.normalize(velocity), 1 / birds), {
              x: 0,
              y: 0,
              z: 0,
            }),
        ),
    },
  };
});
