import { look, view } from 'pincer/live';
import flocking, { bird } from './model.js';

export default view(flocking, {
  about:
    'Birds close in on their neighbours, keep apart and match course, and flocks form. One that leaves by an edge comes back at the other.',
  tips: [
    'Click a bird to see the pull of its neighbours.',
    'Set birds to 10000 for a sky full of them.',
  ],
  params: { size: 'large', birds: 400, steps: 3000 },
  speed: 30,
  looks: [look(bird, { colourBy: 'velocity', size: 1.2, trail: 8 })],
  hints: {
    birds: 'The sky grows to keep their density. 0 stands for 200 if small, and 400 if large.',
  },
  charts: { meanNeighbours: { name: 'mean neighbours in sight so far' } },
  caption: (world) => `${world.count(bird)} birds.`,
  ending: (world, _, { meanNeighbours }) =>
    `Over ${world.tick} ticks, each of ${world.count(bird)} birds saw ${meanNeighbours.toFixed(1)} others on average.`,
});
