import { continuous, integer, kind, model, oneOf, sequential, state, vec, vec2 } from 'pincer';
import type { Neighbour } from 'pincer';

const SIZES = {
  small: { side: 100, birds: 200, vision: 5 },
  large: { side: 150, birds: 400, vision: 15 },
};
const [COHERE, SEPARATE, MATCH] = [0.03, 0.015, 0.05];

export const bird = kind('bird', { position: vec2(), velocity: vec2() });
const sightings = state('sightings', 0);

/** The mean pull of cohesion, separation and alignment. */
function pull(mates: Neighbour<typeof bird.values>[]) {
  let [x, y] = [0, 0];
  for (const { offset, distance, velocity } of mates) {
    const attraction = distance < 1 ? COHERE - SEPARATE : COHERE;
    x += attraction * offset.x + MATCH * velocity.x;
    y += attraction * offset.y + MATCH * velocity.y;
  }
  return vec.scale({ x, y }, 1 / (mates.length || 1));
}

const fly = (vision: number) =>
  bird.does(({ act }) =>
    act((self) => {
      const mates = self.near(bird, vision);
      self.velocity = vec.normalize(vec.add(self.velocity, pull(mates)));
      self.moveBy(self.velocity);
      sightings.add(mates.length);
    }),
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
