// The rules of the ecosystem example, as plain callbacks with no matrix.
import { kind, model, sequential, simultaneous, vec2 } from 'pincer';
import ecosystem from 'pincer/examples/ecosystem';

const grass = kind('grass', { position: vec2() });
/** `busy` is the last tick whose turn the animal has used. */
const animal = (name) => kind(name, { position: vec2(), energy: 20, busy: 0 });
const [sheep, goat, wolf] = ['sheep', 'goat', 'wolf'].map(animal);

/** The grid counts a diagonal as one step, and the rules measure straight lines. */
const within = ({ offset: { x, y } }, distance) => x * x + y * y <= distance * distance;

const spread = grass.does(({ act }) =>
  act((self) => {
    if (!self.random.chance(0.2)) return;
    const position = self.randomPlaceNear();
    if (self.world.at(position).count(grass, 0) === 0) self.world.spawn(grass, { position });
  }),
);

const tire = (species) => species.does(({ act }) => act((self) => (self.energy -= 0.5)));

const graze = (self) => self.random.pick(self.near(grass, 0));
const stalk = (self, prey) => self.random.pick(self.near(prey, 1).filter((one) => within(one, 1)));
const hunt = (self) => stalk(self, goat) ?? stalk(self, sheep);

function live(species, forage, { meal, rivals, range }) {
  return species.does(({ act }) =>
    act((self, tick) => {
      if (self.busy === tick) return;
      self.busy = tick;
      if (self.energy <= 0) return self.die();
      const food = self.energy < 40 && forage(self);
      if (food) {
        self.energy += meal;
        return food.die();
      }
      const mate =
        self.energy >= 25 &&
        self.count(species, range) <= rivals &&
        self.random.pick(
          self.near(species, 3).filter((o) => within(o, 3) && o.busy !== tick && o.energy >= 25),
        );
      if (!mate) return self.moveTo(self.randomPlaceNear());
      self.world.spawn(species, { position: self.position, busy: tick });
      self.energy -= 10;
      mate.energy -= 10;
      mate.busy = tick;
    }),
  );
}

export default model('callbacks', { side: 50 }, ({ side }) => ({
  space: ecosystem.build(ecosystem.resolve({ side })).space,
  setup(world) {
    for (let cell = 0; cell < side * side; cell++) {
      const position = { x: Math.floor(cell / side), y: cell % side };
      if (world.random.chance(0.5)) world.spawn(grass, { position });
    }
    for (const species of [sheep, goat]) world.populate(species, Math.ceil(0.04 * side * side));
    world.populate(wolf, Math.ceil(0.01 * side * side));
  },
  stages: [
    simultaneous(tire(sheep), tire(goat), tire(wolf)),
    sequential(
      spread,
      live(sheep, graze, { meal: 6, rivals: 2, range: 3 }),
      live(goat, graze, { meal: 7, rivals: 2, range: 3 }),
      live(wolf, hunt, { meal: 8, rivals: 1, range: 6 }),
    ),
  ],
}));
