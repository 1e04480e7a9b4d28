import { look, view } from 'pincer/live';
import ecosystem, { goat, grass, sheep, wolf } from './model.js';

export default view(ecosystem, {
  about:
    'A food web, written as a matrix of who may do what to whom. In each tick an animal does the most urgent thing that it can.',
  tips: [
    'Click an animal to see what it did, and which tests ruled out the rest.',
    'Click the same place again for the grass under it.',
  ],
  speed: 8,
  looks: [
    look(grass, { shape: 'square', colour: 'rgb(0 158 115 / 35%)', size: 0.44 }),
    look(sheep, { colour: 'ink', size: 0.4 }),
    look(goat, { shape: 'ring', colour: 'blue', size: 0.48 }),
    look(wolf, { shape: 'diamond', colour: 'red', size: 0.5 }),
  ],
  charts: { wolves: 'red', sheep: 'ink', goats: 'blue', grass: 'green' },
  ending: ({ tick }, _, { wolves, sheep, goats, grass }) =>
    `After ${tick} ticks there are ${wolves} wolves, ${sheep} sheep, ${goats} goats and ${grass} tufts of grass.`,
});
