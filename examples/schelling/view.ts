import { look, view } from 'pincer/live';
import schelling, { person } from './model.js';

export default view(schelling, {
  about: 'People move until a few neighbours are like them, and the town divides.',
  params: { size: 'large', steps: 100 },
  speed: 8,
  looks: [
    look(person, {
      shape: 'square',
      colourBy: 'group',
      size: ({ happy }) => (happy ? 0.44 : 0.24),
    }),
  ],
});
