import { look, view } from 'pincer/live';
import epidemic, { person } from './model.js';

export default view(epidemic, {
  about:
    'An infection spreads along contacts, while the healthy drop those who are ill. It ends when nobody is infected.',
  tips: [
    'Raise rewiring to 0.3, and see how many fewer fall ill.',
    'Try another network with the same seed.',
  ],
  params: { people: 400, network: 'scale-free', rewiring: 0.02 },
  speed: 4,
  looks: [
    look(person, {
      colourBy: 'health',
      colours: { susceptible: 'sky', infected: 'red', recovered: 'green' },
    }),
  ],
  charts: { attackRate: { name: 'ever infected', unit: '%', colour: 'green' }, infected: 'red' },
  links: { contacts: { name: 'contact' } },
  hints: {
    beta: 'Infectious contacts a second.',
    gamma: 'Recoveries a second, for each ill person.',
    rewiring: 'How often a second a healthy person drops an ill contact.',
  },
  ending: ({ time }, { people }, { attackRate }) =>
    `The outbreak is over after ${time.toFixed(0)} s. It reached ${Math.round(attackRate * people)} of ${people} people.`,
});
