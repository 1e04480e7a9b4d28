import { look, view } from 'pincer/live';
import epidemic, { person } from './model.js';

export default view(epidemic, {
  about: 'An infection spreads, and those who recover are immune.',
  speed: 6,
  looks: [look(person, { colourBy: 'health' })],
  charts: { infected: 'red' },
});
