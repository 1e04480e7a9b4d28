import { look, view } from 'pincer/live';
import boids, { bird } from './model.js';

export default view(boids, {
  about:
    'Each bird keeps apart from its neighbours, matches their course and moves toward them. Nobody leads, and yet a flock forms.',
  tips: [
    'Drag to turn the sky.',
    'Click a bird to see the three forces on it.',
    'Set dimensions to 2 for a flat sky.',
  ],
  params: { birds: 500, dimensions: 3 },
  looks: [look(bird, { colourBy: 'velocity', size: 0.9, trail: 0.35 })],
  charts: { polarization: { name: 'alignment of the flock', unit: '%' } },
  ending: ({ time }, _, { polarization }) =>
    `After ${time.toFixed(0)} s the birds' courses are ${Math.round(100 * polarization)}% aligned.`,
});
