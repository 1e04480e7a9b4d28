import { look, view } from 'pincer/live';
import game, { creature, food } from './model.js';

export default view(game, {
  about: 'Two packs live by the same rules with different priorities. Click one for its reasoning.',
  params: { profile: 'fierce', steps: 2000 },
  speed: 10,
  looks: [
    look(food, { colour: 'green', size: 0.45, trail: 0 }),
    look(creature, {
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
      .map((attacker) => ({ line: [attacker, attacker.aim], colour: 'red' })),
  charts: { population: 'blue', rivals: 'orange', attacks: 'red' },
});
