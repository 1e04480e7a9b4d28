/** Reynolds's boids, in two or three dimensions, from the stock steering behaviours. */
import { continuous, integer, kind, math, model, near, oneOf, vec, vec3, type Vec3 } from 'pincer';
import * as s from 'pincer/steering';

export const bird = kind('bird', { position: vec3(), velocity: vec3() });

const mates = near(bird, 8);
const wings = s.pointMass({ minSpeed: 8, maxSpeed: 12, maxForce: 24 });
const flock = s.blend(s.separation(mates), s.alignment(mates), [0.1, s.cohesion(mates)]);

const params = { birds: integer(300, { min: 1 }), dimensions: oneOf(2, 3) };

export default model('boids', params, ({ birds, dimensions }) => ({
  space: continuous({
    size: Array<number>(dimensions).fill(6.5 * math.pow(birds, 1 / dimensions)),
    wrap: true,
  }),
  step: 1 / 30,
  setup: (world) =>
    world.populate(bird, birds, () => ({
      velocity: vec.normalize(vec.subtract(world.randomPlace<Vec3>(), world.randomPlace()), 10),
    })),
  stages: [bird.does(({ act }) => act(s.drive(wings, flock)))],
  until: ({ time }) => time >= 60,
  metrics: { polarization: (world) => s.polarization(world.all(bird)) },
}));
