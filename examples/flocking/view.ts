import { look, view } from 'pincer/live';
import flocking, { bird } from './model.js';

export default view(flocking, {
  about: 'Birds close in, keep apart and match course, and flocks form. Colour shows heading.',
  params: { size: 'large', steps: 3000 },
  speed: 30,
  looks: [look(bird, { colourBy: 'velocity', size: 1.2, trail: 8 })],
});
