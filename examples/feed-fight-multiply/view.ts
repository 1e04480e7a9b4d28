import { look, view } from 'pincer/live';
import game, { creature, food } from './model.js';

export default view(game, {
  about: 'Two packs feed, fight and breed by the same rules, but rank those rules differently.',
  tips: [
    'Click a creature to see which rules fired, and why the others did not.',
    'Change the profile to meek, and compare the packs.',
  ],
  params: { profile: 'fierce', steps: 2000 },
  speed: 10,
  looks: [
    look(food, { colour: 'green', size: 0.45, trail: 0 }),
    look(creature, {
      note: 'size shows energy',
      colourBy: 'team',
      colours: { home: 'blue', rival: 'orange' },
      size: ({ energy }) => 0.8 + energy / 110,
      trail: 8,
    }),
  ],
  marks: (world) =>
    world
      .all(creature)
      .filter(({ doing }) => doing === 'attack')
      .map((attacker) => ({ name: 'attack', line: [attacker, attacker.aim], colour: 'red' })),
  charts: {
    population: { name: 'home pack', colour: 'blue' },
    rivals: { name: 'rival pack', colour: 'orange' },
    attacks: { name: 'attacks so far', colour: 'red' },
  },
  hints: { profile: 'The home pack.', founders: 'The creatures that each pack starts with.' },
  ending: (_, { profile, rival }, { population, rivals, attacks }) =>
    `The ${profile} home pack has ${population} creatures and its ${rival} rival has ${rivals}, after ${attacks} attacks.`,
});
