/** Wolves eat sheep, sheep eat grass, and the grass grows back. */
import { grid, integer, kind, layer, model, oneOf, randomOne, sequential } from 'pincer';
import { state, vec2, type Agent } from 'pincer';
import { pipe } from 'rxjs';

const SIZES = {
  small: { side: 25, flock: 60, pack: 40, regrowth: 20, lambing: 0.2, whelping: 0.1 },
  large: { side: 100, flock: 1000, pack: 500, regrowth: 10, lambing: 0.4, whelping: 0.2 },
};
const [GRASS_GAIN, SHEEP_GAIN] = [5, 13];

export const sheep = kind('sheep', { position: vec2(), energy: 0 });
export const wolf = kind('wolf', { position: vec2(), energy: 0 });
/** Steps until a cell's grass is grown. */
export const bare = layer('bare');
const activations = state('activations', 0);
type Animal = Agent<typeof sheep.values>;

const roam = (self: Animal) => self.moveTo(self.randomPlaceNear());
const regrow = () => bare.update((left) => Math.max(0, left - 1));

/** Spends a step's energy, gains a meal's, and then starves or perhaps breeds. */
function live(self: Animal, meal: number, species: typeof sheep, fertility: number): void {
  activations.add(1);
  self.energy = self.energy - 1 + meal;
  if (self.energy < 0) self.die();
  else if (self.random.chance(fertility))
    self.world.spawn(species, { position: self.position, energy: (self.energy /= 2) });
}

const params = { size: oneOf('small', 'large'), steps: integer(100, { min: 0 }) };

export default model('wolf-sheep', params, ({ size, steps }) => {
  const { side, flock, pack, regrowth, lambing, whelping } = SIZES[size];
  const graze = sheep.does(({ sense, act }) =>
    pipe(
      act(roam),
      sense({ grown: (self) => bare.get(self) === 0 }),
      act((self, { grown }) => {
        if (grown) bare.set(self, regrowth + 1);
        live(self, grown ? GRASS_GAIN : 0, sheep, lambing);
      }),
    ),
  );
  const hunt = wolf.does(({ sense, act }) =>
    pipe(
      act(roam),
      sense({ prey: randomOne(sheep, 0) }),
      act((self, { prey }) => {
        if (prey) self.claim(prey, (_, meal) => meal.die());
        live(self, prey ? SHEEP_GAIN : 0, wolf, whelping);
      }),
    ),
  );
  return {
    space: grid({ size: [side, side] }),
    setup: (world) => {
      const { random } = world;
      world.populate(sheep, flock, () => ({ energy: random.int(2 * GRASS_GAIN) }));
      world.populate(wolf, pack, () => ({ energy: random.int(2 * SHEEP_GAIN) }));
      bare.fill(() => (random.chance(0.5) ? 0 : 1 + random.int(regrowth)));
    },
    stages: [sequential(graze), sequential(hunt), regrow],
    until: ({ tick }) => tick === steps,
    metrics: {
      activations: (world) => world.get(activations),
      sheep: (world) => world.count(sheep),
      wolves: (world) => world.count(wolf),
    },
  };
});
