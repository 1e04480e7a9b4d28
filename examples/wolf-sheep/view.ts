import { look, view } from 'pincer/live';
import wolfSheep, { sheep, wolf } from './model.js';

export default view(wolfSheep, {
  about: 'Sheep graze, wolves hunt, and the grass grows back.',
  params: { steps: 500 },
  speed: 6,
  layers: { bare: { name: 'grass', colour: 'green', range: [12, 0] } },
  looks: [
    look(sheep, { colour: 'ink', size: 0.3 }),
    look(wolf, { colour: 'red', shape: 'diamond', size: 0.36 }),
  ],
  charts: { sheep: 'ink', wolves: 'red' },
});
