/** Three pursuers infer how a faster evader behaves, and choose how to close in on it. */
import { continuous, model, number, oneOf, simultaneous, type Snapshot, type Vec2 } from 'pincer';
import { CAPTURE_RADIUS, evader, HEIGHT, pursuer, WIDTH } from './arena.js';
import { dash, evade, evaders, glance, stick } from './evaders.js';
import { chase, pursuers, watch } from './pursuers.js';
import { crosses } from './routes.js';

export { evader, pursuer };

const LIMIT = 60;

function caught(world: Snapshot): boolean {
  const [{ position }] = world.all(evader);
  return world
    .all(pursuer)
    .some((chaser) => world.space.distance(chaser.position, position) <= CAPTURE_RADIUS);
}

const across = (world: Snapshot): boolean => world.all(evader)[0].position.x >= WIDTH;

const params = {
  strategy: oneOf('adaptive', 'direct', 'aim-and-miss'),
  evader: oneOf('look-ahead', 'simple', 'inferring', 'human', 'weave', 'slip', 'either'),
  pursuerSpeed: number(20, { min: 0 }),
  /** As a multiple of the pursuers' speed. */
  evaderSpeed: number(1.3, { min: 0 }),
};

export default model('pursuit', params, ({ strategy, evader: type, pursuerSpeed, evaderSpeed }) => {
  const speed = evaderSpeed * pursuerSpeed;
  return {
    space: continuous({ size: [WIDTH, HEIGHT] }),
    step: 0.05,
    setup: (world) => {
      world.spawn(evader, { position: { x: 8, y: HEIGHT / 2 } });
      world.populate(pursuer, 3, (i) => ({
        position: { x: WIDTH - 8, y: ((i + 1) * HEIGHT) / 4 },
        side: i,
      }));
    },
    stages: [
      pursuers(strategy, crosses(type)),
      evaders(type),
      strategy === 'adaptive' ? watch : [],
      type === 'inferring' ? glance : [],
      simultaneous(chase(pursuerSpeed), evade(type, speed, pursuerSpeed), dash(speed)),
    ],
    until: (world) => caught(world) || world.time >= LIMIT || (crosses(type) && across(world)),
    metrics: {
      caught: (world) => +caught(world),
      captureSeconds: (world) => (caught(world) ? world.time : LIMIT),
    },
    commands: {
      steer: (_, { x, y }: Vec2) => {
        if (![x, y].every(Number.isFinite)) throw new Error('Steer with a direction: { x, y }.');
        stick.set({ x, y });
      },
    },
  };
});
