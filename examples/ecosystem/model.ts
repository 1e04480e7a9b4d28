/** A food web of grass, sheep, goats and wolves, written as an interaction matrix. */
import { grid, integer, kind, model, vec2, type AgentKind } from 'pincer';
import { family, interaction, matrix } from 'pincer/interactions';

export const grass = kind('grass', { position: vec2() });
export const sheep = kind('sheep', { position: vec2(), energy: 20 });
export const goat = kind('goat', { position: vec2(), energy: 20 });
export const wolf = kind('wolf', { position: vec2(), energy: 20 });

// What can happen, whoever it happens to.
const Tire = interaction('Tire', { actions: 'tire' });
const Die = interaction('Die', { trigger: 'starved', actions: 'die' });
const Eat = interaction('Eat', { trigger: 'hungry', actions: ['digest', 'target:die'] });
const Move = interaction('Move', { actions: 'wander' });
const Spread = interaction('Spread', { trigger: 'seeding', actions: 'sow' });
const Reproduce = interaction('Reproduce', {
  exclusive: true,
  trigger: ['thriving', 'not:crowded'],
  condition: 'target:thriving',
  actions: ['giveBirth', 'nurse', 'target:nurse'],
});

// How each species goes about it. An animal breeds only if few of its kind are within `range`.
type Traits = Record<'meal' | 'rivals' | 'range', number>;

const animals = (species: AgentKind<typeof sheep.values>, { meal, rivals, range }: Traits) =>
  family(species, {
    starved: (self) => self.energy <= 0,
    hungry: (self) => self.energy < 40,
    thriving: (self) => self.energy >= 25,
    crowded: (self) => self.count(species, range) > rivals,
    tire: (self) => (self.energy -= 0.5),
    digest: (self) => (self.energy += meal),
    nurse: (self) => (self.energy -= 10),
    giveBirth: (self) => self.world.spawn(species, { position: self.position }),
    wander: (self) => self.moveTo(self.randomPlaceNear()),
  });

export const families = {
  grass: family(grass, {
    seeding: (self) => self.random.chance(0.2),
    sow: (self) => {
      const position = self.randomPlaceNear();
      if (self.world.at(position).count(grass, 0) === 0) self.world.spawn(grass, { position });
    },
  }),
  sheep: animals(sheep, { meal: 6, rivals: 2, range: 3 }),
  goats: animals(goat, { meal: 7, rivals: 2, range: 3 }),
  wolves: animals(wolf, { meal: 8, rivals: 1, range: 6 }),
};

// Who does what to whom: a row for each source, a column for each target. The higher number wins.
const [here, beside, near] = [{ within: 0 }, { within: 1 }, { within: 3 }];
export const web = matrix('ecosystem', families, {
  grass: { alone: Spread(1) },
  sheep: {
    update: Tire(0),
    alone: [Die(4), Move(1)],
    grass: Eat(3, here),
    sheep: Reproduce(2, near),
  },
  goats: {
    update: Tire(0),
    alone: [Die(4), Move(1)],
    grass: Eat(3, here),
    goats: Reproduce(2, near),
  },
  wolves: {
    update: Tire(0),
    alone: [Die(5), Move(1)],
    goats: Eat(4, beside),
    sheep: Eat(3, beside),
    wolves: Reproduce(2, near),
  },
});

const params = { side: integer(50, { min: 5, max: 2000 }), steps: integer(1000, { min: 0 }) };

export default model('ecosystem', params, ({ side, steps }) => ({
  space: grid({ size: [side, side], wrap: true }),
  setup: (world) => {
    for (let x = 0; x < side; x++)
      for (let y = 0; y < side; y++)
        if (world.random.chance(0.5)) world.spawn(grass, { position: { x, y } });
    world.populate(sheep, Math.ceil(0.04 * side * side));
    world.populate(goat, Math.ceil(0.04 * side * side));
    world.populate(wolf, Math.ceil(0.01 * side * side));
  },
  stages: [web],
  until: ({ tick }) => tick === steps,
  metrics: {
    wolves: (world) => world.count(wolf),
    sheep: (world) => world.count(sheep),
    goats: (world) => world.count(goat),
    grass: (world) => world.count(grass),
  },
}));
