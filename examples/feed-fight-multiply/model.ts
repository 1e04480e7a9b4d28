/** Two packs feed, fight and breed. One rule base drives both, with a profile for each. */
import { continuous, integer, model, oneOf, sequential } from 'pincer';
import type { Vec2, World } from 'pincer';
import { pipe } from 'rxjs';
import { attacks, creature, food, perform, rocks, senses, SIZE } from './game.js';
import { profiles } from './mind.js';

export { creature, food };

const MOST_FOOD = 200;

function openGround(world: World): Vec2 {
  const place = world.randomPlace();
  return rocks.contains(place) ? openGround(world) : place;
}

const params = {
  profile: oneOf('balanced', 'fierce', 'meek', 'glutton'),
  rival: oneOf('balanced', 'fierce', 'meek', 'glutton'),
  founders: integer(20, { min: 0 }),
  steps: integer(600, { min: 0 }),
};

export default model('feed-fight-multiply', params, ({ profile, rival, founders, steps }) => {
  const minds = { home: profiles[profile], rival: profiles[rival] };
  const live = creature.does(({ sense, decide, act }) =>
    pipe(
      sense(senses),
      decide((self, percept) => minds[self.team](self, percept) ?? ({ do: 'rest' } as const)),
      act(perform),
    ),
  );
  return {
    space: continuous({ size: SIZE, terrain: rocks }),
    setup: (world) => {
      world.populate(creature, 2 * founders, (i) => ({
        team: i % 2 === 0 ? 'home' : 'rival',
        position: openGround(world),
        heading: world.random.angle(),
        energy: world.random.between(30, 70),
      }));
      world.populate(food, MOST_FOOD / 2, () => ({ position: openGround(world) }));
    },
    stages: [
      sequential(live),
      (world) =>
        world.count(food) < MOST_FOOD && world.spawn(food, { position: openGround(world) }),
    ],
    until: (world) => world.tick === steps || world.count(creature) === 0,
    metrics: {
      population: (world) => world.count(creature, { team: 'home' }),
      attacks: (world) => world.get(attacks),
      rivals: (world) => world.count(creature, { team: 'rival' }),
    },
  };
});
