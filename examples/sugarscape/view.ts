import { look, view } from 'pincer/live';
import sugarscape, { trader } from './model.js';

export default view(sugarscape, {
  about:
    'Traders gather sugar and spice, and need both to live. Each barters with whoever is in sight, until neither can gain.',
  tips: [
    'Watch where the survivors settle, between the hills of sugar and of spice.',
    'Click a trader to see its stocks change.',
  ],
  params: { steps: 1000 },
  speed: 8,
  layers: {
    sugar: { colour: 'yellow', range: [0, 4] },
    spice: { colour: 'purple', range: [0, 6] },
    sugarCap: { hidden: true },
    spiceCap: { hidden: true },
  },
  looks: [look(trader, { colour: 'ink' })],
  charts: {
    traders: 'ink',
    price: { name: 'spice paid for one sugar', colour: 'orange' },
    volume: { name: 'trades in a tick', colour: 'blue' },
  },
  ending: ({ tick }, _, { traders }) => `After ${tick} ticks, ${traders} traders are alive.`,
});
