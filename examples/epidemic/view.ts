import { look, view } from 'pincer/live';
import epidemic, { person } from './model.js';

export default view(epidemic, {
  about: 'An infection spreads along contacts, while the healthy drop those who are ill.',
  params: { people: 400, network: 'scale-free', rewiring: 0.02 },
  speed: 4,
  looks: [
    look(person, {
      colourBy: 'health',
      colours: { susceptible: 'sky', infected: 'red', recovered: 'green' },
    }),
  ],
  charts: { attackRate: 'green', infected: 'red' },
});
