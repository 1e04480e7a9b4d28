import { look, view } from 'pincer/live';
import sugarscape, { trader } from './model.js';

export default view(sugarscape, {
  about: 'Traders gather sugar and spice, and barter with whoever is in sight.',
  params: { steps: 1000 },
  speed: 8,
  layers: {
    sugar: { colour: 'yellow', range: [0, 4] },
    spice: { colour: 'purple', range: [0, 6] },
    sugarCap: { hidden: true },
    spiceCap: { hidden: true },
  },
  looks: [look(trader, { colour: 'ink' })],
  charts: { traders: 'ink', price: 'orange', volume: 'blue' },
});
