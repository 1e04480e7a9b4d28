/** Flocking with its three rules written out by hand. `boids` uses steering behaviours instead. */
import { continuous, foldNear, integer, kind, model, oneOf, sequential } from 'pincer';
import { state, vec, vec2 } from 'pincer';
import { pipe } from 'rxjs';

const SIZES = {
  small: { side: 100, birds: 200, vision: 5 },
  large: { side: 150, birds: 400, vision: 15 },
};
const [COHERE, SEPARATE, MATCH] = [0.03, 0.015, 0.05];
export const bird = kind('bird', { position: vec2(), velocity: vec2() });
const sightings = state('sightings', 0);

/** The summed pull of cohesion, separation and alignment, and how many mates it comes from. */
const pullWithin = (vision: number) =>
  foldNear(bird, vision, { x: 0, y: 0, mates: 0 }, (pull, { offset, distance, velocity }) => {
    const attraction = distance < 1 ? COHERE - SEPARATE : COHERE;
    pull.x += attraction * offset.x + MATCH * velocity.x;
    pull.y += attraction * offset.y + MATCH * velocity.y;
    pull.mates++;
  });

const fly = (vision: number) =>
  bird.does(({ sense, act }) =>
    pipe(
      sense({ pull: pullWithin(vision) }),
      act((self, { pull }) => {
        self.velocity = vec.normalize(vec.add(self.velocity, pull, 1 / (pull.mates || 1)));
        self.moveBy(self.velocity);
        sightings.add(pull.mates);
      }),
    ),
  );

/** `birds` of 0 takes the size's own number; any other grows the world to keep its density. */
const params = {
  size: oneOf('small', 'large'),
  birds: integer(0, { min: 0 }),
  steps: integer(100, { min: 0 }),
};

export default model('flocking', params, ({ size, birds, steps }) => {
  const flock = birds || SIZES[size].birds;
  const side = SIZES[size].side * Math.sqrt(flock / SIZES[size].birds);
  return {
    space: continuous({ size: [side, side], wrap: true }),
    setup: (world) =>
      world.populate(bird, flock, () => ({
        velocity: { x: world.random.between(-1, 1), y: world.random.between(-1, 1) },
      })),
    stages: [sequential(fly(SIZES[size].vision))],
    until: ({ tick }) => tick === steps,
    metrics: { meanNeighbours: (world) => world.get(sightings) / (flock * world.tick || 1) },
  };
});
