// Motes that drift as they are told, with no declared observations. A few die in each tick.
import { kind, model, vec2 } from 'pincer';
import { box, environment } from 'pincer/environment';

const mote = kind('mote', { position: vec2() });

const swarm = model('swarm', { motes: 4 }, ({ motes }) => ({
  setup: (world) => world.populate(mote, motes),
  stages: [(world) => world.all(mote).forEach((one) => world.random.chance(0.15) && one.die())],
}));

export default environment(swarm, {
  agents: mote,
  actions: box([-1, -1], [1, 1]),
  act: (self, [x, y]) => self.moveBy({ x, y }),
  observe: ({ position }) => ({ position, east: position.x > 0 }),
  reward: ({ position }) => position.y,
  ticks: 4,
});
