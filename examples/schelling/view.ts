import { look, view } from 'pincer/live';
import schelling, { person } from './model.js';

export default view(schelling, {
  about:
    'Each person wants some of their neighbours to be of their own group, and moves to an empty home until they are. That mild wish divides the town.',
  tips: [
    'Scrub back to tick 0 to see the town mixed.',
    'Click a small square to see how many like neighbours it counted.',
  ],
  params: { size: 'large', steps: 100 },
  speed: 8,
  looks: [
    look(person, {
      note: 'small squares are unhappy',
      shape: 'square',
      colourBy: 'group',
      size: ({ happy }) => (happy ? 0.44 : 0.24),
      why: ({ happy }, { tick }) => {
        if (tick === 0) return '';
        return happy
          ? 'That is enough neighbours of its own group, so it stays.'
          : 'That is too few neighbours of its own group, so it moves.';
      },
    }),
  ],
  hints: { size: 'Small: 1,000 people want 3 of 8 neighbours alike. Large: 8,000 want 8 of 24.' },
  charts: { moves: { name: 'moves so far' } },
  caption: (world) =>
    `${world.count(person, { happy: true })} of ${world.count(person)} are happy.`,
  ending: (world, _, { moves }) =>
    `After ${moves} moves, ${world.count(person, { happy: true })} of ${world.count(person)} people are happy where they live.`,
});
