// A run that does next to nothing, so that its time in a sweep is the sweep's own.
import { model, state } from 'pincer';

const heads = state('heads', 0);

export default model('coin', { bias: 0.5 }, ({ bias }) => ({
  stages: [({ random }) => heads.add(+random.chance(bias))],
  until: ({ tick }) => tick === 1,
  metrics: { heads: (world) => world.get(heads) },
}));
