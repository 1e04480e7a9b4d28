import { look, view } from 'pincer/live';
import wolfSheep, { sheep, wolf } from './model.js';

export default view(wolfSheep, {
  about:
    'Sheep graze, wolves eat sheep, and the grass grows back. An animal spends energy on each step, and starves when it has none.',
  tips: [
    'Compare the charts of the sheep and the wolves.',
    'Click an animal to watch its energy.',
    'Restart with a new seed to see who survives.',
  ],
  params: { steps: 500 },
  speed: 6,
  layers: { bare: { name: 'grass', colour: 'green', range: [12, 0] } },
  looks: [
    look(sheep, { colour: 'ink', size: 0.3 }),
    look(wolf, { colour: 'red', shape: 'diamond', size: 0.36 }),
  ],
  charts: {
    sheep: 'ink',
    wolves: 'red',
    activations: { name: 'turns taken so far', colour: 'grey' },
  },
  ending: ({ tick }, _, { sheep, wolves }) =>
    `After ${tick} ticks there are ${sheep || 'no'} sheep and ${wolves || 'no'} wolves.`,
});
