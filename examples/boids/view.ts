import { look, view } from 'pincer/live';
import boids, { bird } from './model.js';

export default view(boids, {
  about:
    'Three steering forces make a flock. Drag to turn the sky, and click a bird for its forces.',
  params: { birds: 500, dimensions: 3 },
  looks: [look(bird, { colourBy: 'velocity', size: 0.9, trail: 0.35 })],
});
